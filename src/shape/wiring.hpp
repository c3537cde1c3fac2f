#pragma once

#include <span>
#include <vector>

#include "abut/shape.hpp"
#include "shape/on_demand.hpp"

namespace abut::detail {

/// A mesh's triangles as they were given, which all its deformed copies share.
class Wiring {
 public:
  Wiring(std::vector<Triangle> triangles, std::size_t vertex_count)
      : triangles_(std::move(triangles)), vertex_count_(vertex_count) {
    triangles_.shrink_to_fit();
  }

  std::span<const Triangle> triangles() const { return triangles_; }
  std::size_t vertex_count() const { return vertex_count_; }

  /// For each triangle, a bit for each corner and each edge that it is the first to have. Edge i
  /// leads from corner i to the next. Faces come before triangles that repeat a vertex.
  std::span<const std::uint8_t> owners() const {
    return owners_.get([this] { return find_owners(); }).bits;
  }
  static constexpr int first_edge_bit = 3;
  static bool owns_corner(unsigned bits, int i) { return (bits >> i & 1) != 0; }
  static bool owns_edge(unsigned bits, int i) { return owns_corner(bits, first_edge_bit + i); }

  std::size_t bytes() const {
    return sizeof(Wiring) + triangles_.capacity() * sizeof(Triangle) + owners_.bytes();
  }

 private:
  struct Owners {
    std::vector<std::uint8_t> bits;
    std::size_t bytes() const { return bits.capacity(); }
  };

  Owners find_owners() const;

  std::vector<Triangle> triangles_;
  std::size_t vertex_count_;
  OnDemand<Owners> owners_;
};

}  // namespace abut::detail
