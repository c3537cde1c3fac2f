#!/usr/bin/env bash
# Checks the format of the C++, runs clang-tidy on it and shellcheck on the scripts. Arguments
# limit it to those files. Scripts are the files named *.sh or run.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"

require_packages "${build_packages[@]}" "${test_packages[@]}" \
  git clang-format-19 clang-tidy-19 shellcheck
# clang-tidy reads each file's flags from the build folder.
configure release ABUT_TESTS=ON

files=()
for file; do files+=("$(readlink -f -- "$file")"); done
cd "$root"
if (($# == 0)); then
  mapfile -d '' files < <(git ls-files -z --cached --others --exclude-standard)
  ((${#files[@]} > 0)) || fail "git lists no files to check"
fi

sources=() headers=() scripts=()
for file in "${files[@]}"; do
  [[ -e $file ]] || continue
  case $file in
    *.cpp) sources+=("$file") ;;
    *.hpp) headers+=("$file") ;;
    *.sh | */run) scripts+=("$file") ;;
  esac
done

status=0
if ((${#sources[@]} + ${#headers[@]} > 0)); then
  say "clang-format on $((${#sources[@]} + ${#headers[@]})) files"
  clang-format-19 --dry-run --Werror "${sources[@]}" "${headers[@]}" || status=1
fi
if ((${#scripts[@]} > 0)); then
  say "shellcheck on ${#scripts[@]} files"
  shellcheck --external-sources "${scripts[@]}" || status=1
fi
if ((${#sources[@]} > 0)); then
  say "clang-tidy on ${#sources[@]} files and the headers that they include"
  # Without carets, clang keeps quiet about the warnings that it hid in system headers.
  printf '%s\0' "${sources[@]}" | xargs -0 -n 1 -P "$jobs" \
    clang-tidy-19 -p build/release --quiet --extra-arg=-fno-caret-diagnostics || status=1
fi
exit "$status"
