"""A real Gitea and the bot on loopback, with the sample repository and an open pull request. Ctrl-C removes it all."""

from __future__ import annotations

import argparse
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from bot.domain.messages import SUMMARY_MARKER
from checks.findings import Language
from checks.text import Text
from scripts.bot_process import BotProcess
from scripts.demo import HEAD_BRANCH, SAMPLE, TITLE
from scripts.gitea_server import GiteaMissing, GiteaServer
from tests.support.gitea import PASSWORD, GiteaRepo, GiteaSite
from tests.support.site import Pull, Thread, wait_for

AUTHOR = "dev"
RELEASE = "9.0.0"
JOB = "build"
CONFIG = f"merge: {{auto: true}}\nci: {{required: [{JOB}]}}\n"
PEOPLE = {
    AUTHOR: Text("wrote the pull request", "PR 的作者"),
    "reviewer1": Text("may /lgtm both modules", "可以 /lgtm 两个模块"),
    "reviewer2": Text("may /lgtm both modules", "可以 /lgtm 两个模块"),
    "math-owner": Text("may /approve math", "可以 /approve math"),
    "norm-owner": Text("may /approve norm", "可以 /approve norm"),
    "lead": Text("maintainer: may /approve anywhere", "维护者：可以 /approve 任何模块"),
}


class Playground(NamedTuple):
    bot: BotProcess
    repo: GiteaRepo
    pull: Pull
    issue: Thread


def _files(part: str) -> dict[str, bytes]:
    folder = SAMPLE / part
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run_builds(repo: GiteaRepo) -> None:
    """Plays the pipeline: the build of a new head fails if its pull request adds an `#error` line."""
    for pull in repo.api("GET", "/pulls?state=open"):
        head = pull["head"]["sha"]
        if JOB not in repo.statuses(head):
            repo.git("fetch", "-q", pull["head"]["repo"]["clone_url"], head)
            diff = repo.git("diff", f"{repo.tip(pull['base']['ref'])}...{head}")
            repo.set_status(head, JOB, "failure" if "\n+#error" in diff else "success", pull["html_url"])


def open_sample_pull(site: GiteaSite, bot: BotProcess, name: str | None = None) -> Playground:
    """Returns once the bot has reviewed it."""
    repo = site.create_repo(_files("base"), members=list(PEOPLE), name=name)
    assert isinstance(repo, GiteaRepo)
    repo.force_push(RELEASE, repo.tip())
    repo.add_webhook(bot.webhook_url, bot.secret)
    repo.push(HEAD_BRANCH, _files("change"), TITLE)
    pull = repo.open_pull(AUTHOR, HEAD_BRANCH, TITLE, "Refuses inputs that the kernels cannot take.\n\nFixes #2")
    issue = repo.open_issue("reviewer2", "soft_clip takes an input of any rank", "The kernel then reads past its end.")
    run_builds(repo)
    wait_for(lambda: any(one.body.startswith(SUMMARY_MARKER) for one in pull.comments()), "the summary comment")
    bot.wait_idle()
    return Playground(bot, repo, pull, issue)


@contextmanager
def playground(language: str = "en", port: int | None = None) -> Iterator[Playground]:
    with (
        tempfile.TemporaryDirectory(prefix="opbot-playground-", ignore_cleanup_errors=True) as folder,
        GiteaServer(Path(folder, "gitea"), port) as server,
    ):
        site = GiteaSite(server)
        config = f"language: {language}\n{CONFIG}"
        with BotProcess(Path(folder, "bot"), "gitea", site.url, site.bot_token, config=config) as bot:
            yield open_sample_pull(site, bot, "ops")


def directions(ground: Playground, language: Language) -> str:
    logins = "\n".join(f"  {login:<12}{role.pick(language)}" for login, role in PEOPLE.items())
    english = f"""
Pull request  {ground.pull.url}
Status page   {ground.bot.url}/  (any user name, password {ground.bot.admin_token})

Logins, each with the password {PASSWORD}:
{logins}

The life of the pull request:
  1. Read the summary and the findings. As math-owner, reply /dismiss REASON to a finding on its line.
  2. Comment /lgtm as reviewer1, then /approve as math-owner: the math row turns green.
  3. As {AUTHOR}, edit a file under math/ on the branch {HEAD_BRANCH}: the votes for math lapse, and no others.
     The playground plays the pipeline. Its job "{JOB}" fails while the change adds a line that starts with #error.
  4. Comment /hold as reviewer2, or request changes: nothing merges until /unhold, or their next vote.
  5. Vote for both modules. The bot merges, and closes {ground.issue.url}
  6. Comment /cherry-pick {RELEASE} as lead: the bot opens a backport.

/help lists all the commands. Ctrl-C stops the playground and removes its data."""
    chinese = f"""
PR      {ground.pull.url}
状态页  {ground.bot.url}/  （用户名任意，密码 {ground.bot.admin_token}）

以下账号的密码都是 {PASSWORD}：
{logins}

这个 PR 的完整流程：
  1. 阅读汇总评论和各个问题。以 math-owner 在某个问题所在的行回复 /dismiss 原因。
  2. 以 reviewer1 评论 /lgtm，再以 math-owner 评论 /approve：math 一行变为绿色。
  3. 以 {AUTHOR} 在分支 {HEAD_BRANCH} 上修改 math/ 下的文件：只有 math 的投票失效。
     试用环境会扮演流水线。只要改动中新增了以 #error 开头的行，任务“{JOB}”就会失败。
  4. 以 reviewer2 评论 /hold 或请求修改：在其 /unhold 或再次投票之前不会合入。
  5. 为两个模块投票。机器人合入 PR，并关闭 {ground.issue.url}
  6. 以 lead 评论 /cherry-pick {RELEASE}：机器人创建回合 PR。

/help 列出全部命令。按 Ctrl-C 结束试用并删除其数据。"""
    return Text(english, chinese).pick(language)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--language", choices=("en", "zh"), default="en", help="of the directions and the bot's comments"
    )
    parser.add_argument("--port", type=int, help="Gitea's; by default a free one")
    arguments = parser.parse_args()
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    print("Starting Gitea and opbot...", file=sys.stderr)
    try:
        with suppress(KeyboardInterrupt), playground(arguments.language, arguments.port) as ground:
            print(directions(ground, arguments.language), flush=True)
            while ground.bot.running:
                with suppress(AssertionError):  # someone has deleted a branch just now
                    run_builds(ground.repo)
                time.sleep(2)
            raise RuntimeError(f"opbot stopped:\n{ground.bot.log()[-3000:]}")
    except (GiteaMissing, RuntimeError) as error:
        print(f"playground: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
