#!/bin/sh
# Usage: ginkgo.sh SUITES BINARY ARGUMENT...
# For `go test -exec`. Only a package that links Ginkgo knows its flags, so each gets its own here.
# A file in SUITES holds a package's folder on its first line, and then one flag a line.
suites=$1
shift
for suite in "$suites"/*.flags; do
    {
        IFS= read -r folder
        if [ . -ef "$folder" ]; then
            while IFS= read -r flag; do set -- "$@" "$flag"; done
        fi
    } <"$suite"
done
exec "$@"
