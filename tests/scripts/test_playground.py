import re

import requests

from scripts.demo import HEAD_BRANCH
from scripts.playground import AUTHOR, CONFIG, PEOPLE, RELEASE, directions, open_sample_pull, run_builds
from tests.support.gitea import PASSWORD
from tests.support.pulls import summary, wait_for_merge, wait_for_summary, wait_for_table
from tests.support.site import next_second, wait_for

MET, HALF, NONE = ("2/2", "1/1"), ("1/2", "0/1"), ("0/2", "0/1")


def test_the_printed_steps_take_the_pull_request_through_its_life(site, start_bot):
    _, repo, pull, issue = ground = open_sample_pull(site, start_bot(site, config=CONFIG))
    english, chinese = (re.findall(r"http\S+|(?<=\s)/[a-z-]+", directions(ground, one)) for one in ("en", "zh"))
    assert pull.url in english and set(english) == set(chinese)

    def say(login, words):
        assert login in PEOPLE
        url = f"{site.url}/api/v1/repos/{repo.full_name}/issues/{pull.subject.number}/comments"
        requests.post(url, json={"body": words}, auth=(login, PASSWORD)).raise_for_status()

    def edit(text):
        wait_for_summary(pull, repo.push(HEAD_BRANCH, {"math/soft_clip/op_kernel/limits.h": text}, by=AUTHOR))
        run_builds(repo)
        next_second()

    [finding, *_] = re.findall(r"doc-rank · ID `(\w+)`", wait_for_summary(pull, "doc-rank"))
    say("math-owner", f"/dismiss {finding} the page is next")
    say("reviewer1", "/lgtm")
    say("math-owner", "/approve")
    wait_for_table(pull, math=MET, norm=HALF)
    assert "Dismissed findings (1)" in summary(pull)

    next_second()
    edit("#error unfinished\n")
    wait_for_summary(pull, "CI failed")
    wait_for_table(pull, math=NONE, norm=HALF)
    edit("#pragma once\n")

    for login, words in (("reviewer2", "/hold"), ("math-owner", "/approve"), ("norm-owner", "/approve")):
        say(login, words)
    say("reviewer1", "/lgtm")
    wait_for_table(pull, math=MET, norm=MET)
    assert pull.state() == "open"
    say("reviewer2", "/unhold")
    wait_for_merge(pull)
    wait_for(lambda: issue.state() == "closed", "the issue to close")

    say("lead", f"/cherry-pick {RELEASE}")
    [backport] = wait_for(lambda: repo.api("GET", "/pulls?state=open"), "the backport")
    assert backport["base"]["ref"] == RELEASE
