#pragma once

#include "io/place.hpp"

namespace abut::detail {

struct IgesLines {
  std::string text{};  ///< Lines of 80 columns, each ended by LF.
  std::uint64_t lines_before_directory = 0;
};

/// Checks that every line of an IGES file is there, in order, and that the parameters of its
/// geometry are numbers. Throws Error with the line of the first fault.
IgesLines check_iges(std::string_view text, const Place& file);

}  // namespace abut::detail
