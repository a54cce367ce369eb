maintainers: [lead]
approvals: {lgtm: 2, approve: 1}
modules:
  math:
    paths: [math]
    approvers: [math-owner]
    reviewers: [reviewer1, reviewer2]
  norm:
    paths: [norm]
    approvers: [norm-owner]
    reviewers: [reviewer1, reviewer2]
