# Each night, sweeps every package in three shards and opens draft pull requests.
#
# It spends tokens, so it is off until you set the repository variable COVERGEN_NIGHTLY to `true`
# and the secret ANTHROPIC_API_KEY. Also allow Actions to create pull requests, in the settings.
#
# The shards hold the key and cannot write. The merge can write and has no key.
name: covergen nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: covergen-nightly

env:
  # Name the repository that you install from, and pin a commit: all the jobs need one version.
  COVERGEN: git+https://github.com/OWNER/covergen@main

jobs:
  shard:
    if: vars.COVERGEN_NIGHTLY == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 330
    permissions:
      contents: read
      pull-requests: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Files that change often rank higher.
          persist-credentials: false

      # Install the project's dependencies here, as your test job does.

      - name: Install covergen and its sandbox
        run: |
          pipx install "$COVERGEN"
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - name: Recall the targets that failed on earlier nights
        uses: actions/cache/restore@v5
        with:
          path: .covergen/given-up
          key: covergen-given-up-${{ github.run_id }}
          restore-keys: covergen-given-up-

      - name: Sweep one share
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ github.token }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          # With --shard, --pr only skips what has a draft. Exit 2 means that no test was accepted.
          covergen sweep --all --pr --shard "$SHARD/$SHARDS" --generator api \
            --sandbox bubblewrap --max-tokens 500000 \
            --report "$RUNNER_TEMP/shard-$SHARD.json" || [ $? = 2 ]

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: covergen-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-*.json
          overwrite: true

  merge:
    needs: shard
    # What a failed shard did accept is still worth a draft.
    if: ${{ !cancelled() && needs.shard.result != 'skipped' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      # Install the project's dependencies here too: the tests are verified together.

      - name: Install covergen and its sandbox
        run: |
          pipx install "$COVERGEN"
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - uses: actions/download-artifact@v7
        with:
          pattern: covergen-shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards

      - uses: actions/cache/restore@v5
        with:
          path: .covergen/given-up
          key: covergen-given-up-${{ github.run_id }}
          restore-keys: covergen-given-up-

      - name: Verify together, and open the drafts
        env:
          # A draft opened with this token starts no workflow. Use an app's token if you want CI.
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          covergen merge "$RUNNER_TEMP"/shards/*.json --pr --sandbox bubblewrap \
            >>"$GITHUB_STEP_SUMMARY" || [ $? = 2 ]

      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v5
        with:
          path: .covergen/given-up
          key: covergen-given-up-${{ github.run_id }}-${{ github.run_attempt }}
