#pragma once

#include <deque>
#include <span>
#include <vector>

#include "shape/mesh.hpp"

namespace abut::detail {

/// A shape as triangles, which are at most `sag` inside its surface.
struct Faceted {
  Shape shape{};
  double sag = 0;
  double bulge = 0;  ///< How far they may be outside it, as they are in a hole.
};

/// The distinct shapes among some parts, each of which is tessellated once, if it is asked for.
class Facets {
 public:
  /// Halfspaces are cut down to `region`, a box in the world. `parts` must outlive this.
  Facets(std::span<const Part> parts, const Aabb& region);

  /// Equal for parts that share a shape, and for primitives of one kind and size.
  std::uint32_t shape_number(std::size_t part) const { return numbers_[part]; }

  const Faceted& of(std::size_t part) const;

 private:
  std::span<const Part> parts_;
  Aabb region_;
  std::vector<std::uint32_t> numbers_;
  std::deque<OnDemand<Faceted>> faceted_;
};

}  // namespace abut::detail
