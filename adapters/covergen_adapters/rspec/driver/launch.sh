#!/bin/sh
# Usage: launch.sh JOB COMMAND...
# Loads the driver ahead of Bundler and .rspec, and keeps the project's own RUBYOPT and RUBYLIB.
export COVERGEN_RSPEC_JOB="$1"
export RUBYLIB="${RUBYLIB:+$RUBYLIB:}${0%/*}"
export RUBYOPT="-rcovergen_rspec${RUBYOPT:+ $RUBYOPT}"
shift
exec "$@"
