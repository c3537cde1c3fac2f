// Finds the overlaps among aligned boxes, in the cells of a lattice or in a tree.

#include "simd/broad_walks.hpp"
#include "simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/broad_walk.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {

using Numbers = Lanes<std::uint32_t>;
using NumberMask = hn::Mask<Tag<std::uint32_t>>;

// One box in every lane.
class Probe {
 public:
  HWY_INLINE explicit Probe(const FlatBox& box)
      : lo_(spread(box.lo.data())), hi_(spread(box.hi.data())) {}

  HWY_INLINE NumberMask overlaps(const Point<Lanes<float>>& lo,
                                 const Point<Lanes<float>>& hi) const {
    const auto on = [&](int axis) HWY_ATTR {
      return hn::And(hn::Le(lo[axis], hi_[axis]), hn::Le(lo_[axis], hi[axis]));
    };
    return hn::RebindMask(Tag<std::uint32_t>(), hn::And(on(0), hn::And(on(1), on(2))));
  }

  HWY_INLINE NumberMask overlaps(const EightBoxes& boxes, int at) const {
    return overlaps(load_points(boxes.lo, at), load_points(boxes.hi, at));
  }

 private:
  Point<Lanes<float>> lo_, hi_;
};

// Writes pairs with no branch on whether there are any.
class PairWriter {
 public:
  HWY_INLINE explicit PairWriter(NumberPairs& found) : found_(found), size_(found.size()) {}
  PairWriter(const PairWriter&) = delete;
  PairWriter& operator=(const PairWriter&) = delete;
  HWY_INLINE ~PairWriter() { found_.resize(size_); }

  HWY_INLINE std::size_t size() const { return size_; }

  HWY_INLINE void make_room(std::size_t more) {
    if (size_ + more + EightBoxes::width <= room_) return;
    constexpr std::size_t extra = 256;
    found_.resize(size_);
    const auto [first, second] = found_.room_for(more + extra);
    first_ = first - size_;
    second_ = second - size_;
    room_ = size_ + more + extra;
  }

  HWY_INLINE void add(Numbers own, Numbers others, NumberMask hit) {
    store(own, first_ + size_);
    size_ += hn::CompressStore(others, hit, Tag<std::uint32_t>(), second_ + size_);
  }

 private:
  NumberPairs& found_;
  std::uint32_t *first_ = nullptr, *second_ = nullptr;
  std::size_t size_, room_ = 0;
};

class RowScan {
 public:
  HWY_INLINE explicit RowScan(const BoxRows& rows)
      : lo_{rows.lo[0].data(), rows.lo[1].data(), rows.lo[2].data()},
        hi_{rows.hi[0].data(), rows.hi[1].data(), rows.hi[2].data()},
        tag_(rows.tag.data()),
        key_(rows.key.data()) {}

  HWY_INLINE CellVisit after(std::uint32_t i, std::uint32_t end) const {
    const FlatBox box{{lo_[0][i], lo_[1][i], lo_[2][i]}, {hi_[0][i], hi_[1][i], hi_[2][i]}};
    return {box, tag_[i], key_[i], i + 1, end};
  }

  // Tests eight at a time until one starts beyond the box's end. Returns how many times.
  HWY_INLINE std::int64_t run(const CellVisit& visit, PairWriter& writer) const {
    const Probe probe(visit.box);
    const Numbers own = all(visit.tag >> BoxRows::first_bits);
    const Numbers firsts = all(visit.tag | ~BoxRows::first_everywhere);
    writer.make_room(visit.end - visit.start);
    std::size_t at = visit.start;
    do {
      ABUT_UNROLL for (int part = 0; part < EightBoxes::width; part += lane_count<float>) {
        const std::size_t i = at + part;
        const Numbers tags = load(tag_ + i);
        const NumberMask hit =
            probe.overlaps({load(lo_[0] + i), load(lo_[1] + i), load(lo_[2] + i)},
                           {load(hi_[0] + i), load(hi_[1] + i), load(hi_[2] + i)});
        writer.add(own, hn::ShiftRight<BoxRows::first_bits>(tags),
                   hn::And(hit, hn::Eq(hn::Or(tags, firsts), all(~std::uint32_t{0}))));
      }
      at += EightBoxes::width;
    } while ((at < visit.end) & ((key_[at - 1] & 0xffff) <= visit.key >> 16));
    return static_cast<std::int64_t>((at - visit.start) / EightBoxes::width);
  }

 private:
  const float *lo_[3], *hi_[3];
  const std::uint32_t *tag_, *key_;
};

