#pragma once

#include <stdexcept>

namespace abut {

/// Bad input. The message is one line that names the field or file, the place and the cause.
/// Numerical trouble is never an Error: results carry their own bounds.
struct Error : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace abut
