#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "abut/pose.hpp"
#include "io/place.hpp"

// The words and numbers of text formats. Nothing here depends on the locale.

namespace abut::detail {

/// White space, with the Ctrl-Z that DOS programs end a file with.
constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1A'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

/// Whether `word` is the lower-case `keyword`, in any case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
  if (word.size() != keyword.size()) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (lower(word[i]) != keyword[i]) return false;
  }
  return true;
}

constexpr bool starts_with_keyword(std::string_view word, std::string_view keyword) {
  return is_keyword(word.substr(0, keyword.size()), keyword);
}

std::string lower(std::string_view text);
std::string_view trimmed(std::string_view text);

/// Whether `text` is free of the control characters that only binary data has.
bool is_text(std::string_view text);

/// `line` up to the # that starts a comment.
std::string_view without_comment(std::string_view line);

/// The words of a text, one at a time.
class Words {
 public:
  Words() = default;
  explicit Words(std::string_view text) : rest_(text) {}

  /// Empty when there are no more.
  std::string_view next() {
    std::size_t start = 0;
    while (start < rest_.size() && is_blank(rest_[start])) ++start;
    std::size_t end = start;
    while (end < rest_.size() && !is_blank(rest_[end])) ++end;
    const std::string_view word(rest_.data() + start, end - start);
    rest_.remove_prefix(end);
    return word;
  }

  std::string_view rest() const { return trimmed(rest_); }

 private:
  std::string_view rest_;
};

/// The whole of `word` as a number, which may have a leading + or a Fortran D exponent.
/// It may be NaN or infinite.
std::optional<double> parse_number(std::string_view word);

/// The whole of `word` as an integer, which may be written as 12.0 or 1.2e+01.
std::optional<std::int64_t> parse_integer(std::string_view word);

/// Whether `word` starts as a number does.
bool looks_numeric(std::string_view word);

/// Whether a line may be a record of numbers, even a damaged one: it has a digit, NaN or infinity.
bool may_be_record(std::string_view line);

// These throw Error at `place`. An empty word is a missing value; `what` names it, as "a count".

[[noreturn]] void reject_word(std::string_view word, std::string_view what, const Place& place);
[[noreturn]] void reject_vertex(Vec3 vertex, const Place& place);

double to_coordinate(std::string_view word, const Place& place);
std::int64_t to_integer(std::string_view word, std::string_view what, const Place& place);
std::uint64_t to_count(std::string_view word, std::string_view what, const Place& place);
Vec3 take_point(Words& words, const Place& place);

/// A point in homogeneous coordinates, divided through.
Vec3 divided_by_weight(Vec3 point, double w, const Place& place);

}  // namespace abut::detail
