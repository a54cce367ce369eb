from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.forge_data import Comment
from bot.policy.commands import may_hold_command, parse_commands
from bot.policy.markers import mark, marked, unmark

seeded = settings(derandomize=True, max_examples=150, deadline=None)
commands = st.lists(st.sampled_from(["/lgtm", "/approve", "/close", "/kind bug", "/hold"]), min_size=1, max_size=4)
prose = st.text("abc 。，#*_-\n", max_size=30)


def read(body):
    return [f"{command.name} {command.arguments}".strip() for command in parse_commands(body) if not command.fault]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("/lgtm\r\n/approve  \r\n", ["lgtm", "approve"]),
        ("\ufeff/LGTM\u3000cancel", ["lgtm cancel"]),
        ("Fine:\n- one thing\n/lgtm", ["lgtm"]),
        ("/lgtm\n---\nSent from my phone", ["lgtm"]),
        ("/lgtm <!-- cancel -->", ["lgtm"]),
        ("/label add a_b_c __d__", ["label add a_b_c __d__"]),
        ("/dismiss 0123abcd `x` is checked", ["dismiss 0123abcd `x` is checked"]),
        ("//comp/data", ["// comp/data"]),
        (" Compile \n", ["compile"]),
        ("retry", ["retest"]),
        ("/hold，等一下", ["hold 等一下"]),
        ("/hold.", ["hold"]),
        ("/merge.cpp is wrong", []),
        ('<img src="https://x.example/a.png" />\n/hold', ["hold"]),
        ("<details>log</details>\n/lgtm cancel", ["lgtm cancel"]),
        ('<div title=">\n/lgtm\n">', []),
        ("<details>\n```\n/lgtm\n```", []),
        ("<div>\n> quoted\n/lgtm", []),
        ("compile fails for me", []),
        ("Please\ncompile", []),
        ("    compile", []),
        ("I would say /lgtm", []),
        ("- /lgtm", []),
        ("# /lgtm", []),
        ("\\/lgtm", []),
        ("&#47;lgtm", []),
        ("    /lgtm", []),
        ("> quoted\n/lgtm", []),
        ("`a\n/lgtm\nb`", []),
        ("a <!--\n/lgtm\n--> b", []),
        ("![\n/lgtm\n](x.png)", []),
        ('[x]: /url "\n/lgtm\n"', []),
        ("<div>\n<!--\n\n/lgtm\n\n-->", []),
        ("// TODO: fix", []),
    ],
)
def test_what_is_a_command(body, expected):
    assert read(body) == expected


@seeded
@given(
    commands,
    prose,
    st.sampled_from(["```\n{}\n```", "~~~c\n{}", "<!--\n\n{}\n\n-->", "<blockquote>\n\n{}", "<pre>\n\n{}"]),
)
def test_nothing_fires_from_code_quotes_or_comments(lines, before, wrapper):
    assert read(f"{before}\n\n.\n\n" + wrapper.format("\n".join(lines))) == []
    assert read("\n".join(f"> {line}" for line in lines)) == []


@seeded
@given(commands, prose, prose)
def test_commands_on_their_own_lines_fire_in_order(lines, before, after):
    body = "\n\n".join([before, "\n".join(lines), after])
    assert read(body) == [line[1:] for line in lines]
    assert may_hold_command(body)


@seeded
@given(st.text("a-> %:,\n/é", min_size=1), prose)
def test_any_key_survives_its_marker(key, body):
    comment = Comment("1", "OpBot", mark("notice", key, body), datetime.now(UTC))
    assert marked([comment], "opbot", "notice") == {key: [comment]}
    assert unmark(comment.body) == body
    assert not marked([comment], "someone", "notice")
