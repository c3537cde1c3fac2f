#pragma once

#include <optional>

#include "convex/manifold.hpp"
#include "query/convex_pair.hpp"
#include "query/leaves.hpp"

// A pair of leaves comes down to pairs of convex pieces: a convex shape, a triangle, a halfspace,
// or a cell of a curved shape. Queries see only these, so none of them has a case for any pair of
// shapes.

namespace abut::detail {

/// Two convex pieces in one frame. The first is a halfspace if `difference` is null.
class PiecePair {
 public:
  PiecePair(const Difference& difference, const Pose& frame, ConvexMemory* memory = nullptr)
      : difference_(&difference), frame_(frame), memory_(memory) {}

  /// For a halfspace, whose separation from anything is known at once. The second is `core` if it
  /// is not null.
  PiecePair(const Separation& separation, const Core* core, const Pose& frame)
      : known_(&separation), core_(core), frame_(frame) {}

  /// For two cells of which one is curved. Their points are known, and are on the true surfaces.
  PiecePair(const Difference& cells, const Separation& separation, const Manifold& manifold,
            double tolerance, const Pose& frame)
      : difference_(&cells),
        known_(&separation),
        listed_(&manifold),
        tolerance_(tolerance),
        frame_(frame) {}

  /// False proves that they are further apart than `margin`.
  bool within(double margin) const {
    return known_ != nullptr ? known_->lower <= margin
                             : pieces_within(*difference_, margin, memory_);
  }

  /// `asked` if it is given, else the default for these pieces.
  double tolerance(Tolerance asked) const;

  /// In the pair's frame.
  Separation separation(const SeparationGoal& goal) const {
    return known_ != nullptr ? *known_ : separate_pieces(*difference_, goal, memory_);
  }

  /// The places that are within `limit`, in the pair's frame.
  Manifold manifold(const Separation& separation, double limit, double tolerance) const;

  /// The gap between the planes that bound them across a unit vector in the pair's frame. It is
  /// minus infinity for a halfspace.
  double gap_along(Vec3 direction) const {
    if (difference_ == nullptr) return -infinity;
    return dot(direction, difference_->lowest(direction).at) / difference_->scale() -
           difference_->a().radius - difference_->b().radius;
  }

  /// Takes the pair's frame into the world.
  const Pose& frame() const { return frame_; }

  std::array<std::uint32_t, 2> elements{};

 private:
  const Difference* difference_ = nullptr;
  const Separation* known_ = nullptr;
  const Manifold* listed_ = nullptr;
  double tolerance_ = 0;
  const Core* core_ = nullptr;
  const Pose& frame_;
  ConvexMemory* memory_ = nullptr;
};

class PieceVisitor {
 public:
  /// Returns the signed distance beyond which pairs no longer matter. Minus infinity ends the walk.
  virtual double visit(const PiecePair& pair) = 0;

 protected:
  ~PieceVisitor() = default;
};

struct PieceSearch {
  double limit;
  Counters& counters;
  // These two are for curved shapes.
  Tolerance tolerance{};
  bool proves_depth = false;  ///< Whether the deepest pair's `upper` should be tight.
};

void walk_pieces(const Leaflet& a, const Leaflet& b, const PieceSearch& search,
                 PieceVisitor& visitor);

/// Calls visit(pair), as PieceVisitor::visit, for every pair of pieces that may be within the
/// limit. The kind of `a` must not come after that of `b`.
template <class Visit>
void visit_pieces(const Leaflet& a, const Leaflet& b, const PieceSearch& search, Visit visit) {
  struct Visitor final : PieceVisitor {
    explicit Visitor(Visit& given) : function(given) {}
    double visit(const PiecePair& pair) override { return function(pair); }
    Visit& function;
  } visitor(visit);
  walk_pieces(a, b, search, visitor);
}

/// If `a` is a solid mesh and `b` is convex: a point of b, in the world, if it is inside a. If it
/// is not, and no pieces meet, they are disjoint.
std::optional<Vec3> buried_convex(const Leaflet& a, const Leaflet& b, Counters& counters);

}  // namespace abut::detail
