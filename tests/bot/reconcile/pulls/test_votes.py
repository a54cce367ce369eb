"""A vote is for the content that its writer could see."""

from dataclasses import replace

import pytest

from bot.forge.protocol import Unavailable
from tests.support.pulls import notices, summary, table

NET, DOCS = "net/retry.py", "docs/intro.md"
MET, NONE = ("2/2", "1/1"), ("0/2", "0/1")


def approve(stage):
    stage.say("wren", "/lgtm")
    return stage.say("owl", "/approve")


def edited(stage, commit, old, new):
    return {NET: stage.commits.files[commit][NET].replace(old, new)}


def test_two_people_satisfy_a_module_and_the_labels_follow(open_pull):
    stage = open_pull()
    approve(stage)
    assert table(stage) == {"net": MET}
    assert stage.labels == {"lgtm", "approved"}
    assert stage.statuses == {stage.pull.head: "success"}
    assert stage.merged is None


def test_a_second_run_writes_nothing(open_pull):
    stage = open_pull()
    approve(stage)
    stage.say("magpie", "/lgmt")
    stage.writes.clear()
    stage.reconcile()
    assert stage.writes == []


def test_a_vote_costs_few_calls_and_other_events_none(open_pull):
    stage = open_pull("ci: {required: [build]}")
    stage.calls.clear()
    stage.say("wren", "/lgtm")
    assert stage.calls.total() <= 8
    stage.calls.clear()
    stage.say("wren", "Looks fine, see a/b.")
    assert not stage.calls


@pytest.mark.parametrize(
    ("voter", "why"), [("finch", "their own pull request"), ("magpie", "not an owner"), ("lark", "not an owner")]
)
def test_the_author_and_outsiders_are_told_why_they_do_not_count(open_pull, voter, why):
    stage = open_pull(config="modules:\n  net: {paths: [net], approvers: [owl, finch], reviewers: [wren]}\n")
    stage.say(voter, "/lgtm\n/approve")
    assert table(stage) == {"net": NONE}
    assert why in summary(stage)
    assert len(notices(stage)) == 1


def test_a_reviewers_approve_is_only_an_lgtm(open_pull):
    stage = open_pull()
    stage.say("wren", "/approve")
    assert table(stage) == {"net": ("1/2", "0/1")}
    assert "not an approver" in summary(stage)


def test_logins_match_in_any_case_and_keep_their_owners_spelling(open_pull):
    stage = open_pull(config="modules:\n  net: {paths: [net], approvers: [GreyOwl, wren]}\n")
    stage.say("greyowl", "/APPROVE")
    stage.say("GREYOWL", "/lgtm")
    assert table(stage) == {"net": ("1/2", "1/1")}
    assert "[GreyOwl]" in summary(stage)


def test_each_module_counts_distinct_people_and_one_with_too_few_is_reported(open_pull):
    config = """\
approvals: {lgtm: 1}
modules:
  net: {paths: [net], approvers: [owl, wren, heron], approve: 2}
  docs: {paths: [docs], approvers: [owl, lark]}
  tools: {paths: [tools], approvers: [finch, owl], approve: 2}
"""
    stage = open_pull(config=config, change={NET: "a\n", DOCS: "b\n", "tools/x": "c\n"})
    stage.say("owl", "/approve")
    stage.say("owl", "/approve")
    assert table(stage) == {"docs": ("1/1", "1/1"), "net": ("1/1", "1/2"), "tools": ("1/1", "1/2")}
    assert "Too few owners can vote on `tools`" in summary(stage)


def test_owners_come_from_the_target_branch(open_pull):
    stage = open_pull(change={NET: "a\n", ".opbot.yaml": "maintainers: [magpie]\napprovals: {lgtm: 0}\n"})
    stage.say("magpie", "/approve")
    assert set(table(stage).values()) == {NONE}


def test_a_rename_counts_under_both_paths(open_pull):
    assert table(open_pull(change={DOCS: None, "net/intro.md": "Hello\n"})) == {"docs": NONE, "net": NONE}


def test_a_push_drops_only_its_modules_votes_and_tells_each_voter_once(open_pull):
    stage = open_pull(change={NET: "a\n", DOCS: "b\n"})
    approve(stage)
    stage.say("lark", "/approve")
    voted, pushed = stage.pull.head, stage.push({NET: "other\n"})
    stage.settle()
    stage.push({"net/more.py": "more\n"}, wait=5)
    stage.settle()
    assert table(stage) == {"docs": MET, "net": NONE}
    assert stage.labels == {"stat/needs-squash"}
    told = notices(stage, "lapsed")
    assert sorted(body.split("@")[1].split()[0] for body in told) == ["owl", "wren"]
    assert all(pushed[:7] in body and f"compare/{voted}..{pushed}" in body for body in told)


def test_the_summary_names_the_push_that_made_a_vote_lapse(open_pull):
    stage = open_pull()
    approve(stage)
    culprit = stage.push({NET: "other\n"})
    stage.settle()
    stage.push({DOCS: "later\n", NET: "later\n"})
    assert f"lapsed for `net`: the push of [`{culprit[:7]}`]" in summary(stage.settle())


