from collections import Counter
from dataclasses import replace

import pytest

from bot.domain.errors import ConfigError
from bot.domain.records import PullState, Sighting
from bot.forge.protocol import RateLimited, Refused, Unavailable
from bot.render.sweep_table import sweep_table
from bot.store.notes import Notes
from tests.support.issue_forge import BOT, DAY_0, REPO, IssueWorld

WAITING = ["wait-feedback"]


def moves(report):
    return [row.done for row in report.rows if row.done]


def fail_once(forge, call, error, subject=None):
    def before(name, about):
        if name == call and subject in (None, about):
            forge.before_call = lambda *_: None
            raise error

    forge.before_call = before


def test_a_reminder_on_day_7_and_a_close_14_days_after_it(make_world):
    world, forge = make_world()
    issue = forge.open(labels=WAITING)
    assert moves(world.sweep(7, hours=0)) == []
    assert moves(world.sweep(7)) == ["remind"]
    world.lose_data()
    forge.say(issue, "lark", "I see this too.")
    forge.say(issue, "owl", "Any news?")
    assert moves(world.sweep(21, hours=0.99)) == []
    assert moves(world.sweep(21)) == ["close"]
    reminder, farewell = forge.bot_said(issue)
    assert reminder.startswith("@finch ") and "14 days" in reminder and "`/reopen`" in farewell
    assert forge.items[issue].state == "closed"
    assert [entry.action for entry in world.context.store.audit_log(issue)] == ["close"]
    assert world.sweep().rows == () and forge.writes == []


def test_an_old_backlog_gets_its_reminder_and_the_full_wait(make_world):
    world, forge = make_world()
    forge.open(labels=WAITING)
    forge.open(labels=["resolved", "stale"])  # as another robot left it
    assert moves(world.sweep(400)) == ["remind", "mark-stale"]
    assert moves(world.sweep(413)) == []
    assert moves(world.sweep(415)) == ["close", "close"]


def test_a_reply_stops_the_clock_and_labelling_again_starts_afresh(make_world):
    world, forge = make_world("nudge-days: 0")
    issue = forge.open(labels=WAITING)
    world.sweep(7)
    world.day(12)
    forge.say(issue, "Finch", "Here is the log.")
    assert moves(world.sweep(30)) == ["clear"] and forge.items[issue].labels == set()
    forge.label(issue, "owl", "wait-feedback")
    assert moves(world.sweep(36)) == []
    assert moves(world.sweep(38)) == ["remind"]


@pytest.mark.parametrize("label", ["wait-feedback", "resolved"])
def test_a_reopened_issue_is_not_closed_again_even_if_the_history_hides_the_reopening(make_world, label):
    world, forge = make_world()
    issue = forge.open(labels=[label])
    world.sweep(7)
    assert moves(world.sweep(22)) == ["close"]
    forge.change(issue, state="open")
    assert "close" not in moves(world.sweep(23)) + moves(world.sweep(60))


def test_reopening_starts_afresh(make_world):
    world, forge = make_world()
    issue = forge.open(labels=WAITING)
    world.sweep(7)
    forge.turn(issue, "owl", "closed")
    world.day(22)
    forge.turn(issue, "owl", "open")
    assert moves(world.sweep(23)) == []
    assert moves(world.sweep(30)) == ["remind"]


def test_resolved_becomes_stale_and_closes_unless_the_reporter_answers(make_world):
    world, forge = make_world("nudge-days: 0")
    silent, answered, kept, reconsidered = (forge.open(labels=["resolved"]) for _ in range(4))
    by_hand = forge.open(labels=["stale"])
    assert moves(world.sweep(6)) == []
    assert moves(world.sweep(7)) == ["mark-stale"] * 4
    world.day(10)
    forge.say(answered, "finch", "It still fails.")
    forge.unlabel(kept, "owl", "stale")
    forge.unlabel(reconsidered, "owl", "resolved")
    assert {row.subject: row.done for row in world.sweep(22).rows} == {
        silent: "close",
        answered: "clear",
        kept: "mark-stale",
        reconsidered: "clear",
    }
    assert forge.items[answered].labels == forge.items[reconsidered].labels == set()
    assert (forge.items[by_hand].state, forge.bot_said(by_hand)) == ("open", [])


def test_only_the_bots_own_reminder_counts(make_world):
    world, forge = make_world()
    issue = forge.open(labels=WAITING)
    world.sweep(7)
    forge.said[issue] = [replace(comment, author="lark") for comment in forge.said[issue]]
    assert moves(world.sweep(40)) == ["remind"]


def test_a_label_that_the_history_does_not_show(make_world):
    world, forge = make_world()
    asked, answered = forge.open(labels=WAITING), forge.open(labels=WAITING)
    world.day(5)
    for issue in (asked, answered):
        forge.log[issue].clear()
        forge.say(issue, "owl", "Which version?")
    forge.say(answered, "finch", "9.1")
    assert moves(world.sweep(11)) == ["clear"]
    assert moves(world.sweep(13)) == ["remind"]


