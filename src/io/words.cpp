#include "io/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>

#include "math/require.hpp"
#include "math/vector.hpp"

namespace abut::detail {
namespace {

std::string_view without_plus(std::string_view word) {
  return word.size() > 1 && word[0] == '+' && word[1] != '-' ? word.substr(1) : word;
}

// from_chars reports overflow and underflow alike. They lie 600 powers of ten apart, so a rough
// magnitude tells which it was.
double out_of_range_value(std::string_view word) {
  const std::string_view digits = word.substr(0, word.find_first_of("eE"));
  double power = static_cast<double>(std::min(digits.find('.'), digits.size())) -
                 static_cast<double>(digits.find_first_of("123456789"));
  double exponent = 0;
  for (const char c : word.substr(digits.size())) {
    if (is_digit(c)) exponent = exponent * 10 + (c - '0');
  }
  power += word.find('-', digits.size()) == not_found ? exponent : -exponent;
  return std::copysign(power < 0 ? 0 : infinity, word[0] == '-' ? -1 : 1);
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool is_text(std::string_view text) {
  return std::none_of(text.begin(), text.end(),
                      [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_blank(c); });
}

std::string_view without_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  // Microsoft's C library prints 1.#INF and 1.#QNAN, which must not be read as 1.
  if (mark != not_found && line.substr(0, mark).ends_with("1.") && mark + 1 < line.size() &&
      std::string_view("IQSJR").find(line[mark + 1]) != not_found) {
    return line;
  }
  return line.substr(0, mark);
}

std::optional<double> parse_number(std::string_view word) {
  word = without_plus(word);
  double value = 0;
  const char* const begin = word.data();
  const char* const end = begin + word.size();
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (stop == end) return error == std::errc{} ? value : out_of_range_value(word);
  if (lower(*stop) != 'd') return std::nullopt;
  std::string with_e(word);
  with_e[static_cast<std::size_t>(stop - begin)] = 'e';
  return parse_number(with_e);
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
  const std::string_view digits = without_plus(word);
  std::int64_t value = 0;
  const char* const begin = digits.data();
  const char* const end = begin + digits.size();
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error == std::errc{} && stop == end) return value;
  // 1.000 may be a thousand, with its digits grouped.
  if (word.ends_with(".000")) return std::nullopt;
  const std::optional<double> real = parse_number(word);
  if (!real || !(std::abs(*real) <= 0x1p53) || *real != std::trunc(*real)) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

bool looks_numeric(std::string_view word) {
  const std::size_t first = word.find_first_not_of("+-.");
  return first <= 2 && is_digit(word[first]);
}

bool may_be_record(std::string_view line) {
  return line.find_first_of("0123456789") != not_found || parse_number(Words(line).next());
}

void reject_word(std::string_view word, std::string_view what, const Place& place) {
  if (word.empty()) place.fail(fmt::format("{} is missing", what));
  const bool has_comma = looks_numeric(word) && word.find(',') != not_found;
  place.fail(fmt::format(
      "expected {}, found {}{}", what, is_text(word) ? excerpt(word) : "binary data",
      has_comma ? "; numbers need a decimal point, not a comma, and spaces between them" : ""));
}

void reject_vertex(Vec3 vertex, const Place& place) {
  const double value = !in_range(vertex.x) ? vertex.x : (!in_range(vertex.y) ? vertex.y : vertex.z);
  if (std::isnan(value)) place.fail("a coordinate must be finite, not NaN");
  if (std::isinf(value)) place.fail(fmt::format("a coordinate must be finite, not {}", value));
  place.fail(
      fmt::format("a coordinate must be at most {} in magnitude, not {}", max_coordinate, value));
}

double to_coordinate(std::string_view word, const Place& place) {
  const std::optional<double> value = parse_number(word);
  if (!value) reject_word(word, "a coordinate", place);
  if (!in_range(*value)) reject_vertex({*value, 0, 0}, place);
  return *value;
}

std::int64_t to_integer(std::string_view word, std::string_view what, const Place& place) {
  const std::optional<std::int64_t> value = parse_integer(word);
  if (!value) reject_word(word, what, place);
  return *value;
}

std::uint64_t to_count(std::string_view word, std::string_view what, const Place& place) {
  const std::int64_t value = to_integer(word, what, place);
  if (value < 0) reject_word(word, what, place);
  return static_cast<std::uint64_t>(value);
}

Vec3 take_point(Words& words, const Place& place) {
  const double x = to_coordinate(words.next(), place);
  const double y = to_coordinate(words.next(), place);
  return {x, y, to_coordinate(words.next(), place)};
}

Vec3 divided_by_weight(Vec3 point, double w, const Place& place) {
  if (w == 0) place.fail("the homogeneous coordinate w is zero");
  if (!in_range(point / w)) reject_vertex(point / w, place);
  return point / w;
}

}  // namespace abut::detail
