#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/io.hpp"
#include "io/place.hpp"

namespace abut::detail {

/// Collects polygons by index, and splits them into triangles once the vertices are known, as a
/// file may list its faces first. All the places are in one file and one unit.
class FaceList {
 public:
  /// Throws Error for fewer than three corners, or beyond the limits.
  void add(std::span<const std::uint32_t> corners, const Place& place);

  std::size_t triangle_count() const { return triangles_.size(); }

  /// The mesh, with no spare capacity. Every index must be in range. Throws Error for a flat
  /// polygon that crosses itself.
  MeshData finish(std::vector<Vec3> vertices, Warnings& warnings) &&;

 private:
  // Until the end, a polygon's corners are kept as a fan in the place of its triangles.
  struct Polygon {
    std::uint32_t first_triangle = 0, triangle_count = 0;
    std::uint64_t place_number = 0;
  };

  std::vector<Triangle> triangles_;
  std::vector<Polygon> polygons_;
  Place place_;
};

/// `index`, which counts from 0. Throws Error unless it is below `vertex_count`.
std::uint32_t checked_index(std::int64_t index, std::uint64_t vertex_count, const Place& place);

/// Throws Error if `count` of `things` is over `limit`.
void require_at_most(std::uint64_t count, std::uint64_t limit, std::string_view things,
                     const Place& place);

}  // namespace abut::detail