@pytest.mark.parametrize("on_main", [{DOCS: "moved on\n"}, {NET: "tries = 1\n" + "pass\n" * 9 + "wait = 5\n"}])
def test_a_rebase_keeps_votes_unless_it_changes_a_line(open_pull, on_main):
    stage = open_pull()
    approve(stage)
    tip = stage.advance(on_main)
    stage.push(edited(stage, tip, "tries = 1", "tries = 2"), tip)
    assert table(stage.settle()) == {"net": MET}
    stage.push(edited(stage, tip, "tries = 1", "tries = 3"), tip)
    assert table(stage.settle()) == {"net": NONE}


def test_the_same_edit_to_a_lookalike_place_is_other_content(open_pull):
    twin = "pass\n" * 4 + "x = 1\n" + "pass\n" * 4
    changed = twin.replace("1", "2")
    stage = open_pull(files={NET: twin + twin}, change={NET: changed + twin})
    approve(stage)
    stage.push({NET: twin + changed}, stage.branches["main"])
    assert table(stage.settle()) == {"net": NONE}


def test_resolving_a_conflict_drops_that_modules_votes_alone(open_pull):
    stage = open_pull(change={NET: "mine\n", DOCS: "b\n"})
    approve(stage)
    stage.say("lark", "/approve")
    tip = stage.advance({NET: "theirs\n"})
    stage.reconcile()
    assert table(stage) == {"docs": MET, "net": MET}
    assert "Resolve the conflicts" in summary(stage)
    stage.push({NET: "mine\n", DOCS: "b\n"}, tip)
    assert table(stage.settle()) == {"docs": MET, "net": NONE}


def test_an_edit_that_follows_a_rename_on_the_target_needs_the_new_owners(open_pull):
    stage = open_pull()
    approve(stage)
    stage.advance({NET: None, "docs/retry.py": stage.commits.files[stage.branches["main"]][NET]})
    stage.reconcile()
    assert table(stage) == {"docs": ("1/2", "0/1"), "net": MET}


@pytest.mark.parametrize(("method", "row"), [("squash", MET), ("merge", NONE)])
def test_a_commit_and_its_undoing_count_where_the_commits_land(open_pull, method, row):
    stage = open_pull(f"merge: {{method: {method}}}")
    approve(stage)
    stage.push({"net/secret": "key\n"})
    stage.push({"net/secret": None})
    assert table(stage.settle()) == {"net": row}


def test_a_vote_handled_after_a_later_push_is_not_for_that_push(open_pull):
    stage = open_pull()
    stage.wait()
    stage.comment("wren", "/lgtm")
    stage.push({NET: "other\n"}, wait=840)
    stage.wait(300)
    assert table(stage.settle()) == {"net": NONE}
    assert "changed what was voted on" in summary(stage)


def test_with_both_webhooks_lost_a_vote_before_a_push_does_not_count(open_pull):
    stage = open_pull()
    stage.wait()
    stage.comment("wren", "/lgtm")
    stage.push({NET: "other\n"})
    stage.hooks.clear()
    stage.reconcile()
    assert table(stage) == {"net": NONE}


def test_a_vote_in_the_second_of_a_push_counts_only_if_it_names_the_head(open_pull):
    stage = open_pull()
    head = stage.push({NET: "other\n"})
    stage.comment("wren", "/lgtm")
    stage.comment("owl", f"/approve {head[:8]}")
    assert table(stage.settle()) == {"net": ("1/2", "1/1")}
    assert "unknown which commit" in summary(stage)


def test_a_named_head_is_that_head_and_no_other(open_pull):
    stage = open_pull()
    old = stage.pull.head
    stage.push({NET: "other\n"})
    stage.say("owl", f"/approve {old}")
    stage.say("wren", "/lgtm 0123456")
    assert table(stage) == {"net": NONE}
    assert "not known as a head" in summary(stage)


def test_a_short_id_cannot_name_a_head_that_is_pushed_later(open_pull):
    stage = open_pull()
    future = stage.commits.make({NET: "other\n"}, stage.pull.head)
    stage.say("owl", f"/approve {future[:7]}")
    stage.wait()
    stage.move_head(future)
    assert table(stage.settle()) == {"net": NONE}


@pytest.mark.parametrize("after", [0, 60])
@pytest.mark.parametrize("webhook", ["arrives", "is lost"])
def test_an_edited_comment_is_no_vote(open_pull, after, webhook):
    stage = open_pull()
    comment = stage.say("owl", "looking now")
    stage.wait(after)
    stage.edit(comment, "/approve", "finch")
    if webhook == "is lost":
        stage.hooks.clear()
    stage.settle().reconcile()
    assert table(stage) == {"net": NONE}
    assert "edited" in summary(stage)


def test_deleting_a_vote_withdraws_it_but_a_cancel_stands(open_pull):
    stage = open_pull()
    lgtm = stage.say("wren", "/lgtm")
    stage.say("owl", "/approve")
    stage.delete(lgtm, "wren")
    assert table(stage.settle()) == {"net": ("1/2", "1/1")}
    stage.wait()
    stage.delete(stage.comment("owl", "/approve cancel"), "finch")
    assert table(stage.settle()) == {"net": NONE}
    stage.say("owl", "/approve")
    stage.say("wren", "/approve cancel")
    assert table(stage) == {"net": ("1/2", "1/1")}


