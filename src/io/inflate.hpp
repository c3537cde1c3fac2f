#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/place.hpp"

namespace abut::detail {

enum class Wrapping { none, zlib };

/// Unpacks deflated data. Throws Error unless it is sound and comes to exactly `size` bytes, and
/// if that is more than a mesh could have been packed from.
std::string inflated(std::string_view packed, std::uint64_t size, Wrapping wrapping,
                     const Place& place);

}  // namespace abut::detail
