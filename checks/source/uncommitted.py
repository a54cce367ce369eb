"""Makes a git tree of the index or the working tree, in a scratch folder: the repository is never written."""

from __future__ import annotations

import os
import shutil

from checks.source.git import Git, SourceError


def scratch_objects(objects: str, scratch: str) -> dict[str, str]:
    """The variables with which git writes to `scratch` and reads from both."""
    os.makedirs(os.path.join(scratch, "objects", "info"))
    with open(os.path.join(scratch, "objects", "info", "alternates"), "wb") as file:
        file.write(os.fsencode(objects) + b"\n")
    return {"GIT_OBJECT_DIRECTORY": os.path.join(scratch, "objects")}


def write_tree(git: Git, index: str, scratch: str, *, unstaged: bool) -> str:
    copy = os.path.join(scratch, "index")
    if os.path.exists(index):
        shutil.copy2(index, copy)  # with its time, by which git knows the files that it must read again
    settings = {"core.splitIndex": "false", "core.safecrlf": "false", "core.looseCompression": "0"}
    if unstaged:
        settings |= _no_filters(git)
    env = {"GIT_INDEX_FILE": copy}
    if unstaged:
        git.call("add", "--all", "--ignore-errors", env=env, settings=settings, ok=(0, 1))
    done = git.call("write-tree", "--missing-ok", env=env, settings=settings, ok=(0, 128))
    if done.returncode:
        detail = done.stderr.decode(errors="replace").strip()
        raise SourceError("the index has unresolved conflicts" if "unmerged" in detail else detail)
    return done.stdout.decode().strip()


def _no_filters(git: Git) -> dict[str, str]:
    keys = git.call("config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1)).stdout
    drivers = {os.fsdecode(key).rpartition(".")[0] for key in keys.split(b"\0") if key}
    blank = {"clean": "", "process": "", "required": "false"}
    return {f"{driver}.{name}": value for driver in drivers for name, value in blank.items()}
