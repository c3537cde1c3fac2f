# shellcheck shell=bash
# Set-up for the scripts that compile the benchmarks, which source this file.

# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../scripts/setup.sh"

peers=${ABUT_PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/abut-peers}

has_coal() { [[ -e $peers/include/coal/collision.h ]]; }

# Debian doesn't have Coal.
install_coal() {
  local tool
  has_coal && return
  if tool=$(command -v micromamba || command -v mamba || command -v conda); then
    say "installing Coal from conda-forge into $peers"
    "$tool" create --yes --quiet --prefix "$peers" --override-channels --channel conda-forge \
      'coal=3' </dev/null >&2 || fail "could not install Coal"
  else
    say "Coal is left out: it needs micromamba, mamba or conda, or ABUT_PEERS set to its prefix"
  fi
}

# configure_benchmarks [VARIABLE=VALUE]...
configure_benchmarks() {
  local prefix=
  require_packages "${build_packages[@]}" "${test_packages[@]}" libfcl-dev=fcl/fcl.h
  install_coal
  if has_coal; then prefix=$peers; fi
  configure release ABUT_BENCH=ON "ABUT_PEERS=$prefix" "$@"
}
