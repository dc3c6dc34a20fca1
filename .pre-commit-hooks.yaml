- id: sluice
  name: Sluice
  description: Stops a commit for a blocker, such as a secret. Builds its own Sluice.
  entry: sluice gate --hook
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: sluice-system
  name: Sluice
  description: The same, with the Sluice that is on the PATH.
  entry: sluice gate --hook
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
