#!/usr/bin/env bash
# Runs `check` on what the branch changed; or `gaps` and then `gate`, whatever the first finds.
set -uo pipefail

comparable() { git merge-base --end-of-options "$1" HEAD >/dev/null 2>&1; }
verdict() { case $1 in 0) echo passed ;; 2) echo failed ;; *) echo error ;; esac; }
output() { echo "$1=$2" >>"${GITHUB_OUTPUT:-/dev/null}"; }

base=${INPUT_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
# actions/checkout fetches one commit by default. If this fetch fails, covergen says what to do.
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  git fetch --quiet --no-tags --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
fi
if [[ -z $base ]]; then
  # A new branch has no commit before it, and a forced push may have lost it.
  base=${EVENT_BASE:-}
  comparable "$base" || base=origin/${DEFAULT_BRANCH:-HEAD}
elif ! comparable "$base" && comparable "origin/$base"; then
  base=origin/$base
fi

reports=$(mktemp -d "${RUNNER_TEMP:-/tmp}/covergen-reports.XXXXXX")
output base "$base"
output reports "$reports"

read -r -d '' -a words <<<"${INPUT_ARGS:-}"
common=(--changed-since "$base" ${words[@]+"${words[@]}"})

if [[ ${INPUT_CHECK:-false} == [Tt][Rr][Uu][Ee] ]]; then
  read -r -d '' -a kinds <<<"${INPUT_FAIL_ON:-}"
  covergen check "${common[@]}" ${kinds[@]+"${kinds[@]/#/--fail-on=}"} --format github \
    --report "$reports/check.json" --html "$reports/check.html"
  code=$?
  output check "$(verdict $code)"
  exit $code
fi

gaps=(covergen gaps "${common[@]}" --fail-under "${INPUT_FAIL_UNDER:-100}" --format github)
while read -r pattern; do
  pattern=${pattern%$'\r'}
  [[ -n $pattern ]] || continue
  # A pattern that matches nothing is passed on as it is, for covergen to refuse.
  while IFS= read -r file; do
    gaps+=(--coverage "$file")
  done < <(shopt -s globstar 2>/dev/null; compgen -G "$pattern" || echo "$pattern")
done <<<"${INPUT_COVERAGE:-}"
"${gaps[@]}" --report "$reports/gaps.json" --html "$reports/gaps.html"
gaps_code=$?
output gaps "$(verdict $gaps_code)"

gate_code=0
if [[ ${INPUT_GATE:-true} == [Ff][Aa][Ll][Ss][Ee] ]]; then
  output gate skipped
else
  covergen gate --changed-since "$base" --gain optional ${words[@]+"${words[@]}"} \
    --report "$reports/gate.json" --html "$reports/gate.html" >"$reports/gate.txt"
  gate_code=$?
  output gate "$(verdict $gate_code)"
  # Text from the tests must not pass for a workflow command, nor for Markdown.
  token=$RANDOM$RANDOM$RANDOM$RANDOM
  printf '::stop-commands::%s\n%s\n::%s::\n' "$token" "$(cat "$reports/gate.txt")" "$token"
  {
    printf '### New tests: %s\n\n' "$(verdict $gate_code)"
    head -n 300 "$reports/gate.txt" | tr -d '\r' | cut -c 1-1000 | sed 's/^/    /'
  } >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
  if [[ $gate_code == 2 ]]; then
    echo "::error title=covergen gate::A new test was rejected. The job's summary says why."
  fi
fi

for code in $gaps_code $gate_code; do
  [[ $(verdict "$code") != error ]] || exit 1
done
exit $((gaps_code | gate_code))
