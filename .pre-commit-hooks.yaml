# Each hook compares with the default branch, unless its `args` give --changed-since REF.
- id: covergen-gaps
  name: covergen, changed lines are covered
  description: Fails when no test runs a line that this branch changed.
  entry: covergen-hook gaps --fail-under 100
  language: python
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: covergen-gate
  name: covergen, new tests catch bugs
  description: Fails when a case that this branch adds is flaky, pollutes or catches no planted bug.
  entry: covergen-hook gate --gain optional
  language: python
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: covergen-check
  name: covergen, no test is broken or weakened
  description: Fails when this branch breaks a test, adds a bad one, or weakens an old one.
  entry: covergen-hook check
  language: python
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
