#include "io/zip.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <utility>

#include "io/byte_cursor.hpp"
#include "io/inflate.hpp"
#include "io/limits.hpp"
#include "io/uri.hpp"
#include "io/words.hpp"

// The layouts are those of PKWARE's APPNOTE.TXT. The numbers passed to `take` skip fields.

namespace abut::detail {
namespace {

constexpr std::uint32_t in_zip64 = 0xFFFFFFFF;
constexpr std::uint16_t stored = 0, deflated = 8;

void take_signature(ByteCursor& cursor, std::string_view signature) {
  const Place place = cursor.place();
  if (cursor.take(4) != signature) place.fail("the zip archive is damaged");
}

}  // namespace

ZipArchive::ZipArchive(std::string bytes, std::string_view file)
    : bytes_(std::move(bytes)), file_(file) {
  const std::size_t end = bytes_.rfind("PK\x05\x06");
  if (end == std::string::npos) {
    at_byte(file, bytes_.size()).fail("cut short: the zip archive has no directory at its end");
  }
  ByteCursor cursor(bytes_, file, end + 10);
  std::uint64_t count = cursor.take<std::uint16_t>();
  cursor.take(4);
  std::uint64_t offset = cursor.take<std::uint32_t>();
  cursor.take(2);
  constexpr std::size_t locator_bytes = 20;
  if (end >= locator_bytes && bytes_.compare(end - locator_bytes, 4, "PK\x06\x07") == 0) {
    cursor = {bytes_, file,
              ByteCursor(bytes_, file, end - locator_bytes + 8).take<std::uint64_t>()};
    take_signature(cursor, "PK\x06\x06");
    cursor.take(28);
    count = cursor.take<std::uint64_t>();
    cursor.take(8);
    offset = cursor.take<std::uint64_t>();
  }
  for (; count > 0; --count) offset = read_entry(offset);
}

std::uint64_t ZipArchive::read_entry(std::uint64_t offset) {
  ByteCursor cursor(bytes_, file_, offset);
  take_signature(cursor, "PK\x01\x02");
  Entry entry;
  cursor.take(4);
  entry.flags = cursor.take<std::uint16_t>();
  entry.method = cursor.take<std::uint16_t>();
  cursor.take(4);
  entry.checksum = cursor.take<std::uint32_t>();
  entry.packed_size = cursor.take<std::uint32_t>();
  entry.size = cursor.take<std::uint32_t>();
  const auto name_size = cursor.take<std::uint16_t>();
  const auto extra_size = cursor.take<std::uint16_t>();
  const auto comment_size = cursor.take<std::uint16_t>();
  cursor.take(8);
  entry.offset = cursor.take<std::uint32_t>();
  const std::string_view name = cursor.take(name_size);
  const std::uint64_t extra_end = cursor.offset() + extra_size;
  while (cursor.offset() + 4 <= extra_end) {
    const bool is_zip64 = cursor.take<std::uint16_t>() == 1;
    const auto size = cursor.take<std::uint16_t>();
    ByteCursor wide = cursor;
    for (std::uint64_t* value : {&entry.size, &entry.packed_size, &entry.offset}) {
      if (is_zip64 && *value == in_zip64) *value = wide.take<std::uint64_t>();
    }
    cursor.take(size);
  }
  entries_.emplace(canonical(name), entry);
  return extra_end + comment_size;
}

std::string ZipArchive::canonical(std::string_view name) {
  std::string result = lower(percent_decoded(name));
  std::replace(result.begin(), result.end(), '\\', '/');
  return result.erase(0, result.find_first_not_of('/'));
}

std::string ZipArchive::read(std::string_view name) {
  const auto found = entries_.find(canonical(name));
  if (found == entries_.end()) Place{file_}.fail("the archive has no entry " + excerpt(name));
  const Entry& entry = found->second;
  ByteCursor cursor(bytes_, file_, entry.offset);
  const Place place = cursor.place();
  if ((entry.flags & 1) != 0 || (entry.method != stored && entry.method != deflated)) {
    place.fail(
        fmt::format("{} is encrypted, or packed by a method other than deflate", excerpt(name)));
  }
  // Entries may overlap, so their sum is limited too.
  const std::uint64_t limit =
      std::min(max_scene_bytes, free_growth_bytes + max_growth * bytes_.size());
  if (entry.size > limit - unpacked_bytes_) {
    place.fail(fmt::format("{} claims to hold {} bytes, over the limit for an archive of {}",
                           excerpt(name), entry.size, bytes_.size()));
  }
  unpacked_bytes_ += entry.size;
  take_signature(cursor, "PK\x03\x04");
  cursor.take(22);
  const std::uint64_t name_size = cursor.take<std::uint16_t>();
  cursor.take(name_size + cursor.take<std::uint16_t>());
  const std::string_view packed = cursor.take(entry.packed_size);
  std::string data = entry.method == stored ? std::string(packed)
                                            : inflated(packed, entry.size, Wrapping::none, place);
  if (data.size() != entry.size ||
      crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size()) != entry.checksum) {
    place.fail(fmt::format("{} is damaged: its checksum is wrong", excerpt(name)));
  }
  return data;
}

}  // namespace abut::detail
