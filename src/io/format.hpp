#pragma once

#include "io/byte_source.hpp"

namespace abut::detail {

enum class Format {
  binary_stl,
  ascii_stl,
  obj,
  ply,
  off,
  gltf,
  collada,
  three_mf,
  fbx,
  step,
  iges,
  ifc,
  bpt
};

/// Tells a file's format from its first bytes or, where they prove nothing, from its extension.
/// Consumes nothing. Throws Error for a file that is empty or of any other kind, saying which.
Format detect_format(ByteSource& source);

}  // namespace abut::detail
