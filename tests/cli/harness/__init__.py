"""Builds fake roots from text and runs rocm-doctor on them. See ../README.md."""

from pathlib import Path

CLI_DIR = Path(__file__).resolve().parent.parent
SOURCE_DIR = CLI_DIR.parent.parent
