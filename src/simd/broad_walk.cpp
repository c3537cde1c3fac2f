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

// Every visit tests its first eight rows, then those with more test their next eight, and so on. A
// loop for each visit would mispredict its end, and so would a branch on whether it found a pair.
class RowScan {
 public:
  static constexpr std::size_t most_visits = 256;

  HWY_INLINE explicit RowScan(const BoxRows& rows)
      : lo_{rows.lo[0].data(), rows.lo[1].data(), rows.lo[2].data()},
        hi_{rows.hi[0].data(), rows.hi[1].data(), rows.hi[2].data()},
        tag_(rows.tag.data()) {}

  // Returns how many tests it made.
  HWY_INLINE std::size_t run(std::span<const CellVisit> visits, NumberPairs& found) const {
    std::array<std::uint32_t, most_visits> waiting;
    std::array<Hit, most_visits> hits;
    std::size_t count = 0, tests = 0;
    for (std::uint32_t i = 0; i < visits.size(); ++i) {
      waiting[count] = i;
      count += visits[i].start < visits[i].end ? 1 : 0;
    }
    for (std::uint32_t done = 0; count > 0; done += EightBoxes::width) {
      std::size_t more = 0, hit_count = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const CellVisit& visit = visits[waiting[i]];
        const std::uint32_t row = visit.start + done, left = visit.end - row;
        const unsigned lanes = test(visit, row) & ((1U << std::min(left, 8U)) - 1);
        hits[hit_count] = {visit.tag >> first_bits, row, lanes};
        hit_count += lanes != 0 ? 1 : 0;
        waiting[more] = waiting[i];
        more += left > EightBoxes::width ? 1 : 0;
      }
      write({hits.data(), hit_count}, found);
      tests += std::exchange(count, more);
    }
    return tests;
  }

 private:
  struct Hit {
    std::uint32_t number, row, lanes;
  };

  HWY_INLINE unsigned test(const CellVisit& visit, std::size_t row) const {
    const Probe probe(visit.box);
    const Numbers missing = hn::AndNot(all(visit.tag), all(first_everywhere));
    unsigned lanes = 0;
    ABUT_UNROLL for (int at = 0; at < EightBoxes::width; at += lane_count<float>) {
      const std::size_t i = row + at;
      const NumberMask hit = probe.overlaps({load(lo_[0] + i), load(lo_[1] + i), load(lo_[2] + i)},
                                            {load(hi_[0] + i), load(hi_[1] + i), load(hi_[2] + i)});
      const NumberMask here = hn::Eq(hn::And(load(tag_ + i), missing), missing);
      std::uint8_t bits[8];
      hn::StoreMaskBits(Tag<std::uint32_t>(), hn::And(hit, here), bits);
      lanes |= unsigned{bits[0]} << at;
    }
    return lanes;
  }

  // A lane from every hit, then another from those with more, and so on.
  HWY_INLINE void write(std::span<Hit> hits, NumberPairs& found) const {
    while (!hits.empty()) {
      const auto [first, second] = found.room_for(hits.size());
      std::size_t more = 0;
      for (std::size_t i = 0; i < hits.size(); ++i) {
        const auto [number, row, lanes] = hits[i];
        first[i] = number;
        second[i] = tag_[row + std::countr_zero(lanes)] >> first_bits;
        hits[more] = {number, row, lanes & (lanes - 1)};
        more += (lanes & (lanes - 1)) != 0 ? 1 : 0;
      }
      found.resize(found.size() + hits.size());
      hits = hits.first(more);
    }
  }

  const float *lo_[3], *hi_[3];
  const std::uint32_t* tag_;
};

HWY_FLATTEN bool visit_rows(const BoxRows& rows, std::span<const CellVisit> visits, double& budget,
                            NumberPairs& found) {
  const RowScan scan(rows);
  while (!visits.empty()) {
    const std::size_t count = std::min(visits.size(), RowScan::most_visits);
    budget -= static_cast<double>(scan.run(visits.first(count), found));
    if (budget < -static_cast<double>(found.size())) return false;
    visits = visits.subspan(count);
  }
  return true;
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

HWY_EXPORT(visit_rows);
HWY_EXPORT(pair_leaves);
HWY_EXPORT(probe_tree);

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
