#pragma once

#include <array>
#include <utility>

#include "convex/difference.hpp"
#include "shape/compound.hpp"

// Every query on two shapes comes down to pairs of leaves: shapes that are not compounds.

namespace abut::detail {

/// A leaf in its place in the world.
struct Leaflet {
  const Geometry& geometry;
  const Pose& pose;
  std::uint32_t part = 0;

  Geometry::Kind kind() const { return geometry.kind(); }
};

/// A compound's tree, or for any other shape a tree of one leaf.
class LeafTree {
 public:
  LeafTree(const Geometry& geometry, const Pose& pose)
      : geometry_(geometry),
        pose_(pose),
        only_{geometry.own_bounds(), 0, 0},
        compound_(geometry.kind() == Compound::own_kind ? &geometry.as<Compound>() : nullptr) {}

  const Compound::Branch& operator[](std::uint32_t branch) const {
    return compound_ != nullptr ? compound_->branches()[branch] : only_;
  }
  const Pose& pose() const { return pose_; }

  template <class Visit>
  auto with_leaf(std::uint32_t branch, Visit visit) const {
    if (compound_ == nullptr) return visit(Leaflet{geometry_, pose_});
    const Compound::Child& child = compound_->children()[(*this)[branch].child];
    return visit(Leaflet{*child.geometry, pose_ * child.pose, child.part});
  }

 private:
  const Geometry& geometry_;
  const Pose& pose_;
  Compound::Branch only_;
  const Compound* compound_;
};

/// Hears of pairs of leaves.
class LeafVisitor {
 public:
  /// Returns the distance beyond which pairs no longer matter. A negative one ends the walk.
  virtual double visit(const Leaflet& a, const Leaflet& b) = 0;

 protected:
  ~LeafVisitor() = default;
};

void walk_leaves(const LeafTree& a, const LeafTree& b, double limit, LeafVisitor& visitor,
                 Counters& counters);

/// Calls visit(a's leaf, b's leaf), as LeafVisitor::visit, for every pair that may be within
/// `limit`, nearer ones first.
template <class Visit>
void visit_leaves(const Geometry& a, const Pose& pose_a, const Geometry& b, const Pose& pose_b,
                  double limit, Counters& counters, Visit visit) {
  if (a.kind() != Compound::own_kind && b.kind() != Compound::own_kind) {
    visit(Leaflet{a, pose_a}, Leaflet{b, pose_b});
    return;
  }
  struct Visitor final : LeafVisitor {
    explicit Visitor(Visit& given) : function(given) {}
    double visit(const Leaflet& first, const Leaflet& second) override {
      return function(first, second);
    }
    Visit& function;
  } visitor(visit);
  walk_leaves({a, pose_a}, {b, pose_b}, limit, visitor, counters);
}

/// The same answer, seen from the other shape.
template <class Answer>
void mirror(Answer& answer) {
  std::swap(answer.point_a, answer.point_b);
  std::swap(answer.feature_a, answer.feature_b);
  if constexpr (requires { answer.normal; }) answer.normal = Vec3{} - answer.normal;
}

}  // namespace abut::detail
