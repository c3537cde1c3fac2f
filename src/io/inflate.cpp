#include "io/inflate.hpp"

#include <fmt/core.h>

#define ZLIB_CONST
#include <zlib.h>

#include <new>

#include "io/limits.hpp"

namespace abut::detail {

std::string inflated(std::string_view packed, std::uint64_t size, Wrapping wrapping,
                     const Place& place) {
  if (size > max_scene_bytes || size > free_growth_bytes + max_growth * packed.size()) {
    place.fail(fmt::format("{} compressed bytes claim to hold {}, which is over the limit",
                           packed.size(), size));
  }
  std::string bytes(size, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  if (inflateInit2(&stream, wrapping == Wrapping::zlib ? MAX_WBITS : -MAX_WBITS) != Z_OK) {
    throw std::bad_alloc();
  }
  const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  if (!whole) place.fail("compressed data is damaged, or is not of its stated size");
  return bytes;
}

}  // namespace abut::detail
