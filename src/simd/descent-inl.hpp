// One step down a pair of trees: one box or triangle, the probe, against the eight under another.

#if defined(ABUT_SIMD_DESCENT) == defined(HWY_TARGET_TOGGLE)
#ifdef ABUT_SIMD_DESCENT
#undef ABUT_SIMD_DESCENT
#else
#define ABUT_SIMD_DESCENT
#endif

#include "abut/query.hpp"
#include "simd/box_tests-inl.hpp"
#include "tree/tree_pair.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

/// A box is 8 · node + lane. A triangle is 8 · leaf + lane, with this bit set.
using Item = std::uint32_t;
inline constexpr Item triangle_bit = 1U << 31;

/// An item from each tree.
struct Items {
  Item of[2];
};

/// Each step takes one pair off the stack, and puts up to eight on, a level further down one tree.
inline constexpr int walk_stack_size = 2 * (max_tree_depth + 1) * (tree_width - 1) + 2 * tree_width;

/// What a step left to do.
template <class T>
struct Opened {
  int side;    ///< The tree that was opened.
  Item first;  ///< Its child in lane 0.
  Item probe;
  unsigned lanes;
  const Leaf<T>* leaf;  ///< If set, `lanes` are triangles still to be tested against the probe.

  HWY_INLINE Items child(int lane) const {
    const Item own = first + lane;
    return side == 0 ? Items{own, probe} : Items{probe, own};
  }
};

/// Works in a unit that makes the pair's span about 1, so that nothing overflows whatever the
/// meshes' sizes. Each test runs in the frame of the tree that is opened.
template <class T>
class Descent {
 public:
  using V = Lanes<T>;

  HWY_INLINE Descent(const Relation& relation, const std::array<const BoxTree<T>*, 2>& trees,
                     Counters& counters)
      : counters_(counters), scale_(normaliser(relation.span + relation.offset_error)) {
    padding_ = static_cast<T>(relation.padding<T>() * scale_);
    const Vec3 offset = relation.offset * scale_;
    const Mat3 back = transposed(relation.rotation);
    sides_[0] = side_of(*trees[0], relation.rotation, -(back * offset));
    sides_[1] = side_of(*trees[1], back, offset);
  }

  /// Multiplies a length to give it in the walk's unit.
  double scale() const { return scale_; }
  T padding() const { return padding_; }

  struct Choice {
    int side;
    Link link;
    Item probe;
  };

  /// The larger box is the one to open. A triangle is never opened.
  HWY_INLINE Choice choose(Items items) const {
    const Item a = items.of[0], b = items.of[1];
    int side = static_cast<int>(a >> 31);
    if (((a | b) & triangle_bit) == 0) side = size_of(1, b) > size_of(0, a) ? 1 : 0;
    const Item own = side == 0 ? a : b;
    return {side, sides_[side].nodes[own / 8].child[own % 8], a ^ b ^ own};
  }

  template <class Test>
  HWY_INLINE Opened<T> step(Items items, Test& test) {
    const auto [side, link, probe] = choose(items);
    return open(side, link, link.lanes(), probe, test);
  }

  /// Tests some lanes of a node or leaf against an item of the other tree.
  template <class Test>
  HWY_INLINE Opened<T> open(int side, Link link, unsigned lanes, Item probe, Test& test) {
    const Side &own = sides_[side], &other = sides_[1 - side];
    const Item first = link.index() * 8 + (link.is_leaf() ? triangle_bit : 0);
    const bool box_probe = (probe & triangle_bit) == 0;
    if (box_probe) {
      place_box(other, probe);
    } else {
      place_triangle(other, probe);
      if (link.is_leaf()) {
        counters_.primitive_tests += hwy::PopCount(lanes);
        return {side, first, probe, lanes, &own.leaves[link.index()]};
      }
    }
    counters_.volume_tests += hwy::PopCount(lanes);
    const V unit = all(own.unit);
    unsigned kept = 0;
    for (int at = 0; at < tree_width; at += lane_count<T>) {
      const unsigned live = lanes >> at & every_lane<T>;
      if (lane_count<T> < tree_width && live == 0) continue;
      if constexpr (requires { test.moving; }) {
        kept |= test(*this, side, link, box_probe, live, at) << at;
      } else if (!box_probe) {
        kept |= test(triangle_in_boxes(own.nodes[link.index()], at, unit), live, at) << at;
      } else if (link.is_leaf()) {
        kept |= test(triangles_in_box(own.leaves[link.index()], at, unit, this->probe(),
                                      probe_centre_, probe_half_),
                     live, at)
                << at;
      } else {
        kept |= test(box_and_boxes(own.nodes[link.index()], at, unit, this->probe(), probe_centre_,
                                   probe_half_),
                     live, at)
                << at;
      }
    }
    return {side, first, probe, kept, nullptr};
  }

  /// The last step's probe: a triangle's corners, or a box's axes.
  HWY_INLINE Triple<V> probe() const {
    return {spread(probe_[0]), spread(probe_[1]), spread(probe_[2])};
  }

