#!/usr/bin/env bash
# Installs the Action's own copy of covergen, and puts only that command on the job's PATH.
set -euo pipefail

home=$RUNNER_TEMP/covergen-action
if [[ ! -x $home/bin/covergen ]]; then
  "${PYTHON:-python3}" -m venv "$home/venv"
  "$home/venv/bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
  mkdir -p "$home/bin"
  ln -s "$home/venv/bin/covergen" "$home/bin/covergen"
fi
echo "$home/bin" >>"$GITHUB_PATH"
