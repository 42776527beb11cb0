#!/bin/sh
# Cargo calls this in place of rustc for the workspace's own crates. It keeps apart what was built
# through different wrappers, so the two copies of this file, `measured` and `planted`, share
# dependencies and never overwrite each other's test programs.

out= suffix= previous=
for argument; do
    [ "$previous" = --out-dir ] && out=$argument
    case $argument in extra-filename=*) suffix=${argument#*=} ;; esac
    previous=$argument
done
[ -n "$out" ] && [ -n "$CARGO_CRATE_NAME" ] || exec "$@"

part=SOURCES
[ -n "$CARGO_TARGET_TMPDIR" ] && part=TESTS
case $CARGO_CRATE_NAME in build_script_*) part=SCRIPT ;; esac

case $part:$0 in
SCRIPT:*) "$@" ;;
*planted)
    # The paths that rustc gets are relative, so from here they lead to the mutated files.
    root=$(cd "$COVERGEN_ROOT" && pwd -P) here=$(pwd -P)
    case $here/ in "$root"/*) cd "$COVERGEN_SHADOW${here#"$root"}" || exit ;; esac
    RUSTC_BOOTSTRAP=1 "$@" --cap-lints=allow -Zcrate-attr='feature(specialization)'
    ;;
*) "$@" -Cinstrument-coverage ;;
esac || exit

# Cargo goes by modification times, which copies and restored files get wrong. This makes the crate
# depend on a variable too, and covergen sets that to a digest of the crate's files.
name=COVERGEN_${part}_$(printf %s "$CARGO_PKG_NAME" | tr -c 'A-Za-z0-9' _)
record=$out/$CARGO_CRATE_NAME$suffix.d
eval "digest=\$$name"
[ -z "$digest" ] || [ ! -f "$record" ] || printf '\n# env-dep:%s=%s\n' "$name" "$digest" >>"$record"
