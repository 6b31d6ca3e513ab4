"""Evaluates tree descriptions: variables, conditions and includes."""

from __future__ import annotations

import functools
import operator
import re
from collections import ChainMap
from dataclasses import dataclass, field, replace
from typing import Iterable

from . import CLI_DIR
from .directives import DIRECTIVES
from .filesystem import FileSystem
from .syntax import DescriptionError, Statement, parse, parse_file, split_setting

TREES_DIR = CLI_DIR / "trees"
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


def tree_names() -> list[str]:
    return sorted(path.stem for path in TREES_DIR.glob("*.tree"))


def _holds(left: str, comparison: str, right: str) -> bool:
    if comparison in ("==", "!="):
        return bool(COMPARISONS[comparison](left, right))
    versions = ([int(number) for number in re.findall(r"\d+", side)] for side in (left, right))
    return bool(COMPARISONS[comparison](*versions))


@dataclass
class Tree:
    files: FileSystem = field(default_factory=FileSystem)
    variables: dict[str, str] = field(default_factory=dict)

    def change(self, text: str) -> Tree:
        """Applies the directives in TEXT."""
        self.apply(parse(text, "<text>"))
        return self

    def apply(self, statements: Iterable[Statement], arguments: dict[str, str] | None = None) -> None:
        unused, scope = dict(arguments or {}), ChainMap[str, str]({}, self.variables)
        for statement in statements:
            try:
                self._execute(statement, scope, unused)
            except (ValueError, TypeError, KeyError) as error:
                raise DescriptionError(f"{statement.where}: {error}") from error
        if unused:
            raise ValueError(f"no such parameter: {', '.join(unused)}")

    def include(self, name: str, *settings: str) -> None:
        path = TREES_DIR / f"{name}.tree"
        if not path.is_file():
            raise ValueError(f"no tree named {name}; there are {', '.join(tree_names())}")
        self.apply(parse_file(path), dict(map(split_setting, settings)))

    def _execute(self, statement: Statement, scope: ChainMap[str, str], arguments: dict[str, str]) -> None:
        while statement.words[0] == "if":
            if not _holds(*Statement(statement.where, statement.words[1:4]).expand(scope).words):
                return
            statement = replace(statement, words=statement.words[4:])
        statement = statement.expand(scope)
        keyword, *words = statement.words
        if keyword == "param":
            for name, equals, default in (word.partition("=") for word in words):
                if not equals and name not in arguments:
                    raise ValueError(f"parameter {name} was not given")
                scope[name] = arguments.pop(name, default)
        elif keyword == "let":
            scope.update(map(split_setting, words))
        elif keyword == "set":
            self.variables.update(map(split_setting, words))
        elif keyword == "include":
            self.include(*words)
        elif keyword in DIRECTIVES:
            DIRECTIVES[keyword](self.files, statement.body, *words)
        else:
            raise ValueError(f"unknown directive {keyword}")


@functools.lru_cache(maxsize=None)
def _evaluate(name: str, settings: tuple[str, ...]) -> Tree:
    tree = Tree()
    try:
        tree.include(name, *settings)
    except ValueError as error:
        raise DescriptionError(str(error)) from error
    return tree


def load_tree(name: str, *settings: str) -> Tree:
    """Returns a copy of trees/NAME.tree that the caller may change. SETTINGS are its NAME=VALUE parameters."""
    tree = _evaluate(name, settings)
    return Tree(FileSystem(tree.files.nodes), dict(tree.variables))
