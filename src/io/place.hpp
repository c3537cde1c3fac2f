#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace abut::detail {

/// What a search in text gives when there is no match.
inline constexpr std::size_t not_found = std::string_view::npos;

/// Where in a file something is. Lines count from 1 and bytes from 0.
struct Place {
  enum class Unit { file, line, byte };

  std::string_view file{};
  Unit unit = Unit::file;
  std::uint64_t number = 0;

  /// One printable line: "FILE: cause", "FILE: line 12: cause" or "FILE: byte 84: cause".
  std::string message(std::string_view cause) const;

  /// Throws Error with that message.
  [[noreturn]] void fail(std::string_view cause) const;
};

inline Place at_line(std::string_view file, std::uint64_t line) {
  return {file, Place::Unit::line, line};
}
inline Place at_byte(std::string_view file, std::uint64_t byte) {
  return {file, Place::Unit::byte, byte};
}

/// The line that holds byte `offset` of `text`.
std::uint64_t line_of(std::string_view text, std::size_t offset);

/// Printable `text`, cut to at most `most` bytes of the original and an ellipsis.
std::string shortened(std::string_view text, std::size_t most);

/// Text from a file, fit for a message: printable, short and in quotation marks.
std::string excerpt(std::string_view text);

/// The first few warnings about a file, and a count of the rest.
class Warnings {
 public:
  void add(const Place& place, std::string_view cause);

  /// Says, the first time only, that points and lines are left out.
  void skip_lines(const Place& place);

  std::vector<std::string> finish(std::string_view file) &&;

 private:
  std::vector<std::string> kept_;
  std::uint64_t left_out_ = 0;
  bool seen_lines_ = false;
};

}  // namespace abut::detail
