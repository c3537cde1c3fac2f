#pragma once

#include "curved/bezier.hpp"
#include "query/leaves.hpp"

// The parts of a curved leaf's surface that may cross another leaf's, as triangles in its own
// frame.

namespace abut::detail {

/// The spans of a NURBS surface in cells that can be refined one by one, as Revolved's are.
class SpanPieces {
 public:
  explicit SpanPieces(std::span<const Bezier> spans);

  std::size_t size() const { return nets_.size(); }

  /// How far the triangles may be from the surface.
  double sag() const { return sag_; }

  /// Quarters the cells that have a triangle marked, and drops the rest.
  void refine(const std::vector<bool>& triangle_is_near);

  /// Two for each cell, in order.
  MeshData triangles() const;

 private:
  void measure();

  int columns_;
  std::vector<std::vector<Weighted>> nets_;
  double sag_ = 0;
};

/// Of a leaf that has a formula. They are within `tolerance` of it wherever it comes near the
/// surface of `other`, and cover at least its part in `region`.
MeshData solid_surface_near(const Leaflet& solid, const Leaflet& other, const Aabb& region,
                            double tolerance);

}  // namespace abut::detail
