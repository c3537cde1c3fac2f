#include "io/glb.hpp"

#include <fmt/core.h>

#include "io/byte_cursor.hpp"

namespace abut::detail {
namespace {

constexpr std::string_view json_type = "JSON", binary_type{"BIN\0", 4};
constexpr std::size_t header_bytes = 12, chunk_header_bytes = 8;

std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

void append_word(std::string& bytes, std::size_t word) {
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(word >> (8 * i));
}

void append_chunk(std::string& bytes, std::string_view type, std::string_view data, char padding) {
  append_word(bytes, padded(data.size()));
  bytes.append(type).append(data).append(padded(data.size()) - data.size(), padding);
}

}  // namespace

GlbChunks split_glb(std::string_view bytes, std::string_view file) {
  ByteCursor header(bytes, file, 4);
  if (const auto version = header.take<std::uint32_t>(); version != 2) {
    at_byte(file, 4).fail(fmt::format("glTF version {} is not read, only version 2", version));
  }
  const auto length = header.take<std::uint32_t>();
  if (length > bytes.size()) {
    at_byte(file, 8).fail(fmt::format("cut short: the header counts {} bytes, but there are {}",
                                      length, bytes.size()));
  }
  GlbChunks chunks;
  ByteCursor cursor(bytes.substr(0, length), file, header_bytes);
  while (!cursor.at_end() && !chunks.binary) {
    const auto size = cursor.take<std::uint32_t>();
    const std::string_view type = cursor.take(4), data = cursor.take(size);
    if (type == json_type) chunks.json = data.substr(0, data.find('\0'));
    if (type == binary_type) chunks.binary = data;
  }
  if (chunks.json.empty()) at_byte(file, header_bytes).fail("the JSON chunk is missing");
  return chunks;
}

std::string join_glb(std::string_view json, std::string_view binary) {
  const std::size_t length =
      header_bytes + 2 * chunk_header_bytes + padded(json.size()) + padded(binary.size());
  std::string bytes = "glTF";
  bytes.reserve(length);
  append_word(bytes, 2);
  append_word(bytes, length);
  append_chunk(bytes, json_type, json, ' ');
  append_chunk(bytes, binary_type, binary, '\0');
  return bytes;
}

}  // namespace abut::detail
