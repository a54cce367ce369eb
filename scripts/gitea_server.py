"""A throwaway Gitea on loopback, for the tests and the playground. Run it to print the program's path."""

from __future__ import annotations

import fcntl
import getpass
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

ADMIN = "site-admin"
_TOOLS = Path(__file__).resolve().parent.parent / ".tools"

_SETTINGS = """\
APP_NAME = opbot playground
RUN_USER = {user}
RUN_MODE = prod
WORK_PATH = {folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = false
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
; The passwords guard nothing, and the default hash is slow on purpose.
PASSWORD_HASH_ALGO = pbkdf2$2$32
MIN_PASSWORD_LENGTH = 1
[service]
DISABLE_REGISTRATION = true
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 30
[queue]
TYPE = channel
BATCH_LENGTH = 1
; Gitea's default. In a channel queue, a pull request can stay at "checking" for good and never merge.
[queue.pr_patch_checker]
TYPE = level
[indexer]
ISSUE_INDEXER_TYPE = db
[repository]
DEFAULT_BRANCH = main
DISABLED_REPO_UNITS = repo.wiki,repo.projects,repo.packages
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[packages]
ENABLED = false
[oauth2]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[i18n]
LANGS = en-US,zh-CN
NAMES = English,简体中文
[git.config]
core.fsync = none
receive.autogc = false
[log]
LEVEL = Warn
"""


class GiteaMissing(Exception):
    pass


def find_gitea() -> Path:
    """From PATH, else from .tools/, where it is first installed from conda-forge."""
    if found := shutil.which("gitea"):
        return Path(found)
    program = _TOOLS / "gitea" / "bin" / "gitea"
    installer = shutil.which("micromamba") or shutil.which("conda")
    _TOOLS.mkdir(exist_ok=True)
    with (_TOOLS / "gitea.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if program.exists():
            return program
        if not installer:
            raise GiteaMissing("no gitea on PATH, and neither micromamba nor conda to install it")
        print(f"Installing Gitea from conda-forge into {_TOOLS}", file=sys.stderr)
        command = [installer, "create", "-qy", "-p", str(_TOOLS / "gitea"), "--override-channels", "-c", "conda-forge"]
        done = subprocess.run([*command, "gitea=1.25"], capture_output=True, text=True)
        if done.returncode or not program.exists():
            raise GiteaMissing(f"{Path(installer).name} could not install Gitea: {done.stderr.strip()[-400:]}")
    return program


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class GiteaServer:
    """Keeps everything in `folder`, which must be new or empty."""

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self._program = find_gitea()
        self.folder = folder.resolve()
        self._port = port or free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self.admin_token = ""

    def __enter__(self) -> GiteaServer:
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = _SETTINGS.format(user=getpass.getuser(), folder=self.folder, port=self._port)
        (self.folder / "app.ini").write_text(settings, encoding="utf-8")
        with (self.folder / "gitea.log").open("wb") as log:
            self._process = subprocess.Popen(self._command("web"), env=self._env(), stdout=log, stderr=log)
        try:
            self._wait_until_up()
            self.admin_token = self._create_admin()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()  # nothing in it is worth a slow, clean stop
        self._process.wait()

    def _command(self, *arguments: str) -> list[str]:
        return [str(self._program), "--config", str(self.folder / "app.ini"), *arguments]

    def _env(self) -> dict[str, str]:
        # Each push starts the program again for its hooks; collecting garbage is much of that start's cost.
        return {"PATH": os.environ["PATH"], "HOME": str(self.folder), "USER": getpass.getuser(), "GOGC": "400"}

    def _wait_until_up(self) -> None:
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                if requests.get(f"{self.url}/api/v1/version", timeout=5).ok:
                    return
            except requests.RequestException:
                pass
            time.sleep(0.1)
        raise RuntimeError(f"Gitea did not start:\n{(self.folder / 'gitea.log').read_text()[-2000:]}")

    def _create_admin(self) -> str:
        account = ["--username", ADMIN, "--email", f"{ADMIN}@example.com", "--random-password"]
        rights = ["--admin", "--must-change-password=false", "--access-token"]
        command = self._command("admin", "user", "create", *account, *rights)
        done = subprocess.run(command, env=self._env(), capture_output=True, text=True)
        if token := re.search(r"\b[0-9a-f]{40}\b", done.stdout):
            return token[0]
        raise RuntimeError(f"Gitea made no administrator: {done.stderr}")


if __name__ == "__main__":
    try:
        print(find_gitea())
    except GiteaMissing as missing:
        sys.exit(str(missing))
