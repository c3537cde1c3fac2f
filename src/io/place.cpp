#include "io/place.hpp"

#include <fmt/core.h>

#include <utility>

#include "abut/error.hpp"
#include "io/utf8.hpp"

namespace abut::detail {

std::string Place::message(std::string_view cause) const {
  if (unit == Unit::file) return printable(fmt::format("{}: {}", file, cause));
  return printable(
      fmt::format("{}: {} {}: {}", file, unit == Unit::line ? "line" : "byte", number, cause));
}

void Place::fail(std::string_view cause) const { throw Error(message(cause)); }

std::uint64_t line_of(std::string_view text, std::size_t offset) {
  std::uint64_t line = 1;
  char last = 0;
  for (const char c : text.substr(0, offset)) {
    if (c == '\r' || (c == '\n' && last != '\r')) ++line;
    last = c;
  }
  return line;
}

std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return printable(text);
  // A UTF-8 sequence has at most three bytes after its first.
  for (int i = 0; i < 3 && most > 0 && (text[most] & 0xC0) == 0x80; ++i) --most;
  return printable(text.substr(0, most)) + "...";
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  return '"' + shortened(text, longest) + '"';
}

void Warnings::add(const Place& place, std::string_view cause) {
  constexpr std::size_t most_kept = 10;
  if (kept_.size() < most_kept) {
    kept_.push_back(place.message(cause));
  } else {
    ++left_out_;
  }
}

void Warnings::skip_lines(const Place& place) {
  if (!std::exchange(seen_lines_, true)) add(place, "skipped points and lines, which have no area");
}

std::vector<std::string> Warnings::finish(std::string_view file) && {
  if (left_out_ > 0) {
    kept_.push_back(Place{file}.message(fmt::format("more warnings, not shown: {}", left_out_)));
  }
  return std::move(kept_);
}

}  // namespace abut::detail
