"""Owners on a real Gitea, through the webhook."""

import uuid

from tests.support.community import FILES, SIG, SIG_PATH
from tests.support.pulls import summary, table, wait_for_summary, wait_for_table
from tests.support.site import next_second, wait_for


def test_owners_edited_in_a_pull_request_grant_nothing(site, bot):
    files = {".opbot.yaml": "owners: codeowners", "CODEOWNERS": "* @owl @wren\n/net/ @owl @wren\n", "net/retry.py": ""}
    repo = site.create_repo(files, members=["owl", "wren", "finch", "lark"])
    repo.add_webhook(bot.webhook_url, bot.secret)
    repo.push("change", {"net/retry.py": "tries = 3\n", "CODEOWNERS": "* @finch\n"})
    pull = repo.open_pull("lark", "change")
    wait_for_summary(pull, "Module Approval Details")
    next_second()
    pull.comment("finch", "/approve")
    pull.comment("wren", "/lgtm")
    assert wait_for_summary(pull, "(1/2)").count("(1/2)") == 2
    assert summary(pull).count("(0/1)") == 2 and "approved" not in pull.labels()


def test_a_communitys_files_name_the_owners_and_a_broken_one_is_explained(site, bot):
    name = f"community-{uuid.uuid4().hex[:8]}"
    config = {".opbot.yaml": f"owners: {{sig-info: acme/{name}}}", ".infra/robot.yaml": "lgtm_need_nums: 3"}
    repo = site.create_repo(config, members=["cy-x", "lark"])
    sig = SIG.replace("ACME/gears", repo.full_name)
    community = site.create_repo(FILES | {SIG_PATH: sig + "  entry_config: []\n"}, name=name)
    for each in (repo, community):
        each.add_webhook(bot.webhook_url, bot.secret)
    repo.push("change", {"norm/a.txt": "a\n"})
    pull = repo.open_pull("lark", "change")
    assert "Module Approval Details" not in wait_for_summary(pull, "sig-info.yaml:20")

    community.push("main", {SIG_PATH: sig})

    def asked_again():
        """Catch-up, which would wake it, is off here."""
        pull.comment("lark", "/check-pr")
        bot.wait_idle()
        return table(pull) == {"norm": ("0/3", "0/1")}

    wait_for(asked_again, "the repaired owners")
    next_second()
    pull.comment("cy-x", "/approve")
    wait_for_table(pull, norm=("1/3", "1/1"))
    assert "[Cy]" in summary(pull)
