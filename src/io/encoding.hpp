#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace abut::detail {

enum class Encoding { utf8, utf16_little, utf16_big };

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Tells UTF-16 by its byte order mark, or by the zero byte of a first character that is ASCII.
/// Two bytes are enough.
Encoding encoding_of(std::string_view head);

/// Appends the whole characters of UTF-16 `bytes` to `text` as UTF-8, and returns how many bytes
/// they took. A lone surrogate becomes U+FFFD.
std::size_t decode_utf16(std::string_view bytes, Encoding encoding, std::string& text);

/// `bytes` in UTF-8 or UTF-16, as UTF-8 without a byte order mark.
std::string decoded(std::string bytes);

}  // namespace abut::detail
