#pragma once

#include "curved/nearness.hpp"
#include "query/pieces.hpp"

namespace abut::detail {

/// Two leaves of which one at least is curved, in either order. Answers are in the world.
class CurvedPair {
 public:
  static bool suits(const Leaflet& a, const Leaflet& b) {
    return a.kind() == Geometry::Kind::curved || b.kind() == Geometry::Kind::curved;
  }

  CurvedPair(const Leaflet& a, const Leaflet& b, Tolerance asked, Counters& counters);
  CurvedPair(const CurvedPair&) = delete;
  CurvedPair& operator=(const CurvedPair&) = delete;
  ~CurvedPair() { counters_.volume_tests += gauge_.tests; }

  double tolerance() const { return tolerance_; }

  /// Without `prove` it makes no effort for the proof of a true answer.
  Verdict within(double margin, bool prove);

  /// Null if it is proved to be over `limit`. The features' parts are left at zero.
  std::optional<Distance> distance(double limit);

  /// As walk_pieces. Each piece is a cell, with its points moved on to the true surface.
  void walk(const PieceSearch& search, PieceVisitor& visitor);

  /// If a is a solid mesh whose surface b doesn't meet: whether any of b is inside it.
  Verdict burial();

 private:
  const Leaflet &a_, &b_;
  Counters& counters_;
  Placing b_in_a_;
  std::array<std::unique_ptr<Cells>, 2> cells_;
  CellGauge gauge_;
  double tolerance_;
};

/// The first point of a curved shape on a ray with a unit direction. All is in the shape's frame.
std::optional<RayHit> cast_at_curved(const Geometry& shape, const Ray& ray, double limit,
                                     Tolerance asked, Counters& counters);

}  // namespace abut::detail
