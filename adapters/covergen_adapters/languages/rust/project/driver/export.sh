#!/bin/sh
# Usage: export.sh FOLDER LLVM_PROFDATA LLVM_COV export PROGRAMS... SOURCES...
# Merges the counters in FOLDER, and writes lcov.info beside them.
out=$1 profdata=$2
shift 2
"$profdata" merge -sparse -failure-mode=all -o "$out/merged" "$out"/*.profraw &&
    "$@" -format=lcov -skip-functions -instr-profile="$out/merged" >"$out/lcov.info"
