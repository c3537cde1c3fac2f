# shellcheck shell=bash
# Set-up shared by the project's scripts, which source this file. Nothing here changes directory,
# reads standard input or writes to standard output: those belong to the program that runs next.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

# Each is a Debian package and, after "=", the command or header that shows it on other systems.
# shellcheck disable=SC2034
build_packages=(
  "g++=${CXX:-c++}" cmake=cmake ninja-build=ninja
  libhwy-dev=hwy/highway.h libtbb-dev=oneapi/tbb.h libfmt-dev=fmt/core.h
  nlohmann-json3-dev=nlohmann/json.hpp libcli11-dev=CLI/CLI.hpp libassimp-dev=assimp/scene.h
  libtinyxml2-dev=tinyxml2.h zlib1g-dev=zlib.h
  libocct-data-exchange-dev=opencascade/STEPCAFControl_Reader.hxx
  libocct-ocaf-dev=opencascade/TDocStd_Document.hxx
  libocct-visualization-dev=opencascade/Graphic3d_AlphaMode.hxx
  libocct-modeling-algorithms-dev=opencascade/BRepMesh_IncrementalMesh.hxx
)
# shellcheck disable=SC2034
test_packages=(libgtest-dev=gtest/gtest.h libgmp-dev=gmpxx.h libeigen3-dev=eigen3/Eigen/Core)

say() { printf 'abut: %s\n' "$*" >&2; }

# Status 2, because 1 from the program means that it found a collision.
fail() {
  say "$@"
  exit 2
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# Elsewhere the adapter for OMPL is tested if CMake finds it.
if is_debian_12; then test_packages+=(libompl-dev); fi

has_command_or_header() {
  local prefix prefixes
  command -v "${1%% *}" >/dev/null && return
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:${CONDA_PREFIX:-}:/usr:/usr/local:/opt/homebrew"
  for prefix in "${prefixes[@]}"; do
    [[ -n $prefix && -e $prefix/include/$1 ]] && return
  done
  return 1
}

install_debian_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  if [[ $(id -u) == 0 ]]; then
    say "installing $*"
  else
    command -v sudo >/dev/null || fail "packages are missing. As root, run: apt-get install $*"
    say "installing $* through sudo"
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the others may have all that is needed.
  "${apt[@]}" update </dev/null >&2 || say "apt-get update failed; trying with the lists at hand"
  "${apt[@]}" install -y --no-install-recommends "$@" </dev/null >&2 || fail "could not install $*"
}

# require_packages PACKAGE[=COMMAND_OR_HEADER]...
# Installs those that are missing on Debian 12. Elsewhere, names them and exits.
require_packages() {
  [[ -n ${ABUT_SKIP_PACKAGES:-} ]] && return
  local entry installed missing=()
  if is_debian_12; then
    installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "${@%%=*}" 2>/dev/null) || true
    for entry in "${@%%=*}"; do
      [[ $'\n'$installed == *$'\n'"$entry installed"* ]] || missing+=("$entry")
    done
    ((${#missing[@]} == 0)) || install_debian_packages "${missing[@]}"
  else
    for entry; do
      has_command_or_header "${entry#*=}" || missing+=("${entry#*=} (Debian's ${entry%%=*})")
    done
    ((${#missing[@]} == 0)) && return
    say "these are missing:"
    printf '  %s\n' "${missing[@]}" >&2
    fail "install them, add their prefix to CMAKE_PREFIX_PATH, or set ABUT_SKIP_PACKAGES=1"
  fi
}

# The tests check .glb files with the Khronos validator, which this puts in build/gltf.
require_gltf_validator() {
  [[ -n ${ABUT_SKIP_PACKAGES:-} ]] && return
  # Node may have come from elsewhere, and Debian's packages would then conflict with it.
  if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
    require_packages nodejs=node npm=npm
  fi
  exclusively install_gltf_validator || fail "could not install gltf-validator with npm"
}

install_gltf_validator() {
  local wanted=$root/tests/cli/gltf folder=$root/build/gltf
  cmp -s "$wanted/package-lock.json" "$folder/installed.json" && return
  say "installing gltf-validator in build/gltf"
  mkdir -p "$folder" && cp "$wanted"/package{,-lock}.json "$folder" &&
    npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund &&
    cp "$wanted/package-lock.json" "$folder/installed.json"
}

# Runs a command while no other script works in the build folder, as both ends of a pipe might.
exclusively() {
  mkdir -p "$root/build" || fail "cannot write to $root/build"
  (
    if command -v flock >/dev/null; then flock 9; fi
    "$@" 9>&-
  ) 9>"$root/build/.lock" </dev/null >&2
}

configure_unlocked() {
  local preset=$1 setting
  local folder=$root/build/$preset
  local cache=$folder/CMakeCache.txt
  shift
  # A build folder is full of absolute paths, so one that was moved or copied can't be mended.
  if [[ -f $cache ]] && ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$cache"; then
    say "build/$preset was made in another place; starting it afresh"
    rm -rf -- "$folder"
  fi
  local current=true
  [[ -f $folder/build.ninja && -f $cache ]] || current=false
  for setting; do
    grep -qsx "${setting%%=*}:[A-Z]*=${setting#*=}" "$cache" || current=false
  done
  $current || cmake -S "$root" --preset "$preset" "${@/#/-D}"
}

# configure PRESET [VARIABLE=VALUE]...
# Does nothing if the preset's folder already has those settings.
configure() {
  exclusively configure_unlocked "$@" || fail "could not configure build/$1"
}

build_unlocked() {
  local folder=$root/build/$1
  shift
  [[ $(ninja -C "$folder" -n "$@" 2>&1) == *'no work to do'* ]] || ninja -C "$folder" -j "$jobs" "$@"
}

# build PRESET [TARGET]...
# Silent when there is nothing to do.
build() {
  exclusively build_unlocked "$@" || fail "could not build build/$1"
}
