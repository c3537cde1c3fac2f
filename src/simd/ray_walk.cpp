// Finds the triangles of one tree that a ray may hit. padding.md bounds the rounding.

#include "simd/targets.hpp"
#include "simd/walks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/ray_walk.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

// Works in the tree's own unit. The ray is measured from where it passes the tree's centre, so the
// padding doesn't grow with the distance to its start.
template <class T>
class RayWalk {
 public:
  using V = Lanes<T>;

  HWY_INLINE RayWalk(const BoxTree<T>& tree, const TreeRay& ray)
      : tree_(tree), scale_(1 / tree.extent.unit), lead_(-abut::dot(ray.start, ray.direction)) {
    const double reach = tree.extent.reach;
    const double error = ray.error + 16 * roundoff * detail::sum_norm(ray.start);
    const double padding = 32 * tree_roundoff<T> * reach + error;
    Vec3 middle = ray.start + ray.direction * lead_;
    misses_ = length(middle) > reach + padding;
    // A padding as large as this keeps every box, so the ray's place no longer matters.
    blind_ = padding > reach;
    if (misses_ || blind_) middle = {};
    padding_ = static_cast<T>((blind_ ? 2 * reach : padding) * scale_);
    for (int k = 0; k < 3; ++k) {
      middle_[k] = static_cast<T>(component(middle, k) * scale_);
      direction_[k] = static_cast<T>(component(ray.direction, k));
    }
    start_ = blind_ ? -far_away : position(0);
    end_ = position(ray.limit);
  }

  HWY_FLATTEN void run(TriangleVisitor& visitor, Counters& counters) {
    if (misses_) return;
    Waiting stack[(max_tree_depth + 1) * tree_width];
    stack[0] = {Link(0, false, 1), start_};
    for (int count = 1; count > 0;) {
      const auto [link, entry] = stack[--count];
      if (entry > end_) continue;
      if (link.is_leaf()) {
        counters.primitive_tests += link.count();
        const Leaf<T>& leaf = tree_.leaves[link.index()];
        for (unsigned lanes = test(leaf) & link.lanes(); lanes != 0; lanes &= lanes - 1) {
          end_ = position(visitor.visit(leaf.triangle[std::countr_zero(lanes)]));
        }
        continue;
      }
      counters.volume_tests += link.count();
      const Node<T>& node = tree_.nodes[link.index()];
      T entries[tree_width];
      const int base = count;
      for (unsigned lanes = test(node, entries) & link.lanes(); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        int at = count++;
        for (; at > base && stack[at - 1].entry < entries[lane]; --at) stack[at] = stack[at - 1];
        stack[at] = {node.child[lane], entries[lane]};
      }
    }
  }

 private:
  struct Waiting {
    Link link;
    T entry;
  };

  static constexpr T far_away = 64;  // Beyond every padded box.

  // Where the walk puts a distance from the ray's start.
  HWY_INLINE T position(double distance) const {
    if (blind_) return far_away;
    return static_cast<T>(std::clamp<double>((distance - lead_) * scale_, -far_away, far_away));
  }

  // Clips the ray between each pair of padded faces.
  HWY_INLINE unsigned test(const Node<T>& node, T* entries) const {
    unsigned kept = 0;
    for (int at = 0; at < tree_width; at += lane_count<T>) {
      const Triple<V> axes = load_triples(node.axis, at);
      const Point<V> centre = along(axes, load_points(node.centre, at) - spread(middle_));
      const Point<V> slope = along(axes, spread(direction_)), half = load_points(node.half, at);
      V enters = all(start_), leaves = all(end_);
      ABUT_UNROLL for (int k = 0; k < 3; ++k) {
        const V run = constant<V>(1) / hn::CopySign(hn::Abs(slope[k]) + tiny<V>(), slope[k]);
        const V reach = half[k] + all(padding_);
        const V first = (centre[k] - reach) * run, second = (centre[k] + reach) * run;
        enters = hn::Max(enters, hn::Min(first, second));
        leaves = hn::Min(leaves, hn::Max(first, second));
      }
      store(enters, entries + at);
      kept |= at_most(enters, leaves) << at;
    }
    return kept;
  }

  // The ray's line misses a triangle if a plane through it, parallel to an edge, does.
  HWY_INLINE unsigned test(const Leaf<T>& leaf) const {
    unsigned kept = 0;
    for (int at = 0; at < tree_width; at += lane_count<T>) {
      Triple<V> corner = load_triples(leaf.corner, at);
      const Triple<V> edge = edges_of(corner);
      ABUT_UNROLL for (int i = 0; i < 3; ++i) corner[i] = corner[i] - spread(middle_);
      V gap = constant<V>(0);
      ABUT_UNROLL for (int i = 0; i < 3; ++i) {
        const Point<V> normal = cross(edge[i], spread(direction_)), side = along(corner, normal);
        gap = hn::Max(
            gap, sub_mul(one_sided(side[0], side[1], side[2]), sum_norm(edge[i]), all(padding_)));
      }
      kept |= at_most(gap, tiny<V>()) << at;
    }
    return kept;
  }

  const BoxTree<T>& tree_;
  double scale_;
  double lead_;  // From the ray's start to where it passes the centre.
  T middle_[3], direction_[3];
  T padding_, start_, end_;
  bool misses_, blind_;
};

void walk_quick_ray(const BoxTree<float>& tree, const TreeRay& ray, TriangleVisitor& visitor,
                    Counters& counters) {
  RayWalk<float>(tree, ray).run(visitor, counters);
}

void walk_precise_ray(const BoxTree<double>& tree, const TreeRay& ray, TriangleVisitor& visitor,
                      Counters& counters) {
  RayWalk<double>(tree, ray).run(visitor, counters);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(walk_quick_ray);
HWY_EXPORT(walk_precise_ray);

void visit_along(const BoxTree<float>& tree, const TreeRay& ray, TriangleVisitor& visitor,
                 Counters& counters) {
  HWY_DYNAMIC_DISPATCH(walk_quick_ray)(tree, ray, visitor, counters);
}

void visit_along(const BoxTree<double>& tree, const TreeRay& ray, TriangleVisitor& visitor,
                 Counters& counters) {
  HWY_DYNAMIC_DISPATCH(walk_precise_ray)(tree, ray, visitor, counters);
}

}  // namespace abut::detail
#endif
