#include "shape/weld.hpp"

#include "math/point_hash.hpp"

namespace abut::detail {

std::vector<Triangle> welded(std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  std::vector<Index> table(std::bit_ceil(2 * vertices.size() + 1), no_index),
      first(vertices.size());
  const std::size_t mask = table.size() - 1;
  for (Index i = 0; i < vertices.size(); ++i) {
    std::size_t slot = hash_of(vertices[i]) & mask;
    while (table[slot] != no_index && vertices[table[slot]] != vertices[i])
      slot = (slot + 1) & mask;
    if (table[slot] == no_index) table[slot] = i;
    first[i] = table[slot];
  }
  std::vector<Triangle> result;
  result.reserve(triangles.size());
  for (const Triangle& t : triangles) result.push_back({first[t[0]], first[t[1]], first[t[2]]});
  return result;
}

std::vector<Triangle> compacted(std::vector<Vec3>& vertices, std::span<const Triangle> given) {
  std::vector<Triangle> triangles = welded(vertices, given);
  std::vector<Index> renamed(vertices.size(), no_index);
  std::vector<Vec3> used;
  for (Triangle& triangle : triangles) {
    for (Index& corner : triangle) {
      if (renamed[corner] == no_index) {
        renamed[corner] = static_cast<Index>(used.size());
        used.push_back(vertices[corner]);
      }
      corner = renamed[corner];
    }
  }
  vertices = std::move(used);
  return triangles;
}

}  // namespace abut::detail
