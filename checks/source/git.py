"""Runs git so that nothing in the repository is run or obeyed."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Mapping

_SAFE_CONFIG = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "core.attributesFile=/dev/null")
_SAFE_ENV = {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_REPLACE_OBJECTS": "1", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}


class SourceError(Exception):
    """The repository, a revision or a diff cannot be read. The message is fit to show to a user."""


class Git:
    def __init__(self, directory: str | os.PathLike[str], env: Mapping[str, str] | None = None) -> None:
        self.directory = os.fspath(directory)
        self.env = dict(env or {})

    def command(self, *args: str) -> list[str]:
        settings = [part for setting in _SAFE_CONFIG for part in ("-c", setting)]
        return ["git", "-C", self.directory, *settings, *args]

    def environment(self) -> dict[str, str]:
        return {**os.environ, **_SAFE_ENV, **self.env}

    def call(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: Collection[int] = (0,),
        timeout: float = 600,
        settings: Mapping[str, str] | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        """Run git, and raise `SourceError` for an exit status outside `ok`."""
        variables = {**self.environment(), **(env or {})}
        for number, (key, value) in enumerate((settings or {}).items(), int(variables.get("GIT_CONFIG_COUNT") or 0)):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
            variables["GIT_CONFIG_COUNT"] = str(number + 1)
        try:
            done = subprocess.run(
                self.command(*args),
                input=stdin,
                capture_output=True,
                env=variables,
                timeout=timeout,
            )
        except FileNotFoundError:
            raise SourceError("git is not installed, or is not on PATH") from None
        except subprocess.TimeoutExpired:
            raise SourceError(f"git {args[0]} did not finish within {timeout:.0f} seconds") from None
        if done.returncode not in ok:
            raise SourceError(f"git {args[0]} failed: {done.stderr.decode(errors='replace').strip()}")
        return done

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        return self.call(*args, stdin=stdin).stdout

    def text(self, *args: str) -> str:
        return self.run(*args).decode(errors="replace").strip()
