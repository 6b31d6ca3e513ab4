"""A file tree in memory.

Changes are made here and not on disk, so that an absolute link in a fake root cannot lead one to the real system.
"""

from __future__ import annotations

import fnmatch
import os
import posixpath
import shutil
import stat
from pathlib import Path
from typing import NamedTuple

LINK_LIMIT = 40


class Node(NamedTuple):
    kind: int  # stat.S_IFREG and the like
    mode: int
    data: bytes = b""  # a file's content or a link's target


DIRECTORY = Node(stat.S_IFDIR, 0o755)


class FileSystem:
    def __init__(self, nodes: dict[str, Node] | None = None) -> None:
        self.nodes = dict(nodes or {"/": DIRECTORY})

    def resolve(self, path: str, follow: bool = True) -> str:
        """Returns PATH without links; the last component stays unless FOLLOW."""
        if not path.startswith("/"):
            raise ValueError(f"{path} is not an absolute path")
        current, pending, links = "/", [part for part in reversed(path.split("/")) if part], 0
        while pending:
            child = posixpath.normpath(posixpath.join(current, pending.pop()))
            node = self.nodes.get(child)
            if node is None or node.kind != stat.S_IFLNK or not (pending or follow):
                current = child
                continue
            links += 1
            if links > LINK_LIMIT:
                raise ValueError(f"{path} is a link loop")
            target = os.fsdecode(node.data)
            current = "/" if target.startswith("/") else current
            pending.extend(part for part in reversed(target.split("/")) if part)
        return current

    def match(self, pattern: str) -> list[str]:
        """Returns what PATTERN names, with wildcards in its last component. A change to nothing is a mistake."""
        directory, name = posixpath.split(self.resolve(pattern, follow=False))
        found = [
            path
            for path in self.below(directory)[1:]
            if posixpath.dirname(path) == directory and fnmatch.fnmatchcase(posixpath.basename(path), name)
        ]
        if not found:
            raise ValueError(f"nothing matches {pattern}")
        return found

    def below(self, top: str) -> list[str]:
        """Returns TOP and all that is under it, parents first."""
        prefix = top.rstrip("/") + "/"
        return sorted(path for path in self.nodes if path == top or path.startswith(prefix))

    def put(self, path: str, node: Node) -> None:
        """Creates or replaces PATH, and creates its parents."""
        path = self.resolve(path, follow=False)
        if path in self.nodes and self.nodes[path].kind == stat.S_IFDIR and node.kind != stat.S_IFDIR:
            self.remove(path)
        parent = posixpath.dirname(path)
        if parent not in self.nodes:
            self.put(parent, DIRECTORY)
        elif self.nodes[parent].kind != stat.S_IFDIR:
            raise ValueError(f"{parent} is not a directory")
        self.nodes[path] = node

    def read(self, path: str) -> bytes:
        node = self.nodes.get(self.resolve(path))
        if node is None or node.kind != stat.S_IFREG:
            raise ValueError(f"{path} is not a file")
        return node.data

    def rewrite(self, path: str, data: bytes) -> None:
        path = self.resolve(path)
        self.nodes[path] = self.nodes[path]._replace(data=data)

    def remove(self, top: str) -> None:
        for path in self.below(top):
            del self.nodes[path]

    def copy(self, source: str, destination: str) -> None:
        for path in self.below(source):
            self.put(destination + path[len(source) :], self.nodes[path])

    def write_to(self, directory: Path) -> None:
        """Writes the tree into DIRECTORY, which is empty or absent."""
        directory.mkdir(parents=True, exist_ok=True)
        root, paths = str(directory), sorted(self.nodes)[1:]
        for path in paths:
            _create(root + path, self.nodes[path])
        for path in reversed(paths):
            if self.nodes[path].kind == stat.S_IFDIR:
                os.chmod(root + path, self.nodes[path].mode)


def _create(path: str, node: Node) -> None:
    if node.kind == stat.S_IFDIR:
        os.mkdir(path)
    elif node.kind == stat.S_IFLNK:
        os.symlink(node.data, path)
    elif node.kind == stat.S_IFIFO:
        os.mkfifo(path, node.mode)
    else:
        with open(path, "xb") as file:
            os.fchmod(file.fileno(), node.mode)
            file.write(node.data)


def delete_directory(top: Path) -> None:
    """Removes a written tree, whatever permissions it was given."""
    try:
        shutil.rmtree(top)
    except PermissionError:
        for parent, names, _ in os.walk(top):
            for path in (os.path.join(parent, name) for name in names):
                if not os.path.islink(path):
                    os.chmod(path, 0o700)
        shutil.rmtree(top)
