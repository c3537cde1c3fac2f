#pragma once

#include <optional>
#include <string>
#include <string_view>

// The binary container of glTF.

namespace abut::detail {

struct GlbChunks {
  std::string_view json{};
  std::optional<std::string_view> binary{};
};

/// Views into `bytes`. Throws Error if a length is wrong.
GlbChunks split_glb(std::string_view bytes, std::string_view file);

std::string join_glb(std::string_view json, std::string_view binary);

}  // namespace abut::detail
