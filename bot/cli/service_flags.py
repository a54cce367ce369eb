"""The flags that `serve`, `worker`, `sweep` and `doctor` share. Each is also an `OPBOT_*` variable."""

from pathlib import Path
from typing import Annotated

from typer import Option

DEFAULT_DATA = Path("opbot-data")
DEFAULT_SWEEP_CRON = "0 1 * * *"

ForgeFlag = Annotated[str, Option("--forge", envvar="OPBOT_FORGE", help="gitea, github, gitcode or gitee.")]
UrlFlag = Annotated[str, Option("--url", envvar="OPBOT_URL", help="The forge's web root.")]
DataFlag = Annotated[Path, Option("--data", envvar="OPBOT_DATA", help="The folder for the database and mirrors.")]
DatabaseFlag = Annotated[
    str | None,
    Option("--database", envvar="OPBOT_DATABASE", help="postgresql://USER@HOST/NAME, in place of SQLite in --data."),
]
ConfigFlag = Annotated[
    Path | None, Option("--config", envvar="OPBOT_CONFIG", help="Defaults for every repository's .opbot.yaml.")
]
ReposFlag = Annotated[
    list[str] | None,
    Option("--repos", envvar="OPBOT_REPOS", help="Serve only these, such as 'cann/*'. May be given again."),
]
DryRunFlag = Annotated[bool, Option("--dry-run", envvar="OPBOT_DRY_RUN", help="Write nothing to the forge.")]
HostFlag = Annotated[str, Option("--host", envvar="OPBOT_HOST", help="The address to listen on.")]
WorkersFlag = Annotated[
    int, Option("--workers", envvar="OPBOT_WORKERS", min=0, help="Jobs at a time on each queue; 0 only takes events.")
]
CatchUpFlag = Annotated[
    int,
    Option(
        "--catch-up",
        envvar="OPBOT_CATCH_UP",
        min=0,
        max=3600,
        help="Seconds between looks for missed events; 0 for none.",
    ),
]
SweepCronFlag = Annotated[
    str,
    Option("--sweep-cron", envvar="OPBOT_SWEEP_CRON", help="When the issue timers run: a cron line in UTC, or off."),
]
ReviewSecondsFlag = Annotated[
    int, Option("--review-seconds", envvar="OPBOT_REVIEW_SECONDS", min=1, help="The time limit of one review.")
]
ReviewMegabytesFlag = Annotated[
    int, Option("--review-megabytes", envvar="OPBOT_REVIEW_MEGABYTES", min=1, help="The memory limit of one review.")
]
CallsPerMinuteFlag = Annotated[
    int | None,
    Option(
        "--calls-per-minute", envvar="OPBOT_CALLS_PER_MINUTE", min=0, help="In place of the forge's limits; 0 for none."
    ),
]
GithubAppIdFlag = Annotated[
    str,
    Option("--github-app-id", envvar="OPBOT_GITHUB_APP_ID", help="Run as this App; OPBOT_TOKEN is its private key."),
]
