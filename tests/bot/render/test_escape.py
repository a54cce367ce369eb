import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.domain.messages import Notice
from bot.domain.settings import Settings
from bot.render import escape
from bot.render.inline import render_inline
from bot.render.notices import render_notice
from bot.render.summary import render_summary
from checks.findings import Related
from tests.support.markdown import mentions, read
from tests.support.summaries import FORGE, LINKS, finding, full_summary

PIECES = [
    *"`*_~[]()<>|\\&#!@$:/-+=. \n\r\t\"'a1é好",
    *("```", "\n\n", "    ", "\u2028", "\x00", "\udcff", "\u202e", "&#64;owl", "&lt;", "1. ", "# ", "---", "==="),
    *("@owl", "@acme/team", "#12", "!12", "acme/ops#12", "closes #12", "GH-12", "#I4ABCD", "owl@evil.test"),
    *("\n/lgtm\n", "/approve", "<!-- opbot:summary -->", "<!--", "-->", "</details>", "</code>", "<img src=x>"),
    *("PR Approval Progress", "## Module Approval Details", "CLA Signature Pass", "(2/2)", "2/2", "| a | b |"),
    *("https://evil.test", "www.evil.test", "[a](//evil.test)", "![a](b)", "[[a]]", "[a]: b", "<a:b>", ":+1:"),
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=7).map("".join)


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def assert_inert(markdown):
    page = read(markdown)
    assert not re.search(r"@\w|[#!]\d|#I4|GH-\d|://|www\.|\[\[|:\+1:", page.live)
    assert not re.search(r"(?<![A-Za-z0-9])@\w|^\s*/[a-z]", re.sub(r"\]\(\S+\)", "", markdown), re.MULTILINE)
    assert all(address.startswith(f"{FORGE}/") for address in page.links)
    markdown.encode()


def shape(markdown):
    page = read(markdown)
    landmarks = r"PR Approval Progress|Module Approval Details|CLA Signature \w+|\(\d+/\d+\)|<!--"
    return (
        [tag for tag in page.tags if tag != "code"],
        page.comments,
        [len(row) for row in page.rows],
        re.findall(landmarks, markdown),
    )


@pytest.mark.parametrize("make_inert", [escape.text, escape.code, escape.prose])
@quick(250)
@given(hostile)
def test_text_stays_text_in_a_paragraph_and_in_a_table(make_inert, value):
    inert = make_inert(value)
    assert_inert(inert)
    assert set(read(inert).tags) <= {"p", "code"}
    assert not re.search(r"\(\d+/\d+\)|PR Approval Progress|<!--", f"({inert})")
    assert [len(row) for row in read(f"|a|b|\n|-|-|\n| {inert} | end |").rows] == [2, 2]
    assert read(f"|a|b|\n|-|-|\n| {inert} | end |").rows[1][1] == "end"


@pytest.mark.parametrize(
    ("make_inert", "frame"), [(escape.text, "{}"), (escape.code, "{}"), (escape.html, "<div>{}</div>")]
)
@quick(150)
@given(hostile)
def test_the_reader_sees_what_was_written(make_inert, frame, value):
    seen = read(frame.format(make_inert(value))).text.replace(escape.GAP, "").strip()
    assert seen == escape.one_line(value).replace(escape.GAP, "").strip()


@pytest.mark.parametrize("language", ["en", "zh"])
@quick(30)
@given(hostile)
@example("".join(PIECES[30:]))
def test_no_field_of_the_summary_changes_its_shape(language, value):
    body = render_summary(full_summary(language, f"{value}x"), 10**6)
    assert_inert(body)
    assert shape(body) == shape(render_summary(full_summary(language), 10**6))


@quick(60)
@given(hostile)
def test_an_inline_comment_keeps_source_text_inside_its_block(value):
    fault = finding(message=f"{value}x", suggestion=value, related=(Related("a.md", 1, value),))
    body = render_inline(fault, "en", LINKS, suggestions=True)
    assert_inert(body)
    tags = [tag for tag in read(body).tags if tag not in ("code", "pre")]
    assert tags == ["p", "strong", "p", "ul", "li", "a", "p", "sub"]
    assert "opbot:" not in body


@pytest.mark.parametrize("code", ["unknown-command", "unknown-label", "ci-not-started", "ci-failed", "vote-lapsed"])
@quick(25)
@given(hostile)
def test_a_notice_mentions_its_people_alone(code, value):
    values = dict.fromkeys(("command", "label", "reason", "head", "push", "kind"), value) | {"url": f"x{value}"}
    body = render_notice(Notice("key", code, ("finch",), (value,), values), Settings())
    assert mentions(body) == ["finch"]
    assert_inert(body.removeprefix("@finch"))
    assert set(read(body).tags) <= {"p", "code"}


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "//evil.test", "data:text/html,x", "https://ci.test@evil.test/", "http://[", ""]
)
def test_only_a_plain_web_address_becomes_a_link(address):
    assert escape.link("log", address) == "log"


def test_an_address_keeps_its_query_and_cannot_leave_its_link():
    page = read(escape.link("log", 'https://ci.test/a b)"<x>?run=1&copy=2#L3'))
    assert page.links == ["https://ci.test/a%20b%29%22%3Cx%3E?run=1&copy=2#L3"]
    assert page.text.strip() == "log"


@pytest.mark.parametrize("value", ["math/add_n/op_host/add_n.cpp", "OP_LOGE_FOR_INVALID_DTYPE", ".opbot.yaml:3: bad"])
def test_ordinary_text_can_still_be_searched_for(value):
    assert escape.text(value) == value
    assert escape.code(value) == f"`{value}`"


def test_a_login_that_is_none_is_not_mentioned():
    assert mentions(escape.mentions(["owl", "x @all"])) == ["owl"]
