"""A branch's policy, read through the mirrors from a real Gitea."""

import uuid

import pytest

from bot.reconcile.context import Context
from bot.reconcile.repo_policy import default_policy, load_policy
from bot.store.mirror import Mirrors
from tests.support.community import FILES, OTHER_PATH, SIG, SIG_PATH

CONFIG = "language: zh\nmodules: {net: {paths: [net], approvers: [owl]}}\n"


@pytest.fixture
def context(site, tmp_path):
    return Context(site.forge(), None, Mirrors(tmp_path), None, {"merge": {"method": "rebase"}})


def policy_of(context, repo, branch="main"):
    tip = context.mirrors.fetch_branch(repo.full_name, context.forge.remote(repo.full_name), branch)
    return load_policy(context, repo.full_name, branch, tip)


def test_the_version_follows_the_meaning_and_a_broken_file_is_a_problem(site, context):
    repo = site.create_repo({".opbot.yaml": CONFIG})
    first = policy_of(context, repo)
    assert (first.settings.language, first.settings.merge.method, first.problems) == ("zh", "rebase", ())
    assert default_policy(context, repo.full_name) is first

    repo.push("main", {".opbot.yaml": "# ours\n" + CONFIG, "net/a.py": ""})
    assert policy_of(context, repo).version == first.version
    repo.push("main", {".opbot.yaml": CONFIG.replace("owl", "finch")})
    assert policy_of(context, repo).version != first.version

    repo.push("main", {".opbot.yaml": CONFIG + "marge: {}\n"})
    broken = policy_of(context, repo)
    assert broken.problems == (".opbot.yaml:3: unknown key 'marge'; did you mean 'merge'?",)
    assert (broken.ownership, broken.settings.language, broken.settings.merge.method) == (None, "en", "rebase")

    repo.push("main", {".opbot.yaml": "owners: codeowners"})
    assert "there is none of" in policy_of(context, repo).problems[0]
    repo.push("main", {"docs/CODEOWNERS": "/net/ @wren"})
    assert policy_of(context, repo).ownership.claim_for("net/a.py").approvers == ("wren",)


def test_owners_from_a_community_repository(site, context):
    name = f"community-{uuid.uuid4().hex[:8]}"
    repo = site.create_repo({".opbot.yaml": f"owners: {{sig-info: acme/{name}}}"})
    missing = policy_of(context, repo)
    assert missing.ownership is None and f"cannot read the owners from acme/{name}" in missing.problems[0]

    sig = SIG.replace("ACME/gears", repo.full_name)
    community = site.create_repo(FILES | {SIG_PATH: sig}, name=name)
    first = policy_of(context, repo)
    assert first.ownership.claim_for("norm/a.cpp").approvers == ("cy-x",)

    def after(files):
        community.push("main", files)
        policy_of(context, community)  # as a push event has the service fetch it
        return policy_of(context, repo)

    assert after({"ACME/sigs/empty/sig-info.yaml": "[", OTHER_PATH: FILES[OTHER_PATH] + "#"}).version == first.version
    assert after({SIG_PATH: sig.replace("cy-x", "zed-x")}).version != first.version
    broken = after({SIG_PATH: sig + "["})
    assert broken.ownership is None and SIG_PATH in broken.problems[0]
