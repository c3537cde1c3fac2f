#pragma once

#include "math/require.hpp"
#include "query/curved_search.hpp"
#include "query/warm_start.hpp"
#include "shape/convex.hpp"

namespace abut::detail {

/// Two convex shapes. A query on them takes less time than the way through ShapePair would.
struct ConvexShapes {
  static std::optional<ConvexShapes> of(const Shape& a, const Shape& b) {
    const Geometry *first = Access::geometry(a).get(), *second = Access::geometry(b).get();
    if (first == nullptr || second == nullptr || first->kind() != Convex::own_kind ||
        second->kind() != Convex::own_kind)
      return std::nullopt;
    return ConvexShapes{first->as<Convex>().core(), second->as<Convex>().core()};
  }

  /// Checks the options of a query on two convex shapes, and counts it.
  template <class Options>
  static void admit(const Options& options) {
    require_length(options.tolerance, "tolerance");
    if (options.counters != nullptr) ++options.counters->primitive_tests;
  }

  const Core &a, &b;
};

/// The two shapes of a query, and the way into their leaves.
class ShapePair {
 public:
  template <class Options>
  ShapePair(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
            const Options& options)
      : a_(Access::geometry(a).get()),
        b_(Access::geometry(b).get()),
        pose_a_(pose_a),
        pose_b_(pose_b),
        tolerance_(options.tolerance),
        counters_(options.counters != nullptr ? *options.counters : uncounted_) {
    require_length(options.tolerance, "tolerance");
    if constexpr (requires { options.cache; }) {
      if (options.cache != nullptr && a_ != nullptr && b_ != nullptr)
        warm_ = WarmStart::of(options.cache, a, b);
    }
  }

  Counters& counters() const { return counters_; }
  WarmStart* warm() const { return warm_; }
  PieceSearch search(double limit) const { return {limit, counters_, tolerance_}; }

  /// Whether both shapes are convex, so that one pair of pieces is the whole of them.
  bool is_convex() const { return is_one_piece(a_) && is_one_piece(b_); }

  /// Calls visit(first, second, swapped), as LeafVisitor::visit, for the pairs of leaves that may
  /// be within `limit`. They are put in the order of their kinds, and `swapped` says that b's is
  /// first.
  template <class Visit>
  void for_leaves(double limit, Visit visit) const {
    if (a_ == nullptr || b_ == nullptr) return;
    visit_leaves(*a_, pose_a_, *b_, pose_b_, limit, counters_,
                 [&visit](const Leaflet& a, const Leaflet& b) {
                   const bool swapped = b.kind() < a.kind();
                   return visit(swapped ? b : a, swapped ? a : b, swapped);
                 });
  }

  /// Two leaves as meshes, if both are.
  static bool are_meshes(const Leaflet& a, const Leaflet& b) {
    return a.kind() == Mesh::own_kind && b.kind() == Mesh::own_kind;
  }
  MeshPair meshes(const Leaflet& a, const Leaflet& b) const {
    return {a.geometry.as<Mesh>(), a.pose, b.geometry.as<Mesh>(), b.pose, &counters_};
  }

  CurvedPair curved(const Leaflet& a, const Leaflet& b) const {
    return {a, b, tolerance_, counters_};
  }

 private:
  static bool is_one_piece(const Geometry* shape) {
    return shape != nullptr &&
           (shape->kind() == Geometry::Kind::convex || shape->kind() == Geometry::Kind::halfspace);
  }

  const Geometry *a_, *b_;
  const Pose &pose_a_, &pose_b_;
  Tolerance tolerance_;
  Counters uncounted_;
  Counters& counters_;
  WarmStart* warm_ = nullptr;
};

}  // namespace abut::detail
