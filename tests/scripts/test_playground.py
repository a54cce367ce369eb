import requests

from bot.domain.messages import SUMMARY_MARKER
from scripts.playground import PEOPLE, open_sample_pull
from tests.support.gitea import PASSWORD
from tests.support.markdown import read
from tests.support.site import wait_for


def test_the_first_thing_to_try_works_with_the_printed_logins(site, bot):
    _, repo, pull = open_sample_pull(site, bot)

    def summary():
        return next(comment.body for comment in pull.comments() if comment.body.startswith(SUMMARY_MARKER))

    def green_cells():
        return {row[0]: "".join(row).count("✅") for row in read(summary()).rows if row[0] in ("math", "norm")}

    wait_for(lambda: "doc-rank" in summary(), "the findings")
    for login, vote in (("reviewer1", "/lgtm"), ("math-owner", "/approve")):
        assert login in PEOPLE
        url = f"{site.url}/api/v1/repos/{repo.full_name}/issues/{pull.subject.number}/comments"
        requests.post(url, json={"body": vote}, auth=(login, PASSWORD)).raise_for_status()
    wait_for(lambda: green_cells() == {"math": 2, "norm": 0}, "the math row to turn green")
