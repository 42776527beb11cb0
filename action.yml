name: covergen
description: Fails on changed lines that no test runs, and on new tests that catch no planted bug.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: >-
      The git ref to compare with. Default: a pull request's base, the commit before a push, or
      else the default branch.
    default: ""
  fail-under:
    description: The percentage of changed lines that tests must run.
    default: "100"
  coverage:
    description: >-
      Coverage files from an earlier step, one a line; globs work. Default: run the suites of the
      packages that changed.
    default: ""
  gate:
    description: Whether to judge the cases that the branch adds or changes.
    default: "true"
  check:
    description: >-
      Whether to run `covergen check` in place of `gaps` and `gate`. It also runs new tests on the
      old code, and finds tests that were weakened. `fail-under` and `coverage` then do not apply.
    default: "false"
  fail-on:
    description: With `check`, further kinds of finding that fail the job, split at spaces.
    default: ""
  bubblewrap:
    description: >-
      Whether to install bubblewrap on GitHub's own Linux runners, and allow it user namespaces.
      Tests then have no network, unless the config says `network: true`.
    default: "true"
  args:
    description: More options for both commands, split at spaces, such as `--config ci/covergen.yaml`.
    default: ""
  working-directory:
    description: The project's folder.
    default: "."

outputs:
  gaps:
    description: "`passed`, `failed` (under the threshold) or `error`."
    value: ${{ steps.check.outputs.gaps }}
  gate:
    description: "`passed`, `failed` (a case was rejected), `error` or `skipped`."
    value: ${{ steps.check.outputs.gate }}
  check:
    description: "`passed`, `failed` (a finding blocks) or `error`. Empty unless `check` is on."
    value: ${{ steps.check.outputs.check }}
  base:
    description: The ref that was compared with.
    value: ${{ steps.check.outputs.base }}
  reports:
    description: The folder with the JSON and HTML reports.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    # The job's own Python stays as it is, since the project's tests may need it.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install covergen
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Install the sandbox
      if: inputs.bubblewrap == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/sandbox.sh"

    - id: check
      name: Check the changed lines and the new tests
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
