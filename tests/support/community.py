"""A small community repository in CANN's shape."""

SIG_PATH = "ACME/sigs/widgets/sig-info.yaml"
SIG = """\
name: widgets
meeting_url: https://example.com/meet
committers: [{gitcode_id: ada-x}]
repositories:
- repo: [ACME/gears, acme/cogs]
  committers:
  - gitcode_id: bo-x
  - gitcode_id: BO-X
  entry_configs:
  - path: [norm, foreach]
    committers: [{gitcode_id: cy-x}]
  - path:
    - "*/*/README.md"
    committers: [{gitcode_id: doc-x}]
  branch_configs:
  - branch: [9.10]
    committers: [{gitcode_id: di-x}]
    branch_keeper: [{gitcode_id: ed-x}]
    entry_configs: [{path: [norm], committers: [{gitcode_id: fay-x}]}]
"""
OTHER_PATH = "ACME/sigs/tools/sig-info.yaml"
SHARED_PATH = "ACME/sigs/shared_config.yaml"
ORG_PATH = "ACME/org-info.yaml"
FILES = {
    SIG_PATH: SIG,
    OTHER_PATH: """\
name: tools
committers: [{gitcode_id: CY-X, name: Cy}]
repositories:
- repo: [acme/gears-cli]
  committers: [{gitcode_id: gil-x, name: Gil}]
""",
    "ACME/sigs/empty/sig-info.yaml": "name: empty\nrepositories:\n",
    SHARED_PATH: """\
entry_configs: [{path: [.ci], committers: [{gitcode_id: infra-x}]}]
branch_configs: [{branch: [9.0.0], committers: [{gitcode_id: release-x}]}]
""",
    ORG_PATH: """\
sigs:
- {sig_name: tools, maintainers: [{gitcode_id: hal-x}]}
- {sig_name: widgets, maintainers: [{gitcode_id: max-x, name: Max}]}
""",
    "ACME/PMC/pmc.yaml": """\
name: ACME
pmc_members: [{gitcode_id: pam-x}]
repositories: [{repo: [acme/community], committers: [{gitcode_id: quin-x}]}]
""",
}