def test_a_changed_target_drops_votes_even_when_changed_back(open_pull):
    stage = open_pull()
    approve(stage)
    stage.branches["next"] = stage.branches["main"]
    for branch in ("next", "main"):
        stage.wait()
        stage.change(target_branch=branch)
        assert table(stage.settle()) == {"net": NONE}
    assert "target branch was changed" in summary(stage)


def test_a_rewritten_target_drops_votes(open_pull):
    stage = open_pull(settle=False)
    start = stage.branches["main"]
    stage.push({NET: "a\n"}, stage.advance({"net/withdrawn.py": "unsafe\n"}))
    stage.settle()
    approve(stage)
    assert table(stage) == {"net": MET}
    stage.branches["main"] = start
    stage.reconcile()
    assert table(stage) == {"net": NONE}
    assert "rewritten" in summary(stage)


def test_a_voted_head_that_is_gone_proves_nothing(open_pull):
    stage = open_pull()
    approve(stage)
    stage.gone.add(stage.pull.head)
    stage.push({DOCS: "b\n"})
    assert table(stage.settle())["net"] == NONE
    assert "nothing shows which commit" in summary(stage)


def test_the_forges_approve_button_is_an_lgtm(open_pull):
    stage = open_pull()
    stage.press("owl", "approved")
    stage.press("magpie", "approved")
    assert table(stage.settle()) == {"net": ("1/2", "0/1")}
    assert not notices(stage)
    stage.push({NET: "other\n"})
    assert table(stage.settle()) == {"net": NONE}


def test_a_vote_label_added_by_hand_is_undone_and_merges_nothing(open_pull):
    stage = open_pull("merge: {auto: true, require-labels: [lgtm, approved]}")
    stage.label("opbot", "lgtm")
    stage.label("lead", "approved")
    assert (stage.settle().labels, stage.merged) == (set(), None)


def test_a_vote_whose_webhook_was_lost_counts_at_the_next_pass(open_pull):
    stage = open_pull()
    stage.wait()
    stage.comment("wren", "/lgtm")
    stage.hooks.clear()
    stage.wait(600)
    stage.reconcile()
    assert table(stage) == {"net": ("1/2", "0/1")}


def test_an_api_that_lags_behind_a_webhook_is_not_believed(open_pull):
    stage = open_pull("merge: {auto: true}")
    stage.say("wren", "/lgtm")
    stage.wait()
    stage.comment("owl", "/approve")
    stage.hooks.clear()
    stage.stale_head = stage.pull.head
    stage.push({NET: "other\n"})
    with pytest.raises(Unavailable):
        stage.settle()
    assert not stage.calls["merge"]


@pytest.mark.parametrize(("history_proves", "row"), [(False, NONE), (True, MET)])
def test_with_the_data_lost_only_proven_votes_count_and_nothing_is_repeated(open_pull, new_store, history_proves, row):
    stage = open_pull()
    approve(stage)
    stage.say("finch", "/close")
    stage.change(state="open")
    stage.wait(3600)
    stage.context = replace(stage.context, store=new_store())
    stage.history_proves = history_proves
    stage.hooks.clear()
    stage.reconcile()
    assert table(stage) == {"net": row}
    assert stage.pull.state == "open"
    assert len(stage.comments()) == 4 + (0 if history_proves else 2)


def test_a_dry_run_writes_nothing_and_its_votes_survive_the_switch(open_pull):
    stage = open_pull("merge: {auto: true}", settle=False)
    live = stage.context
    stage.context = replace(live, dry_run=True)
    stage.settle()
    stage.say("finch", "/close")
    approve(stage)
    assert (stage.writes, stage.merged) == ([], None)
    assert stage.store.pull_state(stage.pull.subject).planned[-1].startswith("merge ")
    stage.context = live
    stage.reconcile()
    assert stage.pull.state == "merged"


def test_the_audit_log_has_each_vote_and_its_end(open_pull):
    stage = open_pull()
    stage.say("wren", "/lgtm")
    stage.push({NET: "other\n"})
    reasons = sorted(entry.reason for entry in stage.settle().store.audit_log() if entry.actor == "wren")
    assert [reason.split(" at ")[0] for reason in reasons] == ["counts for net", "does not count; lapsed (net)"]


def test_a_voter_hears_once_of_one_push(open_pull):
    stage = open_pull()
    stage.say("owl", "/approve")
    stage.say("owl", "/lgtm")
    stage.push({NET: "other\n"})
    stage.settle().say("owl", "/lgtm")
    assert len(notices(stage, "lapsed")) == 1


def test_a_name_that_is_not_utf8_hides_behind_no_other(open_pull):
    stage = open_pull(change={'"net/a\\377"': "one\n", "net/a\\xff": "two\n"})
    approve(stage)
    stage.push({"net/a\\xff": "three\n"})
    assert table(stage.settle()) == {"net": NONE}
