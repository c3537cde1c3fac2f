#include "io/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace abut::detail {
namespace {

char folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// The insertions, deletions, changes and swaps of neighbours that turn `word` into `known`.
std::size_t edits_between(std::string_view word, std::string_view known) {
  // Far longer than any known word: the exact count no longer matters, but the time would.
  if (word.size() > 4 * known.size()) return word.size();
  const std::size_t width = known.size() + 1;
  std::vector<std::size_t> table((word.size() + 1) * width);
  const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return table[i * width + j];
  };
  const auto same = [&](std::size_t i, std::size_t j) {
    return folded(word[i - 1]) == known[j - 1];
  };
  for (std::size_t i = 0; i <= word.size(); ++i) {
    for (std::size_t j = 0; j <= known.size(); ++j) {
      std::size_t& edits = at(i, j) = i + j;
      if (i == 0 || j == 0) continue;
      edits =
          std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        edits = std::min(edits, at(i - 2, j - 2) + 1);
      }
    }
  }
  return at(word.size(), known.size());
}

// Of the words that differ by at most one edit for every so many of their letters, the nearest.
std::optional<std::string_view> nearest(std::string_view word,
                                        std::span<const std::string_view> known,
                                        std::size_t letters_per_edit) {
  std::optional<std::string_view> best;
  std::size_t fewest = 0;
  for (const std::string_view candidate : known) {
    const std::size_t edits = edits_between(word, candidate);
    if (edits <= candidate.size() / letters_per_edit && (!best || edits < fewest)) {
      best = candidate;
      fewest = edits;
    }
  }
  return best;
}

}  // namespace

std::optional<std::string_view> likely_meant(std::string_view word,
                                             std::span<const std::string_view> known) {
  return nearest(word, known, 4);
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  std::string list;
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (i > 0) list += i + 1 == known.size() ? " or " : ", ";
    list += known[i];
  }
  const std::optional<std::string_view> guess = nearest(word, known, 2);
  return guess && known.size() > 1 ? fmt::format("did you mean {}? Use {}", *guess, list)
                                   : "use " + list;
}

}  // namespace abut::detail
