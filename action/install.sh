#!/usr/bin/env bash
# Installs the Action's own copy of covergen, and puts only that command on the job's PATH.
set -euo pipefail

home=$RUNNER_TEMP/covergen-action
python=${PYTHON:-python3}
if [[ ! -x $home/bin/covergen ]]; then
  mkdir -p "$home/bin"
  echo '#!/usr/bin/env bash' >"$home/launcher"
  # A `container:` job sees the tool cache at another path, where Python misses its own library.
  if ! "$python" -c '' 2>/dev/null; then
    library=$(dirname "$python")/../lib
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$library
    # shellcheck disable=SC2016
    printf 'export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}%q\n' "$library" >>"$home/launcher"
  fi
  "$python" -m venv "$home/venv"
  "$home/venv/bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
  printf 'exec %q "$@"\n' "$home/venv/bin/covergen" >>"$home/launcher"
  install -m 755 "$home/launcher" "$home/bin/covergen"
fi
echo "$home/bin" >>"$GITHUB_PATH"
