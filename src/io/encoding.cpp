#include "io/encoding.hpp"

#include <utility>

#include "io/utf8.hpp"

namespace abut::detail {

Encoding encoding_of(std::string_view head) {
  if (head.starts_with("\xFF\xFE")) return Encoding::utf16_little;
  if (head.starts_with("\xFE\xFF")) return Encoding::utf16_big;
  if (head.size() < 2 || (head[0] == 0) == (head[1] == 0)) return Encoding::utf8;
  return head[1] == 0 ? Encoding::utf16_little : Encoding::utf16_big;
}

std::size_t decode_utf16(std::string_view bytes, Encoding encoding, std::string& text) {
  const std::size_t high = encoding == Encoding::utf16_little ? 1 : 0;
  const auto unit_at = [&](std::size_t at) {
    return static_cast<char32_t>(static_cast<unsigned char>(bytes[at + high]) << 8 |
                                 static_cast<unsigned char>(bytes[at + 1 - high]));
  };
  std::size_t used = 0;
  for (; used + 2 <= bytes.size(); used += 2) {
    char32_t code = unit_at(used);
    if ((code & 0xFC00) == 0xD800) {
      if (used + 4 > bytes.size()) break;
      if (const char32_t low = unit_at(used + 2); (low & 0xFC00) == 0xDC00) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        used += 2;
      }
    }
    append_utf8(text, code >= 0xD800 && code <= 0xDFFF ? 0xFFFD : code);
  }
  return used;
}

std::string decoded(std::string bytes) {
  if (const Encoding encoding = encoding_of(bytes); encoding != Encoding::utf8) {
    std::string text;
    decode_utf16(bytes, encoding, text);
    bytes = std::move(text);
  }
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

}  // namespace abut::detail
