#!/usr/bin/env python3
"""Builds one fake root, for `rocm-doctor --sysroot=DIR`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from harness.syntax import DescriptionError  # noqa: E402
from harness.trees import load_tree, tree_names  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", metavar="NAME", help=f"one of {', '.join(tree_names())}")
    parser.add_argument("directory", metavar="DIR", type=Path, help="an empty or new directory")
    parser.add_argument("settings", metavar="PARAMETER=VALUE", nargs="*", default=[])
    options = parser.parse_args()
    try:
        if options.directory.exists() and any(options.directory.iterdir()):
            parser.exit(2, f"{parser.prog}: {options.directory} is not empty\n")
        load_tree(options.name, *options.settings).files.write_to(options.directory)
    except (DescriptionError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
