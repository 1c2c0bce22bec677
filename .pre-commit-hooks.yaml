- id: gatehook
  name: gatehook
  description: Refuses a commit that adds a secret or a grave finding. Needs gatehook on the PATH.
  entry: gatehook gate
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
