#pragma once

#include <cstdint>
#include <string_view>

#include "io/byte_source.hpp"
#include "io/place.hpp"

namespace abut::detail {

/// Steps through a binary file held in memory. Throws Error rather than pass its end.
class ByteCursor {
 public:
  ByteCursor(std::string_view bytes, std::string_view file, std::uint64_t offset = 0)
      : bytes_(bytes), file_(file), offset_(offset) {}

  std::uint64_t offset() const { return offset_; }
  bool at_end() const { return offset_ >= bytes_.size(); }
  Place place() const { return at_byte(file_, offset_); }

  std::string_view take(std::uint64_t count) {
    if (offset_ > bytes_.size() || count > bytes_.size() - offset_) {
      place().fail("cut short or damaged: the data here runs past its end");
    }
    offset_ += count;
    return bytes_.substr(offset_ - count, count);
  }

  /// A little-endian number.
  template <class Number>
  Number take() {
    return load_number<Number>(take(sizeof(Number)));
  }

 private:
  std::string_view bytes_, file_;
  std::uint64_t offset_;
};

}  // namespace abut::detail
