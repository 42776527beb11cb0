# When too few of a pull request's changed lines are covered, generates tests for them and attaches
# those that pass the gate as a patch.
#
# It spends tokens, so it is off until you set the repository variable COVERGEN_FILL to `true` and
# the secret ANTHROPIC_API_KEY.
#
# It is safe with forks: it skips them, it runs on `pull_request`, which gives them no secret, and
# its token cannot write. Keep that trigger. One that holds secrets would run a stranger's code.
name: covergen fill gaps
on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: covergen-fill-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  fill:
    if: >-
      vars.COVERGEN_FILL == 'true'
      && github.event.pull_request.head.repo.full_name == github.repository
      && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      # Install the project's dependencies here, as your test job does.

      - id: covergen
        uses: OWNER/covergen@main # Name the repository that you install from, and pin a commit.
        continue-on-error: true
        with:
          fail-under: 90
          gate: false

      - name: Stop if coverage could not be measured
        if: steps.covergen.outputs.gaps != 'passed' && steps.covergen.outputs.gaps != 'failed'
        run: exit 1

      - id: sweep
        name: Generate tests for the changed lines
        if: steps.covergen.outputs.gaps == 'failed'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: ${{ steps.covergen.outputs.base }}
        run: |
          out=$RUNNER_TEMP/covergen-tests
          mkdir -p "$out"
          git add --all # What the earlier steps made stays out of the patch.
          code=0
          covergen sweep --all --changed-since "$BASE" --generator api \
            --max-tokens 500000 --max-minutes 40 \
            --html "$out/report.html" >>"$GITHUB_STEP_SUMMARY" || code=$?
          git add --intent-to-add .
          git diff >"$out/tests.patch"
          [ "$code" = 0 ] || [ "$code" = 2 ] # 2: no test was accepted.

      - if: steps.sweep.outcome == 'success'
        uses: actions/upload-artifact@v6
        with:
          name: covergen-tests
          path: ${{ runner.temp }}/covergen-tests
