from bisect import bisect_left

from scripts.simulation.__main__ import percentile
from scripts.simulation.community import Community


def test_votes_are_answered_in_time_while_catch_up_and_sweeps_keep_to_their_share(tmp_path):
    minutes = 30
    outcome = Community(tmp_path, repos=20, pulls=100, seed=1).run(events_a_minute=3, minutes=minutes)
    lanes = outcome.calls_by_lane
    assert len(outcome.answers) > 15
    assert percentile(outcome.answers, 0.95) <= 30
    assert max(index - bisect_left(outcome.calls, at - 60) + 1 for index, at in enumerate(outcome.calls)) <= 50
    assert min(lanes["upkeep"], lanes["background"], lanes["sweeps"]) > 0
    assert lanes["upkeep"] + lanes["background"] + lanes["sweeps"] <= 0.3 * 50 * minutes
