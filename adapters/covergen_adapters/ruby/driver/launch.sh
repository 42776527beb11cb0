#!/bin/sh
# Usage: launch.sh JOB COMMAND...
# Loads the driver ahead of Bundler and the runner, and keeps the project's own RUBYOPT and RUBYLIB.
export COVERGEN_RUBY_JOB="$1"
export RUBYLIB="${RUBYLIB:+$RUBYLIB:}${0%/*}"
export RUBYOPT="-rcovergen_driver${RUBYOPT:+ $RUBYOPT}"
shift
exec "$@"
