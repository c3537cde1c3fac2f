#include <fmt/core.h>

#include "abut/cloth.hpp"
#include "abut/error.hpp"
#include "math/require.hpp"

namespace abut {

MeshData sheet(double width, double height, std::uint32_t columns, std::uint32_t rows,
               const Pose& pose) {
  detail::require_length(width, "width");
  detail::require_length(height, "height");
  if (width == 0 || height == 0)
    throw Error(fmt::format("{} must be above 0", width == 0 ? "width" : "height"));
  if (columns == 0 || rows == 0)
    throw Error(fmt::format("{} must be above 0", columns == 0 ? "columns" : "rows"));
  if (std::uint64_t{columns} * rows > max_triangles / 2) {
    throw Error(fmt::format("{} columns and {} rows make more than {} triangles", columns, rows,
                            max_triangles));
  }
  MeshData made;
  for (std::uint32_t j = 0; j <= rows; ++j) {
    for (std::uint32_t i = 0; i <= columns; ++i) {
      made.vertices.push_back(
          pose.apply({width * (1.0 * i / columns - 0.5), height * (1.0 * j / rows - 0.5), 0}));
      if (i == columns || j == rows) continue;
      // The diagonals alternate, so that it folds as easily along the one as along the other.
      const std::uint32_t a = i + j * (columns + 1), b = a + 1, c = b + columns + 1, d = c - 1;
      const bool rising = (i + j) % 2 == 0;
      made.triangles.push_back({a, b, rising ? c : d});
      made.triangles.push_back({rising ? a : b, c, d});
    }
  }
  return made;
}

}  // namespace abut
