# CANN's organisation-wide policy, for `opbot serve --config`. With it, opbot takes over all of
# CANN-robot's work and merges. A repository's .infra/robot.yaml and .opbot.yaml override it.

owners:
  sig-info: cann/community
  # Whether CANN-robot lets other owners approve on a release branch is not documented.
  # Its own committers may under either reading, so ask for them.
  branch-committers: replace

approvals: {lgtm: 2, approve: 1}

merge:
  auto: true
  method: squash
  # opbot manages these four, so its verdict meets them, and adding one by hand does not.
  require-labels: [lgtm, approved, ci-pipeline-passed, cann-cla/yes]

ci:
  # The pipelines start themselves on `compile` and report by labels, under this account.
  labels-from: [cann-robot]

cla:
  emails: committer
  url: https://clasign.osinfra.cn/api/v1/individual-signing/68cbd4a3dbabc050b436cdd4
  sign-url: https://clasign.osinfra.cn/sign/68cbd4a3dbabc050b436cdd4

issues:
  both-languages: true
  sweep: true
  remind-days: 7
  close-days: 14
  stale-days: 7
  stale-close-days: 14