def test_timers_labels_exemptions_and_texts_are_settings(make_world):
    world, forge = make_world(
        "remind-days: 2, close-days: 3, labels: {wait-feedback: 待反馈}, exempt-labels: Pinned, exempt-authors: lark,"
        "texts: {reminder: 'Still **there**? {days} days left.'}",
        "language: zh",
    )
    issue = forge.open(labels=["待反馈"])
    left = [forge.open(labels=["待反馈", "pinned"]), *(forge.open(one, labels=["待反馈"]) for one in ("lark", BOT))]
    assert moves(world.sweep(2)) == ["remind"]
    assert moves(world.sweep(99)) == ["close"]
    reminder, farewell = forge.bot_said(issue)
    assert reminder == "@finch Still **there**? 3 days left." and "3 天" in farewell
    assert not any(map(forge.bot_said, left))


def test_no_sweep_unless_it_is_turned_on_and_the_settings_can_be_read(tmp_path):
    world = IssueWorld(tmp_path, {})
    world.forge.open(labels=WAITING)
    assert world.sweep(30).off
    world.commit({".opbot.yaml": "issues: {sweep: true, enabled: false}"})
    assert world.sweep().off and world.forge.calls == []
    world.commit({".opbot.yaml": "issues: {exempt-label: pinned}"})
    with pytest.raises(ConfigError, match="did you mean 'exempt-labels'"):
        world.sweep(defaults={"issues": {"sweep": True}})


def test_a_dry_run_lists_what_comes_next(make_world):
    world, forge = make_world()
    forge.open(labels=WAITING)
    world.day(5, hours=0)
    forge.open(labels=["resolved"])
    report = world.sweep(8, dry_run=True)
    assert forge.writes == []
    assert sweep_table(report.rows, forge.now, dry_run=True).splitlines() == [
        "issue       state                     next action  date",
        "acme/ops#1  waiting for the reporter  remind       2026-03-08 09:00 UTC (due)",
        "acme/ops#2  resolved                  mark stale   2026-03-13 09:00 UTC",
        "1 due; nothing was written.",
    ]
    world.sweep()
    coming = Notes(world.context.store.database, "next-sweep").get(REPO)
    assert [(row["action"], row["due"][:10]) for row in coming] == [
        ("close", "2026-03-23"),
        ("mark stale", "2026-03-13"),
    ]


@pytest.mark.parametrize("change", ["reply", "unlabel", "exempt"])
def test_an_issue_is_read_again_just_before_it_is_closed(make_world, change):
    world, forge = make_world("exempt-labels: pinned, nudge-days: 0")
    issue = forge.open(labels=WAITING)
    world.sweep(7)
    acts = {
        "reply": lambda: forge.say(issue, "finch", "Sorry, here it is."),
        "unlabel": lambda: forge.unlabel(issue, "owl", "wait-feedback"),
        "exempt": lambda: forge.label(issue, "owl", "pinned"),
    }
    forge.before_call = lambda name, _: name == "read" and acts[change]()
    world.sweep(30)
    assert forge.items[issue].state == "open" and len(forge.bot_said(issue)) == 1


def test_one_issue_that_fails_does_not_stop_the_sweep(make_world):
    world, forge = make_world()
    _, locked, _ = (forge.open(labels=WAITING) for _ in range(3))
    fail_once(forge, "comment", Refused("403 locked"), locked)
    report = world.sweep(7)
    assert [row.done or row.error for row in report.rows] == ["remind", "403 locked", "remind"]
    assert sweep_table(report.rows, forge.now, dry_run=False).endswith("#2 failed: 403 locked\n2 acted on, 1 failed.")


@pytest.mark.parametrize(
    ("label", "day", "call", "said"), [("resolved", 7, "label", 1), ("wait-feedback", 30, "state", 2)]
)
def test_a_move_that_was_cut_short_is_finished_without_a_second_comment(make_world, label, day, call, said):
    world, forge = make_world()
    issue = forge.open(labels=[label])
    if day > 7:
        world.sweep(7)
    fail_once(forge, call, Unavailable("502"))
    assert world.sweep(day).rows[0].error
    world.sweep()
    assert forge.writes[0] == (call, issue) and len(forge.bot_said(issue)) == said


def test_a_sweep_that_was_cut_short_goes_on_where_it_stopped(make_world):
    world, forge = make_world()
    issues = [forge.open(labels=WAITING) for _ in range(4)]
    fail_once(forge, "history", RateLimited("429", retry_after=30), issues[2])
    with pytest.raises(Unavailable):
        world.sweep(3)
    assert len(world.sweep().rows) == 4
    assert [subject for name, subject in forge.calls if name == "history"] == issues[2:]


def test_a_forge_that_is_down_ends_the_sweep_early(make_world):
    world, forge = make_world()
    issues = [forge.open(labels=WAITING) for _ in range(20)]
    asked = []

    def down(name, subject):
        if subject:
            asked.append(subject)
            raise Unavailable("no answer")

    forge.before_call = down
    with pytest.raises(Unavailable):
        world.sweep(7)
    assert asked == issues[:5]


