#!/bin/sh
# Prints `name=value` lines about rustc and the LLVM tools that can read its coverage.
# The arguments are the command that runs rustc.

about=$("$@" -vV) || exit
host= release= llvm=
while IFS=': ' read -r name value; do
    case $name in host) host=$value ;; release) release=$value ;; LLVM) llvm=${value##* } ;; esac
done <<END
$about
END
major=${llvm%%.*}
sysroot=$("$@" --print sysroot)
printf 'host=%s\nrelease=%s\nllvm=%s\n' "$host" "$release" "$major"
command -v rustup >/dev/null && echo rustup=yes

find_tool() {
    for program in "$2" "$sysroot/lib/rustlib/$host/bin/$1" "$1-$major" \
        "/usr/lib/llvm-$major/bin/$1" "$1"; do
        [ -n "$program" ] || continue
        case $("$program" --version 2>/dev/null || "$program" merge --version 2>/dev/null) in
        *"version $major."*) printf '%s=%s\n' "$1" "$program" && return ;;
        esac
    done
}
find_tool llvm-cov "$LLVM_COV"
find_tool llvm-profdata "$LLVM_PROFDATA"
exit 0
