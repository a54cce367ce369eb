"""Late events, gaps in the history and refused calls."""

from dataclasses import replace

import pytest

from bot.forge.protocol import RateLimited, Refused
from tests.support.issue_forge import BOT

WAITING = ["wait-feedback"]


def moves(report):
    return [row.done for row in report.rows if row.done]


def refuse(forge, call):
    def before(name, subject):
        if name == call:
            raise Refused("not allowed", 403)

    forge.before_call = before


def test_an_answer_counts_though_the_bot_put_the_label_on_after_it(make_world):
    world, forge = make_world("welcome: false, nudge-days: 0")
    issue = forge.open()
    forge.say(issue, "owl", "Which version?\n/label add wait-feedback")
    forge.say(issue, "finch", "9.1")
    forge.say(issue, "lark", "/label add wait-feedback")
    assert world.reconcile(issue).labels == set()
    forge.say(issue, "owl", "And which device?\n/label add wait-feedback")
    assert world.reconcile(issue).labels == {"wait-feedback"}
    assert moves(world.sweep(8)) == ["remind"]


@pytest.mark.parametrize(
    ("reply", "move"),
    [("/var/log/npu shows that it is not resolved", "clear"), ("/label add resolved", "mark-stale")],
)
def test_every_reply_is_an_answer_but_the_command_that_asks_for_the_label(make_world, reply, move):
    world, forge = make_world()
    forge.say(forge.open(labels=["resolved"]), "finch", reply)
    assert moves(world.sweep(7)) == [move]


def test_without_history_a_passer_by_neither_hides_an_answer_nor_brings_a_second_reminder(make_world):
    world, forge = make_world("nudge-days: 0")
    answered, silent = issues = [forge.open(labels=WAITING) for _ in range(2)]
    for issue in issues:
        forge.log[issue].clear()
        forge.say(issue, "owl", "Which version?")
    assert moves(world.sweep(7)) == ["remind", "remind"]
    forge.say(answered, "finch", "9.1")
    for issue in issues:
        forge.say(issue, "lark", "I see this too.")
    assert moves(world.sweep(15)) == ["clear"]
    assert len(forge.bot_said(silent)) == 1


def test_where_the_bot_may_not_comment_no_command_is_replayed_and_an_answer_stops_the_clock(make_world):
    world, forge = make_world()
    issue = forge.open(labels=WAITING)
    forge.say(issue, "owl", "/kind bug\n/kind")
    forge.say(issue, "finch", "Here is the log.")
    refuse(forge, "comment")
    assert world.reconcile(issue).labels == {"kind/bug"}
    forge.unlabel(issue, "owl", "kind/bug")
    assert world.reconcile(issue).labels == set()


@pytest.mark.parametrize("call", ["permission", "repo_labels"])
def test_a_refused_look_up_is_explained_and_holds_up_nothing(make_world, call):
    world, forge = make_world()
    issue = forge.open(labels=WAITING)
    forge.say(issue, "finch", "Here is the log.\n/kind bug")
    refuse(forge, call)
    assert world.reconcile(issue).labels == set()
    assert "refused `/kind`" in forge.bot_said(issue)[0]


def test_editing_a_comment_runs_what_it_added_and_nothing_again(make_world):
    world, forge = make_world("welcome: false")
    forge.say(issue := forge.open(), "owl", "/close")
    assert world.reconcile(issue).state == "closed"
    forge.turn(issue, "finch", "open")
    forge.said[issue][0] = replace(forge.said[issue][0], body="/kind bug\n/close")
    after = world.reconcile(issue)
    assert (after.state, after.labels) == ("open", {"kind/bug"})


def test_of_two_reminders_for_one_wait_the_later_is_deleted(make_world):
    world, forge = make_world()
    issue = forge.open(labels=WAITING)
    world.sweep(7)
    delayed = forge.said[issue].pop()
    world.sweep(8)
    kept = list(forge.said[issue])
    forge.say(issue, BOT, delayed.body)
    world.reconcile(issue)
    assert forge.said[issue] == kept


def test_a_move_that_is_half_refused_counts_towards_max_actions(make_world):
    world, forge = make_world("max-actions: 2")
    issues = [forge.open(labels=["resolved"]) for _ in range(5)]
    refuse(forge, "label")
    for day, warned in ((7, 2), (8, 4)):
        world.sweep(day)
        assert sum(len(forge.bot_said(issue)) for issue in issues) == warned


def test_max_actions_holds_across_a_wait_for_the_rate_limit(make_world):
    world, forge = make_world("max-actions: 3")
    issues = [forge.open(labels=WAITING) for _ in range(6)]

    def limit(name, subject):
        if subject == issues[2]:
            forge.before_call = lambda *_: None
            raise RateLimited("429", retry_after=30)

    forge.before_call = limit
    with pytest.raises(RateLimited):
        world.sweep(7)
    assert moves(world.sweep()) == ["remind"]
    assert moves(world.sweep(8)) == ["remind"] * 3
