#!/usr/bin/env bash
# Makes bubblewrap work on GitHub's own Linux runners. A runner of yours is left as it is.
set -uo pipefail

works() { bwrap --ro-bind / / --unshare-all true 2>/dev/null; }
install() { sudo -n apt-get install --yes --quiet bubblewrap; }

works && exit
if [[ ${RUNNER_ENVIRONMENT:-} == github-hosted && ${RUNNER_OS:-} == Linux ]]; then
  install || { sudo -n apt-get update --quiet && install; }
  # Ubuntu 24.04 keeps user namespaces from programs that have no AppArmor profile.
  works || sudo -n sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
fi
works || echo "::warning title=covergen::bubblewrap does not work on this runner, so it is not used."
