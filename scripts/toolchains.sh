#!/bin/sh
# Installs the programs that the tests drive, as far as this machine allows. It never asks for a
# password: what it cannot install, the tests skip and list, or under CI fail on.
set -u
tools=$PWD/.toolchains

has() { command -v "$1" >/dev/null 2>&1; }

debian_packages() {
    has apt-get || return 0
    wanted="bubblewrap chromium gh php-pcov phpunit postgresql ruby ruby-bundler ruby-rspec ruby-simplecov"
    wanted="$wanted rake ruby-rails ruby-sqlite3"
    has git || wanted="$wanted git"
    has go || wanted="$wanted golang"
    has mvn || wanted="$wanted default-jdk-headless maven"
    has npm || wanted="$wanted nodejs npm"
    missing=
    for package in $wanted; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if [ "$(id -u)" = 0 ]; then
        as_root=
    elif [ -n "${CI:-}" ]; then
        as_root="sudo -n"
    else
        echo "To test every runner: sudo apt-get install$missing" >&2
        return 0
    fi
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
}

# conda_programs PACKAGE PROGRAM...
conda_programs() {
    has micromamba || return 1
    prefix=$tools/${1%%=*}
    micromamba create -y -q -p "$prefix" -c conda-forge "$1" >/dev/null || return 1
    shift
    mkdir -p "$tools/bin"
    for program; do ln -sf "$prefix/bin/$program" "$tools/bin/$program"; done
}

# Rust's coverage can be read only by the LLVM release that rustc was built with.
llvm_tools() {
    found=$(sh adapters/covergen_adapters/languages/rust/project/driver/toolchain.sh rustc 2>/dev/null) || return 0
    case $found in *llvm-cov=*) return 0 ;; esac
    major=$(echo "$found" | sed -n 's/^llvm=//p')
    conda_programs "llvm-tools=$major" llvm-cov llvm-profdata || rustup component add llvm-tools
}

debian_packages
llvm_tools
has actionlint || conda_programs actionlint actionlint
exit 0