def test_a_sweep_takes_at_most_max_actions(make_world):
    world, forge = make_world("max-actions: 2")
    for _ in range(3):
        forge.open(labels=WAITING)
    assert "2 acted on, 1 left for the next sweep." in sweep_table(world.sweep(7).rows, forge.now, dry_run=False)
    assert moves(world.sweep()) == ["remind"]


def test_stale_paging_skips_items(make_world):
    world, forge = make_world()
    issues = [forge.open(labels=WAITING) for _ in range(60)]
    world.sweep(7)
    issues += [forge.open(labels=WAITING) for _ in range(190)]
    report = world.sweep(22, hours=0)
    assert Counter(row.subject for row in report.rows) == Counter(issues)
    assert Counter(moves(report)) == {"close": 60, "remind": 190}


def test_stale_waiting_on_maintainers(make_world):
    world, forge = make_world()
    issue = forge.open()
    assert moves(world.sweep(13)) == []
    assert moves(world.sweep(90)) == ["nudge"]
    world.lose_data()
    assert moves(world.sweep(900)) == []
    (nudge,) = forge.bot_said(issue)
    assert nudge.startswith("@lead ") and forge.items[issue].state == "open"


def test_stale_counts_own_activity(make_world):
    world, forge = make_world("nudge-days: 60, remind-days: 60")
    issues = [forge.open(labels=WAITING), forge.open()]
    world.day(90)
    for issue in issues:
        forge.label(issue, BOT, "kind/bug")
        forge.say(issue, BOT, "Labelled.")
    assert moves(world.sweep(100)) == ["remind", "nudge"]
    assert "100 days" in forge.bot_said(issues[1])[-1]


def test_whose_turn_it_is_and_who_is_nudged(make_world):
    world, forge = make_world("label-owners: {comp/data: cy}", files={"norm/rms_norm/op_host/a.cpp": ""})
    answered, asked_again, triaged, labelled = (forge.open() for _ in range(4))
    routed, own = forge.open(title="RmsNorm is slow"), forge.open("lead")
    forge.label(labelled, "owl", "comp/data")
    forge.say(labelled, "lark", "+1")
    forge.say(triaged, "owl", "/assign")
    forge.change(triaged, assignees=("owl",))
    for issue in (answered, asked_again):
        forge.say(issue, "owl", "That is by design.")
    world.day(10)
    forge.say(asked_again, "finch", "Why?")

    def nudged():
        return {issue: said.partition(" This")[0] for issue in forge.items for said in forge.bot_said(issue)}

    world.sweep(15)
    assert nudged() == {triaged: "@owl", labelled: "@cy", routed: "@wren @lead"}
    world.sweep(25)
    assert nudged()[asked_again] == "@lead" and not {answered, own} & set(nudged())


def test_calls_do_not_grow_with_the_backlog_and_every_issue_is_reached_in_time(tmp_path):
    calls = {}
    for size in (200, 2000):
        world = IssueWorld(tmp_path / str(size), {".opbot.yaml": "maintainers: lead\nissues: {sweep: true}"})
        forge = world.forge
        oldest = forge.open()
        for number in range(size - 1):
            forge.say(forge.open(labels=WAITING if number < 5 else ()), "lead", "Noted.")
        world.sweep(15, hours=2)
        calls[size] = len(forge.calls)
        if size == 200:
            for _ in range(4):
                world.sweep()
            assert len(forge.bot_said(oldest)) == 1
    assert calls[200] == calls[2000]


def test_nudges_come_a_few_at_a_time(make_world):
    world, forge = make_world("max-nudges: 2")
    for _ in range(3):
        forge.open()
    assert [len(moves(world.sweep(day))) for day in (15, 16, 17)] == [2, 1, 0]


def test_a_pull_request_that_waits_on_reviewers_gets_one_nudge(make_world):
    world, forge = make_world()
    asked = {"requested_reviewers": ("owl", "wren")}
    unknown, known, blocked = (forge.open_pull(**asked) for _ in range(3))
    for fields in ({"draft": True}, {"title": "[WIP] x"}, {"labels": frozenset({"ci-pipeline-failed"})}):
        forge.open_pull(**asked, **fields)
    forge.say(unknown, "owl", "Please add a test.")
    for subject in (known, blocked):
        state = PullState(subject, "open", "", "finch", "", "a" * 40, "main", DAY_0, DAY_0, waiting_on=("cy",))
        world.context.store.save_pull(replace(state, only_votes_missing=subject == known))
    world.context.store.add_sighting(unknown, Sighting(DAY_0, "a" * 40, "main"))
    assert moves(world.sweep(6)) == []
    assert moves(world.sweep(8)) == ["nudge", "nudge"]
    assert moves(world.sweep(80)) == []
    said = {subject: text.partition(" This")[0] for subject in forge.items for text in forge.bot_said(subject)}
    assert said == {unknown: "@wren", known: "@cy"}
