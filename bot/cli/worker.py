"""`opbot worker`"""

from typing import Annotated

import typer

from bot.cli import service_flags as flags

app = typer.Typer(add_completion=False)


@app.command()
def worker(
    forge: flags.ForgeFlag,
    url: flags.UrlFlag,
    host: flags.HostFlag = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(envvar="OPBOT_WORKER_PORT", min=0, max=65535, help="Answer /healthz and /metrics.")
    ] = None,
    data: flags.DataFlag = flags.DEFAULT_DATA,
    database: flags.DatabaseFlag = None,
    config: flags.ConfigFlag = None,
    repos: flags.ReposFlag = None,
    workers: flags.WorkersFlag = 4,
    dry_run: flags.DryRunFlag = False,
    catch_up: flags.CatchUpFlag = 60,
    sweep_cron: flags.SweepCronFlag = flags.DEFAULT_SWEEP_CRON,
    review_seconds: flags.ReviewSecondsFlag = 300,
    review_megabytes: flags.ReviewMegabytesFlag = 2048,
    calls_per_minute: flags.CallsPerMinuteFlag = None,
    github_app_id: flags.GithubAppIdFlag = "",
) -> None:
    """Run the jobs that `opbot serve` queues, and take no webhook. Give both the same settings."""
    from bot.service import main, options

    tuning = (catch_up, sweep_cron, review_seconds, review_megabytes, calls_per_minute, github_app_id)
    chosen = options.Options(forge, url, data, database, config, tuple(repos or ()), workers, dry_run, *tuning)
    main.work(chosen, host, port)
