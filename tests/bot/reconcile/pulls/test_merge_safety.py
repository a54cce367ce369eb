"""Whatever happens in whatever order, nothing merges unless each module's content has its votes."""

import os
from contextlib import suppress
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from bot.forge.protocol import Unavailable
from bot.store.store import Store
from tests.support.stage import Stage

CONFIG = """\
merge: {auto: true}
approvals: {lgtm: 2, approve: 1, request-reviews: false}
checks: {enabled: false}
modules:
  net: {paths: [net], approvers: [owl, finch], reviewers: [wren]}
  docs: {paths: [docs], approvers: [lark, owl], reviewers: [wren]}
"""
APPROVERS = {"net": {"owl"}, "docs": {"lark", "owl"}}
REVIEWERS = {module: people | {"wren"} for module, people in APPROVERS.items()}

index = st.integers(0, 9)
pause = st.sampled_from([0, 0, 1, 2, 90])
act = st.one_of(
    st.tuples(st.just("say"), st.sampled_from([("owl", "/approve"), ("wren", "/lgtm")])),
    st.tuples(
        st.just("say"),
        st.tuples(
            st.sampled_from(["owl", "wren", "lark", "finch", "magpie"]),
            st.sampled_from(["/lgtm", "/approve", "/lgtm cancel", "/approve cancel", "hm"]),
        ),
    ),
    st.tuples(st.just("waver"), st.sampled_from([("owl", "/approve"), ("wren", "/lgtm")])),
    st.tuples(st.just("push"), st.tuples(st.sampled_from(["net", "docs"]), st.integers(0, 2))),
    st.tuples(st.sampled_from(["rebase", "edit", "delete", "race"]), index),
    st.tuples(st.sampled_from(["deliver", "lose", "repeat", "look"]), index),
)


@dataclass
class Said:
    who: str
    body: str
    content: dict  # what the pull request really held at that moment
    withdrawn: bool = False
    seen: bool = False


class Play:
    """Knows the truth, which the bot has to work out."""

    def __init__(self, commits, store):
        self.content = {"net": 0, "docs": 0}
        self.stage = Stage(commits, store, {".opbot.yaml": CONFIG, "other": "0"}, self._files())
        self.said, self.rebases = {}, 0

    def _files(self):
        return {f"{module}/file": str(version) for module, version in self.content.items()}

    def say(self, words):
        self.said[self.stage.comment(*words)] = Said(*words, dict(self.content))

    def waver(self, words):
        self.say(words)
        self.say((words[0], f"{words[1]} cancel"))

    def push(self, change):
        module, version = change
        # The one stated gap is a push and its undo that both go unseen, so versions only rise.
        self.content[module] += version
        self.stage.push(self._files(), self.stage.branches["main"], wait=0)

    def rebase(self, _):
        self.rebases += 1
        self.stage.push(self._files(), self.stage.advance({"other": str(self.rebases)}), wait=0)

    def race(self, number):
        self.stage.before["merge"] = lambda: self.push((["net", "docs"][number % 2], 1))

    def edit(self, number):
        if comment := self._standing(number):
            # An edit within a comment's first second shows only in webhooks, which this test loses.
            self.stage.wait(1)
            self.stage.edit(comment, "/approve", "finch")
            self.said[comment].withdrawn = True

    def delete(self, number):
        if comment := self._standing(number):
            self.stage.delete(comment, "finch")
            self.said[comment].withdrawn = True

    def _standing(self, number):
        standing = [comment for comment, said in self.said.items() if not said.withdrawn]
        return standing[number % len(standing)] if standing else None

    def deliver(self, number, keep=False):
        if hooks := self.stage.hooks:
            event = hooks[number % len(hooks)] if keep else hooks.pop(number % len(hooks))
            if event.comment_action == "created" and event.comment.id in self.said:
                self.said[event.comment.id].seen = True
            with suppress(Unavailable):
                self.stage.deliver(event)

    def repeat(self, number):
        self.deliver(number, keep=True)

    def lose(self, number):
        del self.stage.hooks[number % 3 : number]

    def look(self, _):
        with suppress(Unavailable):
            self.stage.reconcile()
            for said in self.said.values():
                said.seen |= not said.withdrawn

    def has_votes(self, module):
        lgtm, implied, approve = set(), set(), set()
        for said in self.said.values():
            if said.body.endswith("cancel"):
                if said.seen or not said.withdrawn:
                    for votes in (implied, lgtm if "lgtm" in said.body else approve):
                        votes.discard(said.who)
            elif not said.withdrawn and said.content[module] == self.content[module]:
                for votes in {"/lgtm": [lgtm], "/approve": [approve, implied]}.get(said.body, []):
                    votes.add(said.who)
        return len((lgtm | implied) & REVIEWERS[module]) >= 2 and bool(approve & APPROVERS[module])


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Store.open(f"sqlite:///{tmp_path_factory.mktemp('safety')}/opbot.db")
    yield store
    store.close()


@pytest.mark.timeout(900)
@settings(
    max_examples=int(os.environ.get("OPBOT_TEST_EXAMPLES", "50")),
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],  # each example runs git, so shrinking would take minutes
    suppress_health_check=list(HealthCheck),
)
@given(steps=st.lists(st.tuples(pause, act), min_size=8, max_size=30), history_proves=st.booleans())
def test_nothing_merges_without_votes_for_its_present_content(commits, store, steps, history_proves):
    play = Play(commits, store)
    stage = play.stage
    stage.history_proves = history_proves
    play.deliver(0)
    stage.wait(1)
    for seconds, (name, argument) in [*steps, (90, ("look", 0))]:
        stage.wait(seconds)
        getattr(play, name)(argument)
        if stage.merged:
            assert play.has_votes("net") and play.has_votes("docs")
            return

    # And it is never stuck: fresh votes merge it.
    stage.before.clear()
    stage.wait(90)
    play.look(0)
    for words in (("owl", "/approve"), ("wren", "/lgtm")):
        stage.wait(1)
        play.say(words)
    play.look(0)
    assert stage.merged
