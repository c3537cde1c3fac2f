#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/encoding.hpp"
#include "io/place.hpp"

namespace abut::detail {

/// A file or a stream, read a block at a time. It never seeks, so pipes work. A view that it
/// returns is valid until the next `fill`, `peek` or `discard`.
class ByteSource {
 public:
  /// Throws Error if `file` is missing, a folder or unreadable.
  explicit ByteSource(const std::filesystem::path& file);

  /// Takes from `stream` what has arrived, and waits only when asked for more.
  ByteSource(std::istream& stream, std::string name);

  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  const std::string& name() const { return name_; }

  /// The size of a regular file.
  std::optional<std::uint64_t> size() const { return size_; }

  /// How many bytes have been skipped.
  std::uint64_t offset() const { return dropped_ + start_; }
  Place place() const { return at_byte(name_, offset()); }

  /// What has been read and not yet skipped.
  std::string_view buffered() const { return {buffer_.data() + start_, buffer_.size() - start_}; }

  /// Reads some more. False at the end.
  bool fill();

  /// The next `count` bytes, or all that remain if that is fewer.
  std::string_view peek(std::size_t count) {
    while (buffered().size() < count && fill()) {
    }
    return buffered().substr(0, count);
  }

  /// Moves past `count` bytes that are buffered.
  void skip(std::size_t count) { start_ += count; }

  /// Moves past up to `count` bytes, buffered or not, and returns how many there were.
  std::uint64_t discard(std::uint64_t count);

  /// All that remains. Throws Error if that is over `limit` bytes.
  std::string read_rest(std::size_t limit);

  /// From here on, turns UTF-16 into UTF-8.
  void decode_as(Encoding encoding);

 private:
  bool read_block(std::string& bytes);

  std::string name_;
  std::unique_ptr<std::istream> owned_;
  std::istream* stream_ = nullptr;
  std::optional<std::uint64_t> size_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::uint64_t dropped_ = 0;
  Encoding encoding_ = Encoding::utf8;
  std::string undecoded_;
};

/// The number stored at the start of `bytes`, which must be long enough.
template <class Number>
Number load_number(std::string_view bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(Number)> copy{};
  std::copy_n(bytes.begin(), copy.size(), copy.begin());
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<Number>(copy);
}

}  // namespace abut::detail
