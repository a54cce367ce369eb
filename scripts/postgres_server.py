"""A throwaway Postgres on loopback, for the tests and the drill. Run it to print the folder of its programs."""

from __future__ import annotations

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

import psycopg

from scripts.gitea_server import free_port

_TOOLS = Path(__file__).resolve().parent.parent / ".tools"
_NOBODY = 65534  # Postgres refuses to run as root


class PostgresMissing(Exception):
    pass


def find_postgres() -> Path:
    """From PATH or Debian's folder, else from .tools/, where it is first installed from conda-forge."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    if debian := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        return debian[-1].parent
    prefix = _TOOLS / "postgres"
    installer = shutil.which("micromamba") or shutil.which("conda")
    _TOOLS.mkdir(exist_ok=True)
    with (_TOOLS / "postgres.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "bin" / "initdb").exists():
            if not installer:
                raise PostgresMissing("no initdb on PATH, and neither micromamba nor conda to install it")
            print(f"Installing Postgres from conda-forge into {_TOOLS}", file=sys.stderr)
            command = [installer, "create", "-qy", "-p", str(prefix), "--override-channels", "-c", "conda-forge"]
            done = subprocess.run([*command, "postgresql"], capture_output=True, text=True)
            if done.returncode:
                raise PostgresMissing(f"{Path(installer).name} could not install it: {done.stderr.strip()[-400:]}")
    return prefix / "bin"


class PostgresServer:
    def __init__(self) -> None:
        self._programs = find_postgres()
        self._port = free_port()
        self._account: dict[str, Any] = {"user": _NOBODY, "group": _NOBODY} if os.geteuid() == 0 else {}

    def __enter__(self) -> PostgresServer:
        # Not the caller's folder, which the server's account may be unable to enter.
        self._folder = Path(tempfile.mkdtemp(prefix="opbot-postgres-"))
        if self._account:
            os.chown(self._folder, _NOBODY, _NOBODY)
        options = ["-D", "data", "-U", "opbot", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [self._programs / "initdb", *options], cwd=self._folder, check=True, capture_output=True, **self._account
        )
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self) -> None:
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", "", "-F", "-N", "300"]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                [self._programs / "postgres", *options], cwd=self._folder, stdout=log, stderr=log, **self._account
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                psycopg.connect(self._url("postgres")).close()
                return
            except psycopg.OperationalError:
                time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"Postgres did not start:\n{(self._folder / 'log').read_text()[-2000:]}")

    def stop(self) -> None:
        """Abruptly, as in a crash."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def new_database(self) -> str:
        """Gives its URL."""
        name = f"opbot_{uuid.uuid4().hex[:8]}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def disconnect(self, url: str) -> None:
        """End every session on that database."""
        sessions = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(sessions, [url.rpartition("/")[2]])

    def _url(self, database: str) -> str:
        return f"postgresql://opbot@127.0.0.1:{self._port}/{database}"


if __name__ == "__main__":
    try:
        print(find_postgres())
    except PostgresMissing as missing:
        sys.exit(str(missing))
