- id: opbot
  name: opbot review
  description: Review the staged change of an operator repository.
  entry: opbot review --staged
  args: [--fail-on, P2]
  language: python
  pass_filenames: false
  # Removing a file can break a link, and pre-commit counts no removed file as a reason to run.
  always_run: true
  # Findings below --fail-on are advice; without this, pre-commit would hide them.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
