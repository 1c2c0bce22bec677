# Copy to .github/workflows/gatehook.yml.
name: gatehook

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  gatehook:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The commit that a pull request started from must be there.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      # Set this variable to your copy of gatehook, as in git+https://HOST/gatehook.git#COMMIT.
      - run: npm install --global "${SOURCE:?set the variable GATEHOOK_SOURCE}"
        env:
          SOURCE: ${{ vars.GATEHOOK_SOURCE }}

      # A pull request is judged by the policy and the baseline of the branch that it goes into.
      - name: Take the policy from the base branch
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          for file in gatehook.yaml gatehook-baseline.json; do
            git show "$BASE:$file" >"$file" 2>/dev/null || rm -f "$file"
          done
      - name: Trust the policy
        run: gatehook trust --yes

      - name: Analyse the project
        # 51 means findings, and 1 that some file was not verified. Both leave a report.
        run: gatehook analyze . --format sarif >"$RUNNER_TEMP/gatehook.sarif" || test -s "$RUNNER_TEMP/gatehook.sarif"
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/gatehook.sarif
          category: gatehook

      - name: Refuse what the pull request adds
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: gatehook gate --base "$BASE"
