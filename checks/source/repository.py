"""A git repository, with or without a work tree: its revisions, trees and diffs."""

from __future__ import annotations

import contextlib
import os
import posixpath
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

from checks.findings import Language
from checks.source.diff import Change, diff_trees, no_index
from checks.source.git import Git, SourceError
from checks.source.objects import GitTree, ObjectReader
from checks.source.releases import Releases
from checks.source.uncommitted import scratch_objects, write_tree
from checks.text import Text

_MAX_READ_BYTES = 8 << 20
_TRUNKS = (
    *(f"refs/remotes/{remote}/{name}" for remote in ("upstream", "origin") for name in ("HEAD", "master", "main")),
    "refs/heads/master",
    "refs/heads/main",
)
_INDEX = Text("the index", "暂存区")
_WORKING_TREE = Text("the working tree", "工作区")
_AUTOMATIC_MERGE = Text("the automatic merge", "自动合并的结果")
# No name of a git revision has a space.
_TITLES = {title.en: title for title in (_INDEX, _WORKING_TREE, _AUTOMATIC_MERGE)}


class Revision(NamedTuple):
    name: str  # as the user knows it
    commit: str | None  # for uncommitted files the commit that they build on; None before the first one
    tree: str

    def title(self, language: Language) -> str:
        return _TITLES[self.name].pick(language) if self.name in _TITLES else self.name


