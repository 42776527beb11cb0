#!/bin/sh
# Stands in for the start of a test program, and prints where and with what cargo would start it.
printf '\n\036%s\0%s\0' "$1" "$PWD"
env -0
printf '\036\n'
