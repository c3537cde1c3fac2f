#!/usr/bin/env bash
# Installs what is missing, builds the program and runs `abut ARGS`. With no arguments it checks
# an example assembly for clashes.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/scripts/setup.sh"

require_packages "${build_packages[@]}"
configure release
abut=$root/build/release/bin/abut

if (($# > 0)); then
  build release abut_program
  exec "$abut" "$@"
fi

build release abut_program abut_example_assembly
cd "$root"
say "checking a pulley on its shaft, in which one part is planted too deep:"
say "./run.sh clash build/release/examples/assembly/*.stl --clearance 2"
status=0
"$abut" clash build/release/examples/assembly/*.stl --clearance 2 || status=$?
case $status in
  0) fail "the planted fault was not found" ;;
  1) say "try your own files: ./run.sh clash FILE..., or ./run.sh --help" ;;
  *) exit "$status" ;;
esac
