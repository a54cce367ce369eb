"""What a real forge makes of escaped text, after its own search for mentions, references and links."""

import re

import requests

from bot.render import escape

LURES = (
    "@owl", "(@owl)", "#1", "!1", "closes #1", "{repo}#1", "https://evil.test", "owl@evil.test",
    "[x](//evil.test)", "[[https://evil.test|x]]", "<https://evil.test>", "$a$ and $b$", "a :b: c", "<img src=x>",
)  # fmt: skip


def test_gitea_finds_nothing_live_in_escaped_text(site):
    repo = site.create_repo({"README.md": "Gears"}, outsiders=["owl"])
    repo.open_issue("owl")
    lures = [lure.format(repo=repo.full_name) for lure in LURES]

    def live_paragraphs(lines):
        body = {"Text": "\n\n".join(lines), "Mode": "comment", "Context": f"/{repo.full_name}"}
        headers = {"Authorization": f"token {site.admin_token}"}
        reply = requests.post(f"{site.url}/api/v1/markup", json=body, headers=headers)
        reply.raise_for_status()
        return [line for line in reply.text.splitlines() if re.search(r"<a |<img|class=\"(emoji|language-math)", line)]

    assert len(live_paragraphs(lures)) == len(lures)
    for make_inert in (escape.text, escape.code, escape.prose):
        assert live_paragraphs(map(make_inert, lures)) == []
