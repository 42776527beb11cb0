# Fails a pull request on changed lines that no test runs, and on new tests that catch nothing.
# It needs no model and no secret, so it works for forks too.
name: covergen
on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      # Install the project's dependencies here, as your test job does.

      - id: covergen
        uses: OWNER/covergen@main # Name the repository that you install from, and pin a commit.
        with:
          fail-under: 100

      - if: ${{ !cancelled() && steps.covergen.outputs.reports }}
        uses: actions/upload-artifact@v6
        with:
          name: covergen-reports
          path: ${{ steps.covergen.outputs.reports }}
