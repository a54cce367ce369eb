"""Small git repositories, and the CLI run on them."""

import contextlib
import io
import json
import os
import subprocess
import sys
from typing import NamedTuple
from unittest import mock

from bot.cli.main import main

GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Ada",
    "GIT_AUTHOR_EMAIL": "ada@example.com",
    "GIT_COMMITTER_NAME": "Ada",
    "GIT_COMMITTER_EMAIL": "ada@example.com",
}


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def places(self):
        return [(finding["rule"], finding["path"], finding["line"]) for finding in self.json()["findings"]]


def opbot(*arguments):
    """The command, run in this process."""
    out, err, status = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline=""), io.StringIO(), 0
    argv = ["opbot", *map(str, arguments)]
    with mock.patch.object(sys, "argv", argv), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    out.flush()
    return Ran(status, out.buffer.getvalue().decode(errors="surrogateescape"), err.getvalue())


class LocalRepo:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "master", "--template=")

    def git(self, *arguments):
        command = ["git", "-C", self.path, *arguments]
        done = subprocess.run(command, env={**os.environ, **GIT_ENV}, capture_output=True, check=True)
        return done.stdout.decode().strip()

    def write(self, files):
        """None removes a file."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files, title="Change"):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", title)

    def review(self, *arguments, form="json"):
        """Reviews the last commit, unless the arguments name something else."""
        named = {"--base", "--head", "--staged"}.intersection(arguments)
        revisions = () if named else ("--base", "HEAD^", "--head", "HEAD")
        return opbot("review", "--repo", self.path, "--format", form, *revisions, *arguments)

    def scan(self, *arguments, form="json"):
        with mock.patch.dict(os.environ, {"XDG_CACHE_HOME": str(self.path.parent / "cache")}):
            return opbot("scan", "--repo", self.path, "--format", form, *arguments)
