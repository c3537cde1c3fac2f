#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "io/byte_source.hpp"
#include "io/place.hpp"

namespace abut::detail {

inline constexpr std::size_t max_line_bytes = std::size_t{256} << 20;

/// The lines of a text in UTF-8 or UTF-16, ended by LF, CRLF or CR, without byte order marks.
/// It never waits for a byte beyond the line that it returns, so it can serve a dialogue.
class LineReader {
 public:
  explicit LineReader(ByteSource& source) : source_(source) {}

  /// The next line without its ending, valid until the next call; nothing at the end of the text.
  /// Throws Error for a line over max_line_bytes.
  std::optional<std::string_view> next();

  /// The line last returned, counted from 1.
  std::uint64_t number() const { return number_; }
  Place place() const { return at_line(source_.name(), number_); }

  /// Whether that line had an ending. The last one of a file that is cut short has none.
  bool ended() const { return ended_; }

  /// Leaves the source at the first byte after that line's ending, for binary data to follow.
  void finish_line();

 private:
  void choose_encoding();
  void skip_feed();

  ByteSource& source_;
  std::uint64_t number_ = 0;
  bool started_ = false;
  bool ended_ = true;
  bool after_return_ = false;
  bool seen_crlf_ = false;
};

}  // namespace abut::detail
