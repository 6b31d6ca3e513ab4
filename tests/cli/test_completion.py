"""Has each real shell complete command lines. A shell that is not installed is skipped."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import unittest

from harness import SOURCE_DIR
from harness.doctor import run_doctor, scratch_directory

SCRIPTS = SOURCE_DIR / "doctor/completion"

# Each prints the candidates for the line $2, given the directory of the scripts as $1.
BASH = r"""
. "$1/rocm-doctor.bash"
read -ra COMP_WORDS <<<"${2//=/ = }"
[[ $2 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_rocm_doctor rocm-doctor "${COMP_WORDS[-1]#=}" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}"
"""
FISH = "source $argv[1]/rocm-doctor.fish; complete --do-complete=$argv[2]"
# zsh completes only in its line editor, so it gets a terminal, and a key that writes all matches to a file.
ZSH = r"""
zmodload zsh/zpty
export SCRIPTS=$1
zpty editor zsh -f -i
zpty -w editor 'fpath=($SCRIPTS $fpath); autoload compinit; compinit -u -D; zle -C all complete-word _generic
zstyle ":completion:all:*" completer _all_matches _complete; zstyle ":completion:all:*" insert true
finish() { print -rl -- ${${(z)BUFFER}[2,-1]} >matches; exit }; zle -N finish
bindkey -e; bindkey "^Xa" all "^Xb" finish; print ready-$((1 + 1))'
zpty -r editor seen '*ready-2*'
zpty -w -n editor "$2"$'\Cxa\Cxb'
while zpty -r editor seen; do :; done
cat matches
"""
COMMANDS = {
    "bash": ["bash", "--norc", "-c", BASH, "bash"],
    "fish": ["fish", "--no-config", "-c", FISH],
    "zsh": ["zsh", "-f", "-c", ZSH, "zsh"],
}


def complete(shell: str, line: str) -> set[str]:
    """The candidates, each without its description and without what comes before an '=' or a comma."""
    with scratch_directory() as scratch:
        (scratch / "rocm-doctor").symlink_to(os.environ["ROCM_DOCTOR"])
        environment = {"PATH": f"{scratch}:{os.environ['PATH']}", "HOME": str(scratch), "TERM": "xterm"}
        command = [*COMMANDS[shell], str(SCRIPTS), f"rocm-doctor {line}"]
        done = subprocess.run(command, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, timeout=60, check=True)
    words = (row.split("\t")[0].rstrip("=,") for row in done.stdout.splitlines())
    return {re.split("[=,]", word)[-1] for word in words}


class Completion(unittest.TestCase):
    def check(self, shell: str) -> None:
        if not shutil.which(shell):
            self.skipTest(f"{shell} is not installed")
        with scratch_directory() as scratch:
            usage = run_doctor(["help"], scratch).stdout
        options = set(re.findall(r"(?m)^  (?:-., )?(--[a-z-]+)", usage))
        commands = set(re.findall(r"(?m)^  rocm-doctor (\S+)", usage))
        for line, wanted, unwanted in [
            ("", commands | {"check"}, "--sysroot"),
            ("--", options | {"--sysroot"}, "check"),
            ("farm --", {"--dry-run"}, "--rocm-version"),
            ("--format=", {"text", "json"}, "check"),
            ("check --color a", {"auto", "always"}, "never"),
            ("--layout=debian-1", {"debian-12", "debian-13"}, "generic"),
            ("--only=install,hip", {"hipconfig"}, "environment"),
            ("list ", {"installs", "layouts", "checks"}, "farm"),
            ("help include-order.l", {"include-order.libc-first"}, "install"),
        ]:
            with self.subTest(line=line):
                offered = complete(shell, line)
                self.assertEqual(wanted - offered, set(), offered)
                self.assertNotIn(unwanted, offered)

    def test_bash(self) -> None:
        self.check("bash")

    def test_fish(self) -> None:
        self.check("fish")

    def test_zsh(self) -> None:
        self.check("zsh")
