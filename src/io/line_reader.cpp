#include "io/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace abut::detail {
namespace {

// Two vectorised searches beat one loop over both characters. The window keeps a text with no LF
// at all from being searched to its end for every line.
std::size_t find_ending(std::string_view text, std::size_t from) {
  constexpr std::size_t window_bytes = 256;
  for (; from < text.size(); from += window_bytes) {
    const std::string_view window = text.substr(from, window_bytes);
    const std::size_t feed = window.find('\n');
    const std::size_t first = std::min(feed, window.substr(0, feed).find('\r'));
    if (first != not_found) return from + first;
  }
  return not_found;
}

}  // namespace

void LineReader::choose_encoding() {
  // After a blank first line, a second byte may be long in coming.
  const std::string_view first = source_.peek(1);
  if (first != "\n" && first != "\r") source_.peek(2);
  if (source_.buffered().starts_with(std::string_view("\xFF\xFE\0\0", 4)) ||
      source_.buffered().starts_with(std::string_view("\0\0\xFE\xFF", 4))) {
    Place{source_.name()}.fail("is UTF-32 text; save it as UTF-8");
  }
  source_.decode_as(encoding_of(source_.buffered()));
}

void LineReader::skip_feed() {
  if (std::exchange(after_return_, false) && source_.peek(1) == "\n") {
    source_.skip(1);
    seen_crlf_ = true;
  }
}

std::optional<std::string_view> LineReader::next() {
  if (!std::exchange(started_, true)) choose_encoding();
  skip_feed();
  std::size_t end = find_ending(source_.buffered(), 0);
  while (end == not_found) {
    const std::size_t searched = source_.buffered().size();
    if (searched > max_line_bytes) {
      at_line(source_.name(), number_ + 1)
          .fail(fmt::format("the line is over {} MiB long", max_line_bytes >> 20));
    }
    if (!source_.fill()) break;
    end = find_ending(source_.buffered(), searched);
  }
  const std::string_view text = source_.buffered();
  if (text.empty()) return std::nullopt;
  ++number_;
  ended_ = end != not_found;
  after_return_ = ended_ && text[end] == '\r';
  source_.skip(ended_ ? end + 1 : text.size());
  std::string_view line = text.substr(0, end);
  // Joining files leaves marks at the start of later lines too.
  while (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
  return line;
}

void LineReader::finish_line() {
  // Where earlier lines end in a bare CR, an LF after this one is data.
  if (seen_crlf_) skip_feed();
}

}  // namespace abut::detail
