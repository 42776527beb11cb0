# Runs a command where covergen's variables, working folder and signals do not reach.
# Arguments: LEASE FOLDER FRONT_OF_PATH [NAME=VALUE]... -- COMMAND...
# The command and all that it started are ended when it exits, or when the file LEASE goes.
# LEASE may hold more variables, as `export` lines.
lease=$1 folder=$2 front=$3
shift 3

if [ ! -e "$lease" ]; then
  echo "covergen-sandbox: commands cannot see $lease. Check the mount and container_root." >&2
  exit 1
fi
if [ -s "$lease" ] && [ ! -r "$lease" ]; then
  echo "covergen-sandbox: commands cannot read the given variables in $lease." \
    "Have command_prefix run them as your user, or as root." >&2
  exit 1
fi

end_all() {
  for _ in 1 2 3 4 5 6 7 8; do
    found=$(grep -ls "COVERGEN_LEASE=${lease##*/}" /proc/[0-9]*/environ)
    [ -n "$found" ] || break
    for file in $found; do
      file=${file#/proc/}
      kill -9 "${file%/environ}" 2>/dev/null
    done
  done
}

(
  while [ -e "$lease" ]; do sleep 0.2 || sleep 1; done
  while :; do
    end_all
    sleep 1
    kill -0 $$ || break
  done
) </dev/null >/dev/null 2>&1 &
watcher=$!

(
  cd "$folder" || exit 127
  [ ! -s "$lease" ] || . "$lease"
  while [ "$1" != -- ]; do
    export "$1"
    shift
  done
  shift
  export COVERGEN_LEASE="${lease##*/}" PATH="${front:+$front:}$PATH"
  exec "$@"
)
code=$?
kill "$watcher" 2>/dev/null
end_all
exit "$code"
