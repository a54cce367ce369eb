"""The manual's links lead somewhere, and its first page works as it is written."""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.support.repos import LocalRepo, opbot

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


@functools.cache
def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    addresses = {unquote(one.attrs.get("href") or one.attrs.get("src") or "") for one in inline}
    for address in sorted(one for one in addresses if one and "://" not in one):
        path, _, anchor = address.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), address
        assert not anchor or anchor in anchors(target), address


@pytest.mark.parametrize("name", ["first-review.md", "first-review.zh.md"])
def test_the_first_review_works_as_it_is_written(name, tmp_path):
    blocks = [token for token in tokens(ROOT / "docs" / "start" / name) if token.type == "fence"]
    install, *steps = (block.content for block in blocks if block.info == "sh")
    assert install.splitlines() == ["make sample", ". .venv/bin/activate"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    script = "".join(["python -m scripts.sample\n", *steps, "git diff --stat\n"])
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(block.content in done.stdout for block in blocks if block.info == "text")
    assert "1 file changed" in done.stdout and (tmp_path / "build" / "report.html").stat().st_size
    if name.endswith(".zh.md"):
        assert "[master → 工作区]" in done.stdout and "已在 1 个文件中替换 1 处。" in done.stderr


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "README.zh.md",
        "docs/start/first-bot.md",
        "docs/start/first-bot.zh.md",
        "docs/admins/configuration.md",
    ],
)
def test_the_first_settings_of_a_page_let_any_file_get_its_votes(name, tmp_path):
    settings = next(token.content for token in tokens(ROOT / name) if token.info == "yaml")
    repo = LocalRepo(tmp_path / "repo")
    repo.commit({".opbot.yaml": settings, "math/scale/README.md": "# Scale\n", "build.sh": "true\n"})
    ran = opbot("owners", "check", "--repo", repo.path, "--repo-name", "acme/ops")
    assert ran.status == 0, ran.out + ran.err
