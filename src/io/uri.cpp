#include "io/uri.hpp"

#include <charconv>
#include <cstdint>

#include "io/words.hpp"

namespace abut::detail {
namespace {

int base64_digit(char c) {
  if (is_letter(c)) return c < 'a' ? c - 'A' : c - 'a' + 26;
  if (is_digit(c)) return c - '0' + 52;
  if (c == '+' || c == '-') return 62;
  return c == '/' || c == '_' ? 63 : -1;
}

}  // namespace

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    std::uint8_t byte = 0;
    const char* const at = &uri[i];
    const bool escaped =
        *at == '%' && i + 2 < uri.size() && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    text += escaped ? static_cast<char>(byte) : *at;
    if (escaped) i += 2;
  }
  return text;
}

std::optional<std::string> data_of_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  if (!uri.substr(0, comma).ends_with(";base64")) return percent_decoded(uri.substr(comma + 1));
  std::string bytes;
  bytes.reserve(uri.size() / 4 * 3);
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const char c : uri.substr(comma + 1)) {
    if (c == '=' || is_blank(c)) continue;
    const int digit = base64_digit(c);
    if (digit < 0) return std::nullopt;
    bits = bits << 6 | static_cast<std::uint32_t>(digit);
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      bytes += static_cast<char>(bits >> bit_count);
    }
  }
  return bytes;
}

}  // namespace abut::detail
