"""The main job, through webhooks from a real Gitea to the running program."""

from tests.support.pulls import (
    MEMBERS,
    OWNERS,
    notices,
    sample_files,
    summaries,
    summary,
    wait_for_summary,
    wait_for_table,
)
from tests.support.site import next_second, wait_for


def open_sample(site, bot, config):
    repo = site.create_repo(sample_files("base") | {".opbot.yaml": config}, members=MEMBERS, outsiders=["magpie"])
    repo.add_webhook(bot.webhook_url, bot.secret)
    repo.push("change", sample_files("change") | {"math/build.sh": "make\n"})
    return repo, repo.open_pull("finch", "change")


def test_a_pull_request_is_reviewed_and_its_votes_follow_its_content(site, bot):
    repo, pull = open_sample(site, bot, OWNERS)
    body = wait_for_summary(pull, "dead-ternary")
    assert "doc-rank" in body and "log-bare-macro" in body and "not checked" in body
    inline = wait_for(pull.inline_comments, "inline comments")
    assert {comment.path.partition("/")[0] for comment in inline} == {"math", "norm"}
    assert pull.requested_reviewers() == {"owl", "wren", "heron"}

    pull.comment("finch", "/lgtm")
    pull.comment("magpie", "/approve")
    pull.comment("wren", "/lgtm")
    pull.comment("owl", "/lgtm\n/approve")
    wait_for_table(pull, math=("2/2", "1/1"), norm=("1/2", "0/1"))
    assert "their own pull request" in summary(pull) and "not an owner" in summary(pull)
    assert not pull.labels() & {"lgtm", "approved"}
    pull.comment("heron", "/approve")
    wait_for(lambda: pull.labels() >= {"lgtm", "approved"}, "the vote labels")
    wait_for_table(pull, math=("2/2", "1/1"), norm=("2/2", "1/1"))

    next_second()
    repo.push("main", {"NOTICE": "unrelated\n"})
    rebased = repo.rebase("change")
    wait_for_summary(pull, rebased)
    wait_for_table(pull, math=("2/2", "1/1"), norm=("2/2", "1/1"))

    tiling = "norm/row_scale/op_host/row_scale_tiling.cpp"
    pushed = repo.push("change", {tiling: sample_files("base")[tiling] + b"// reviewed again\n"})
    wait_for_table(pull, math=("2/2", "1/1"), norm=("0/2", "0/1"))
    assert f"lapsed for `norm`: the push of [`{pushed[:7]}`]" in summary(pull)
    wait_for(lambda: len(notices(pull, "lapsed")) == 2, "a word to each voter whose vote lapsed")
    assert not pull.labels() & {"lgtm", "approved"}

    def closed():
        return {comment.path for comment in pull.inline_comments() if ":fixed -->" in comment.body}

    assert wait_for(closed, "the fixed findings to be marked") == {tiling}
    pull.comment("owl", "/approve cancel")
    wait_for_table(pull, math=("2/2", "0/1"), norm=("0/2", "0/1"))
    assert len(summaries(pull)) == 1
    assert len(pull.inline_comments()) == len(inline)


def test_with_no_owners_it_only_reviews_and_in_the_language_asked_for(site, bot):
    _, pull = open_sample(site, bot, "language: zh\n")
    body = wait_for_summary(pull, "dead-ternary")
    pull.comment("owl", "/lgtm\n/kind bug\n/close")
    pull.comment("owl", "/help")
    wait_for(lambda: notices(pull), "the help")
    assert "未检查" in body and "Module Approval Details" not in body
    assert (pull.labels(), pull.state(), len(notices(pull))) == (set(), "open", 1)


def test_a_broken_config_is_a_line_in_the_summary(site, bot):
    _, pull = open_sample(site, bot, "language: en\napprovals: {lgtm: many}\n")
    assert ".opbot.yaml:2" in wait_for_summary(pull, "dead-ternary").replace("\\", "")