class Repository:
    def __init__(self, directory: str | os.PathLike[str]) -> None:
        self.directory = os.fspath(directory)
        asked = ("--git-dir", "--git-path", "objects", "--git-path", "index", "--is-inside-work-tree", "--show-prefix")
        done = Git(directory).call("rev-parse", "--path-format=absolute", *asked, ok=(0, 128))
        if done.returncode:
            detail = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
            expected = "not a git repository" in detail or "cannot change to" in detail
            raise SourceError(f"{os.path.abspath(directory)} is not a git repository" if expected else detail)
        git_dir, self._objects, self._index, inside, self._prefix = os.fsdecode(done.stdout).split("\n")[:5]
        up = [".."] * self._prefix.count("/")
        self.work_tree = os.path.normpath(os.path.join(os.path.realpath(directory), *up)) if inside == "true" else None
        # Run from the git folder with itself as the work tree, git finds no `.gitattributes` to obey.
        self.git = Git(git_dir, {"GIT_DIR": git_dir, "GIT_WORK_TREE": git_dir, "GIT_ATTR_NOSYSTEM": "1"})
        self._reader = ObjectReader(self.git)
        self._trees: dict[str, GitTree] = {}
        self._scratch: str | None = None
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._reader.close()
        self._cleanup.close()

    def resolve(self, name: str | Revision) -> Revision:
        found = name if isinstance(name, Revision) else self.find(name)
        if found is None:
            hint = "; this clone is shallow, so `git fetch --unshallow` may bring it" if self._is_shallow() else ""
            raise SourceError(f"unknown revision '{name}' in {os.path.abspath(self.directory)}{hint}")
        return found

    def head(self) -> Revision:
        """HEAD, or an empty tree before the first commit."""
        return self.find("HEAD") or Revision("HEAD", None, self.git.text("hash-object", "-t", "tree", "--stdin"))

    def staged(self) -> Revision:
        if self.work_tree is None:
            raise SourceError(f"{os.path.abspath(self.directory)} has no work tree, so nothing is staged")
        return self._uncommitted(_INDEX.en, unstaged=False)

    def before_commit(self) -> Revision:
        """What the next commit is the author's change to: HEAD, or during a merge what git merged by itself."""
        head = self.head()
        if not os.path.exists(os.path.join(self.git.directory, "MERGE_HEAD")):
            return head
        self._use_scratch()
        done = self.git.call("merge-tree", "--write-tree", "HEAD", "MERGE_HEAD", env=no_index(self.git), ok=range(256))
        if done.returncode > 1 or not done.stdout:  # a git older than 2.38, or unrelated histories
            return head
        return Revision(_AUTOMATIC_MERGE.en, head.commit, done.stdout.partition(b"\n")[0].decode())

    def working(self) -> Revision:
        """The files on disk, untracked ones included; HEAD where nothing is checked out."""
        if self.work_tree is None:
            return self.resolve("HEAD")
        return self._uncommitted(_WORKING_TREE.en, unstaged=True)

    def merge_base(self, base: str | Revision, head: str | Revision) -> Revision:
        base, head = self.resolve(base), self.resolve(head)
        if base.commit == head.commit:
            return base
        found = self._merge_base(base.commit, head.commit) if base.commit and head.commit else None
        if found is None:
            hint = "; this clone is shallow, so run `git fetch --unshallow`" if self._is_shallow() else ""
            raise SourceError(f"{base.name} and {head.name} have no merge base{hint}")
        return base if found == base.commit else self.resolve(found)

    def trunk(self, head: Revision) -> Revision:
        """The branch that `head` most likely goes into: the remote's main line that it left last."""
        if head.commit is None:
            return self.head()
        listing = self.git.text("for-each-ref", "--format=%(refname) %(symref)", *_TRUNKS).split("\n")
        branches = {words[0]: words[-1] for line in listing if (words := line.split())}  # origin/HEAD by its branch
        names = [branches[name] for name in _TRUNKS if name in branches]
        distances = {
            name: int(self.git.text("rev-list", "--count", f"{name}..{head.commit}"))
            for name in [name for name in names if name.startswith("refs/remotes/")] or names
        }
        if not distances:
            raise SourceError("found no master or main branch to compare with; name the target with --base")
        nearest = min(distances, key=distances.__getitem__)
        return self.resolve(nearest)._replace(name=nearest.split("/", 2)[2])

    def tree(self, revision: str | Revision) -> GitTree:
        tree_id = self.resolve(revision).tree
        if tree_id not in self._trees:
            self._trees[tree_id] = GitTree(self._reader, tree_id)
        return self._trees[tree_id]

    def releases(self, head: Revision) -> Releases:
        return Releases(self.git, self._reader, head.commit, head.tree)

    def read(self, revision: str | Revision, path: str) -> bytes | None:
        """A regular file's bytes as stored, or None if there is no such file."""
        tree = self.tree(revision)
        entry = tree.entry(path)
        if entry is None or entry.kind != "file":
            return None
        data = tree.blob(entry, _MAX_READ_BYTES)
        if data is None:
            raise SourceError(f"{path} is larger than {_MAX_READ_BYTES >> 20} MiB")
        return data

    def diff(self, base: Revision, head: Revision) -> list[Change]:
        return diff_trees(self.git, base.tree, head.tree)

    def mentions(self, revision: Revision, words: Collection[str], patterns: Sequence[str]) -> list[str]:
        """The files that match a git path pattern and hold any of the words."""
        return self.tree(revision).mentions(words, patterns)

    def holds(self, revision: Revision, words: Collection[str], patterns: Sequence[str]) -> bool:
        """Whether `mentions` would find anything. Git stops at the first match only when it runs in one thread."""
        search = ("grep", "--quiet", "--threads=1", "--fixed-strings", "-f", "-", revision.tree, "--", *patterns)
        done = self.git.call(*search, stdin="\n".join(words).encode(), env={"GIT_LITERAL_PATHSPECS": "0"}, ok=(0, 1))
        return done.returncode == 0

    def inside(self, path: str) -> str:
        """A path as typed in the folder that was opened, as a path from the top."""
        if os.path.isabs(path) and self.work_tree:
            clean = os.path.relpath(os.path.realpath(path), self.work_tree)
        else:
            clean = posixpath.normpath(self._prefix + path)
        if clean.partition("/")[0] in ("", ".."):
            raise SourceError(f"{path} is outside the repository in {os.path.abspath(self.directory)}")
        return "" if clean == "." else clean

    def find(self, name: str) -> Revision | None:
        if "\n" in name:
            return None
        asked = os.fsencode(f"{name}^{{commit}}\n{name}^{{tree}}\n")
        answers = self.git.call("cat-file", "--batch-check=%(objectname)", stdin=asked, ok=(0, 128)).stdout.split()
        return Revision(name, answers[0].decode(), answers[1].decode()) if len(answers) == 2 else None

    def _merge_base(self, base: str, head: str) -> str | None:
        return self.git.call("merge-base", base, head, ok=(0, 1)).stdout.decode().strip() or None

    def _is_shallow(self) -> bool:
        return self.git.text("rev-parse", "--is-shallow-repository") == "true"

    def _uncommitted(self, name: str, *, unstaged: bool) -> Revision:
        assert self.work_tree is not None
        head = self.head()
        if head.commit and not os.path.exists(self._index):  # a clone made with --no-checkout
            return head
        scratch = self._use_scratch()
        git = Git(self.work_tree, {**self.git.env, "GIT_WORK_TREE": self.work_tree})
        return Revision(name, head.commit, write_tree(git, self._index, scratch, unstaged=unstaged))

    def _use_scratch(self) -> str:
        """From now on git writes its new objects to a temporary folder."""
        if self._scratch is None:
            import tempfile

            self._scratch = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="opbot-"))
            self.git.env |= scratch_objects(self._objects, self._scratch)
            self._reader.close()  # it must start again to see the new objects
        return self._scratch
