"""The line syntax that .tree and .cases files share."""

from __future__ import annotations

import functools
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Mapping

WORD = re.compile(r"""(?:[^\s'"]+|'[^']*'|"(?:[^"\\]|\\.)*")+|(['"])""")
QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""")
VARIABLE = re.compile(r"\$\{([a-z][a-z0-9_]*)\}")
BRACES = re.compile(r"\{([^{}]*)\}")


class DescriptionError(Exception):
    """A mistake in a .tree or .cases file."""


@dataclass(frozen=True)
class Statement:
    """One line of words, with the text of the `|` lines under it."""

    where: str
    words: tuple[str, ...]
    body: str = ""

    def expand(self, variables: Mapping[str, str]) -> Statement:
        def value(match: re.Match[str]) -> str:
            if match[1] not in variables:
                raise DescriptionError(f"{self.where}: {match[0]} is not set")
            return variables[match[1]]

        words = tuple(VARIABLE.sub(value, word) for word in self.words)
        return Statement(self.where, words, VARIABLE.sub(value, self.body))


def _unquote(match: re.Match[str]) -> str:
    if match[1] is not None:
        return match[1]
    # By way of bytes, so that "\xff" is that byte and not U+00FF.
    return os.fsdecode(os.fsencode(match[2]).decode("unicode_escape").encode("latin-1"))


def split_words(line: str, where: str) -> tuple[str, ...]:
    words = []
    for match in WORD.finditer(line):
        if match[1]:
            raise DescriptionError(f"{where}: unclosed quote")
        words.append(QUOTED.sub(_unquote, match[0]))
    return tuple(words)


def parse(text: str, name: str) -> list[Statement]:
    statements: list[Statement] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line, where = raw.strip(), f"{name}:{number}"
        if not line or line.startswith("#"):
            continue
        if line[0] not in "|+":
            statements.append(Statement(where, split_words(line, where)))
        elif not statements:
            raise DescriptionError(f"{where}: nothing to continue")
        elif line[0] == "|":
            statements[-1] = replace(statements[-1], body=statements[-1].body + line[2:] + "\n")
        else:
            statements[-1] = replace(statements[-1], words=statements[-1].words + split_words(line[1:], where))
    return statements


@functools.lru_cache(maxsize=None)
def parse_file(path: Path) -> list[Statement]:
    return parse(path.read_text(encoding="utf-8"), path.name)


def expand_braces(word: str) -> list[str]:
    """Turns `a{b,c}` into `ab` and `ac`."""
    match = BRACES.search(word)
    if not match:
        return [word]
    head, tail = word[: match.start()], word[match.end() :]
    return [result for choice in match[1].split(",") for result in expand_braces(head + choice + tail)]


def split_setting(word: str) -> tuple[str, str]:
    name, equals, value = word.partition("=")
    if not equals:
        raise ValueError(f"expected NAME=VALUE, not {word!r}")
    return name, value
