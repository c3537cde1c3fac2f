#pragma once

#include <array>
#include <string>
#include <vector>

#include "abut/query.hpp"

// The vertex-face and edge-edge queries of Wang et al. (2021) and Belgrod et al. (2021), whose
// answers were computed symbolically.

namespace abut::testing {

struct CcdQuery {
  std::string file;  ///< Within the data's folder.
  std::size_t index = 0;
  bool edges = false;        ///< Two edges, or else a vertex and then a face.
  bool handcrafted = false;  ///< Or else from a simulation.
  bool touches = false;
  std::array<Vec3, 4> start{}, end{};

  /// Each side as one triangle, which repeats corners to make a point or a segment.
  std::array<Sweep, 2> sweeps() const;
};

/// All that are under $ABUT_DATA/ccd, in a fixed order; none if ABUT_DATA is not set. Throws if a
/// file can't be read.
std::vector<CcdQuery> read_ccd_queries();

}  // namespace abut::testing