template <class VisitAt>
HWY_INLINE bool run_visits(const RowScan& scan, std::size_t count, VisitAt visit_at, double& budget,
                           NumberPairs& found) {
  PairWriter writer(found);
  const auto allowed = static_cast<std::int64_t>(std::min(budget, 1e18));
  std::int64_t tests = 0;
  for (std::size_t i = 0; i < count; ++i) {
    tests += scan.run(visit_at(i), writer);
    if (tests - allowed > static_cast<std::int64_t>(writer.size())) return false;
  }
  budget -= static_cast<double>(tests);
  return true;
}

HWY_FLATTEN bool sweep_rows(const BoxRows& rows, std::size_t count, double& budget,
                            NumberPairs& found) {
  const RowScan scan(rows);
  const auto visit_at = [&](std::size_t i) HWY_ATTR {
    return scan.after(static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(count));
  };
  return run_visits(scan, count - 1, visit_at, budget, found);
}

HWY_FLATTEN bool visit_rows(const BoxRows& rows, std::span<const CellVisit> visits, double& budget,
                            NumberPairs& found) {
  const auto visit_at = [&](std::size_t i) HWY_ATTR { return visits[i]; };
  return run_visits(RowScan(rows), visits.size(), visit_at, budget, found);
}

// Calls at_leaf(index) for each leaf whose bound overlaps the probe.
template <class AtLeaf>
HWY_INLINE void walk_to_leaves(const PackedTree& tree, const Probe& probe, AtLeaf at_leaf) {
  std::array<std::uint32_t, PackedTree::most_waiting> waiting;
  waiting[0] = static_cast<std::uint32_t>(tree.nodes().size() - 1);
  for (std::size_t count = 1; count > 0;) {
    const std::uint32_t index = waiting[--count];
    if (index < tree.leaf_count()) {
      at_leaf(index);
      continue;
    }
    const EightBoxes& node = tree.nodes()[index];
    ABUT_UNROLL for (int at = 0; at < EightBoxes::width; at += lane_count<float>) {
      count += hn::CompressStore(load(node.number + at), probe.overlaps(node, at),
                                 Tag<std::uint32_t>(), &waiting[count]);
    }
  }
}

// Tests the lanes of `leaf` from `first` on.
HWY_INLINE void test_leaf(const Probe& probe, std::uint32_t number, const EightBoxes& leaf,
                          int first, PairWriter& writer) {
  const Tag<std::uint32_t> tag;
  ABUT_UNROLL for (int at = 0; at < EightBoxes::width; at += lane_count<float>) {
    const NumberMask skipped = hn::FirstN(tag, std::max(first - at, 0));
    writer.add(all(number), load(leaf.number + at), hn::AndNot(skipped, probe.overlaps(leaf, at)));
  }
}

HWY_FLATTEN void pair_leaves(const PackedTree& tree, NumberPairs& found) {
  PairWriter writer(found);
  for (std::uint32_t own = 0; own < tree.leaf_count(); ++own) {
    const EightBoxes& leaf = tree.nodes()[own];
    walk_to_leaves(tree, Probe(bound_of(leaf)), [&](std::uint32_t other) HWY_ATTR {
      if (other < own) return;
      writer.make_room(std::size_t{EightBoxes::width} * EightBoxes::width);
      for (int lane = 0; lane < EightBoxes::width; ++lane) {
        test_leaf(Probe(leaf[lane]), leaf.number[lane], tree.nodes()[other],
                  other == own ? lane + 1 : 0, writer);
      }
    });
  }
}

HWY_FLATTEN void probe_tree(const PackedTree& tree, std::span<const NumberedBox> boxes,
                            NumberPairs& found) {
  if (tree.nodes().empty()) return;
  PairWriter writer(found);
  for (const NumberedBox& given : boxes) {
    const Probe probe(given.box);
    walk_to_leaves(tree, probe, [&](std::uint32_t leaf) HWY_ATTR {
      writer.make_room(EightBoxes::width);
      test_leaf(probe, given.number, tree.nodes()[leaf], 0, writer);
    });
  }
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(sweep_rows);
HWY_EXPORT(visit_rows);
HWY_EXPORT(pair_leaves);
HWY_EXPORT(probe_tree);

bool sweep_cell(const BoxRows& rows, std::size_t count, double& budget, NumberPairs& found) {
  return HWY_DYNAMIC_DISPATCH(sweep_rows)(rows, count, budget, found);
}

bool visit_cells(const BoxRows& rows, std::span<const CellVisit> visits, double& budget,
                 NumberPairs& found) {
  return HWY_DYNAMIC_DISPATCH(visit_rows)(rows, visits, budget, found);
}

void pairs_in_tree(const PackedTree& tree, NumberPairs& found) {
  HWY_DYNAMIC_DISPATCH(pair_leaves)(tree, found);
}

void boxes_against_tree(const PackedTree& tree, std::span<const NumberedBox> boxes,
                        NumberPairs& found) {
  HWY_DYNAMIC_DISPATCH(probe_tree)(tree, boxes, found);
}

}  // namespace abut::detail
#endif
