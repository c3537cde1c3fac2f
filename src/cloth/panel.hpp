#pragma once

#include "abut/cloth.hpp"
#include "shape/weld.hpp"

namespace abut::detail::drape {

/// No coordinate may be more thicknesses than this, so that rounding is far below any gap.
inline constexpr double most_thicknesses = 1e11;

/// One cloth, checked and welded. Its particles are the places that its triangles use.
struct Panel {
  /// Throws Error for bad input. `number` names a cloth that has no name.
  Panel(const Cloth& cloth, std::size_t number);

  Cloth given;
  std::string label;  ///< For messages.
  MeshData surface;
  std::vector<Index> particle_of;  ///< For each given vertex, or no_index.
  double edge = 0;                 ///< The median length.
  double longest_edge = 0;
  double span = 0;  ///< The diagonal of its box.
  double thickness = 0;
};

}  // namespace abut::detail::drape
