"""A read-only tree of files. Paths are relative, with `/`; the top folder is the empty string."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

Kind = Literal["file", "folder", "symlink", "submodule"]


class Entry(NamedTuple):
    kind: Kind
    id: str  # equal ids mean equal content


class Tree(ABC):
    @abstractmethod
    def entries(self, folder: str) -> Mapping[str, Entry]:
        """What a folder holds, by name; nothing if there is no such folder."""

    @abstractmethod
    def blob(self, entry: Entry, limit: int) -> bytes | None:
        """A file's bytes as stored, or None if there are more than `limit`."""

    def entry(self, path: str) -> Entry | None:
        folder, _, name = path.rpartition("/")
        return self.entries(folder).get(name)

    def walk(self, folder: str) -> Iterator[str]:
        """Every path below a folder that is not itself a folder."""
        pending = [folder]
        while pending:
            current = pending.pop()
            for name, entry in self.entries(current).items():
                path = f"{current}/{name}" if current else name
                if entry.kind == "folder":
                    pending.append(path)
                else:
                    yield path


class MemoryTree(Tree):
    def __init__(self, files: Mapping[str, str | bytes]) -> None:
        self._folders: dict[str, dict[str, Entry]] = {}
        self._blobs: dict[str, bytes] = {}
        for path, content in sorted(files.items()):
            data = content.encode() if isinstance(content, str) else content
            entry = Entry("file", hashlib.sha256(data).hexdigest())
            self._blobs[entry.id] = data
            while path:
                path, _, name = path.rpartition("/")
                siblings = self._folders.setdefault(path, {})
                siblings[name] = entry
                entry = Entry("folder", hashlib.sha256(repr(siblings).encode()).hexdigest())

    def entries(self, folder: str) -> Mapping[str, Entry]:
        return self._folders.get(folder, {})

    def blob(self, entry: Entry, limit: int) -> bytes | None:
        data = self._blobs[entry.id]
        return data if len(data) <= limit else None