  HWY_INLINE Point<V> probe_centre() const { return spread(probe_centre_); }
  HWY_INLINE Point<V> probe_half() const { return spread(probe_half_); }

  /// Multiplies a length that one side's tree stores.
  HWY_INLINE V unit(int side) const { return all(sides_[side].unit); }
  HWY_INLINE const Node<T>& node(int side, Link at) const { return sides_[side].nodes[at.index()]; }
  HWY_INLINE const Leaf<T>& leaf(int side, Link at) const {
    return sides_[side].leaves[at.index()];
  }

  /// The triangles of an opened leaf, from lane `at` on.
  HWY_INLINE Triple<V> triangles(const Opened<T>& opened, int at) const {
    const Triple<V> stored = load_triples(opened.leaf->corner, at);
    const V unit = all(sides_[opened.side].unit);
    return {stored[0] * unit, stored[1] * unit, stored[2] * unit};
  }

  /// The indices, in their meshes, of the probe and of one triangle of an opened leaf.
  HWY_INLINE Items triangle_indices(const Opened<T>& opened, int lane) const {
    const Item at = opened.probe & ~triangle_bit;
    const Item probe = sides_[1 - opened.side].leaves[at / 8].triangle[at % 8];
    const Item own = opened.leaf->triangle[lane];
    return opened.side == 0 ? Items{own, probe} : Items{probe, own};
  }

 private:
  struct Side {
    // Into the other tree's frame: the images of the three axes, the same times `unit`, the origin.
    alignas(4 * sizeof(T)) T turn[3][4], turn_scaled[3][4], origin[4];
    const Node<T>* nodes;
    const Leaf<T>* leaves;
    T unit;  // Of the stored coordinates.
  };

  HWY_INLINE Side side_of(const BoxTree<T>& tree, const Mat3& images, Vec3 origin) const {
    Side side{};
    side.nodes = tree.nodes.data();
    side.leaves = tree.leaves.data();
    side.unit = static_cast<T>(tree.extent.unit * scale_);
    ABUT_UNROLL for (int k = 0; k < 4; ++k) {
      side.origin[k] = k < 3 ? static_cast<T>(component(origin, k)) : 0;
      ABUT_UNROLL for (int i = 0; i < 3; ++i) {
        side.turn[i][k] = k < 3 ? static_cast<T>(component(images.row[i], k)) : 0;
        side.turn_scaled[i][k] = side.turn[i][k] * side.unit;
      }
    }
    return side;
  }

  HWY_INLINE T size_of(int side, Item box) const {
    return sides_[side].nodes[box / 8].size[box % 8] * sides_[side].unit;
  }

  // One lane of three rows, as a point or as a direction, into the other tree's frame.
  template <bool IsPoint>
  static HWY_INLINE void carry(const Side& side, const T (&rows)[3][tree_width], Item lane,
                               T (&out)[4]) {
    const hn::CappedTag<T, 4> tag;
    const auto& turn = IsPoint ? side.turn_scaled : side.turn;
    for (std::size_t at = 0; at < 4; at += hn::MaxLanes(tag)) {
      auto sum = hn::Load(tag, turn[0] + at) * hn::Set(tag, rows[0][lane]);
      sum = mul_add(hn::Load(tag, turn[1] + at), hn::Set(tag, rows[1][lane]), sum);
      sum = mul_add(hn::Load(tag, turn[2] + at), hn::Set(tag, rows[2][lane]), sum);
      hn::Store(IsPoint ? sum + hn::Load(tag, side.origin + at) : sum, tag, out + at);
    }
  }

  HWY_INLINE void place_box(const Side& side, Item box) {
    const Node<T>& node = side.nodes[box / 8];
    carry<true>(side, node.centre, box % 8, probe_centre_);
    ABUT_UNROLL for (int i = 0; i < 3; ++i) {
      carry<false>(side, node.axis[i], box % 8, probe_[i]);
      probe_half_[i] = node.half[i][box % 8] * side.unit;
    }
  }

  HWY_INLINE void place_triangle(const Side& side, Item triangle) {
    const Leaf<T>& leaf = side.leaves[(triangle & ~triangle_bit) / 8];
    ABUT_UNROLL for (int i = 0; i < 3; ++i) {
      carry<true>(side, leaf.corner[i], triangle % 8, probe_[i]);
    }
  }

  // A box is symmetric, so the triangle may be given reflected in its centre.
  HWY_INLINE TriangleAndBox<V> triangle_in_boxes(const Node<T>& node, int at, V unit) const {
    const Triple<V> axes = load_triples(node.axis, at), corner = probe();
    const Point<V> centre = load_points(node.centre, at);
    return {{along(axes, scale_sub(centre, unit, corner[0])),
             along(axes, scale_sub(centre, unit, corner[1])),
             along(axes, scale_sub(centre, unit, corner[2]))},
            load_points(node.half, at) * unit};
  }

  Side sides_[2];
  alignas(4 * sizeof(T)) T probe_[3][4], probe_centre_[4], probe_half_[4];
  Counters& counters_;
  double scale_;
  T padding_;
};

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
