#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace abut::detail {

/// A zip archive held in memory, with or without the zip64 extension. Names are compared as 3MF
/// asks: without case, percent escapes or a leading slash.
class ZipArchive {
 public:
  /// Throws Error if the directory is missing or damaged.
  ZipArchive(std::string bytes, std::string_view file);

  static std::string canonical(std::string_view name);

  bool contains(std::string_view name) const { return entries_.contains(canonical(name)); }

  /// Throws Error if the entry is missing, encrypted or damaged.
  std::string read(std::string_view name);

 private:
  struct Entry {
    std::uint16_t flags = 0, method = 0;
    std::uint32_t checksum = 0;
    std::uint64_t size = 0, packed_size = 0, offset = 0;
  };

  std::uint64_t read_entry(std::uint64_t offset);

  std::string bytes_;
  std::string_view file_;
  std::map<std::string, Entry> entries_;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace abut::detail
