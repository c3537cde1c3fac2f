#include "world/cell_index.hpp"

#include <numeric>
#include <utility>

namespace abut::detail {

inline CellIndex::Reach CellIndex::reach_of(const FlatBox& box) const {
  Reach reach{{}, {}, 0};
  for (int axis = 0; axis < 3; ++axis) {
    const auto first = static_cast<std::uint32_t>(lattice_.step(axis, box.lo[axis])),
               last = static_cast<std::uint32_t>(lattice_.step(axis, box.hi[axis]));
    if (axis == lattice_.along) {
      reach.key = first | last << 16;
    } else {
      reach.first[axis] = static_cast<std::uint16_t>(first);
      reach.last[axis] = static_cast<std::uint16_t>(last);
    }
  }
  return reach;
}

// Calls visit(cell, first bits, 1) for each cell. Most boxes are in one to four columns, and for
// them it saves mispredicted branches to visit all four, with a 0 for those that don't count.
template <class Visit>
inline void CellIndex::for_cells(const Reach& reach, Visit visit) const {
  constexpr std::uint32_t all = BoxRows::first_everywhere;
  const auto [first, last, key] = reach;
  const std::uint32_t corner =
      first[0] * stride_[0] + first[1] * stride_[1] + first[2] * stride_[2];
  if (lattice_.along >= 0) {
    const int u = next(lattice_.along), v = previous(lattice_.along);
    const std::uint32_t more_u = reach.last[u] - reach.first[u],
                        more_v = reach.last[v] - reach.first[v];
    if ((more_u | more_v) <= 1) {
      const std::uint32_t step_u = stride_[u], step_v = stride_[v];
      visit(corner, all, 1U);
      visit(corner + step_u, all ^ 1U << u, more_u);
      visit(corner + step_v, all ^ 1U << v, more_v);
      visit(corner + step_u + step_v, all ^ 1U << u ^ 1U << v, more_u & more_v);
      return;
    }
  }
  for (std::uint32_t x = 0; first[0] + x <= last[0]; ++x) {
    for (std::uint32_t y = 0; first[1] + y <= last[1]; ++y) {
      for (std::uint32_t z = 0; first[2] + z <= last[2]; ++z) {
        visit(corner + x * stride_[0] + y * stride_[1] + z * stride_[2],
              (x == 0 ? 1U : 0U) | (y == 0 ? 2U : 0U) | (z == 0 ? 4U : 0U), 1U);
      }
    }
  }
}

// A radix sort, by the low byte of the start and then the high.
void CellIndex::order_by_key() {
  order_.resize(reaches_.size());
  if (lattice_.along < 0) return std::iota(order_.begin(), order_.end(), 0);
  std::array<std::array<std::uint32_t, 256>, 2> places{};
  for (const Reach& reach : reaches_) {
    ++places[0][reach.key & 255];
    ++places[1][reach.key >> 8 & 255];
  }
  for (auto& counts : places) std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0U);
  spare_order_.resize(reaches_.size());
  for (std::uint32_t i = 0; i < reaches_.size(); ++i)
    spare_order_[places[0][reaches_[i].key & 255]++] = i;
  for (const std::uint32_t i : spare_order_) order_[places[1][reaches_[i].key >> 8 & 255]++] = i;
}

void CellIndex::sort_into_cells(std::span<const NumberedBox> boxes, const Lattice& lattice) {
  reaches_.resize(boxes.size());
  // Large boxes may have escaped the sample that the lattice was made from.
  for (lattice_ = lattice;; lattice_.coarsen()) {
    std::size_t entries = 0;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const auto [first, last, key] = reaches_[i] = reach_of(boxes[i].box);
      entries += std::size_t{1} * (last[0] - first[0] + 1) * (last[1] - first[1] + 1) *
                 (last[2] - first[2] + 1);
    }
    if (entries <= 6 * boxes.size()) break;
  }
  const auto across = static_cast<std::uint32_t>(lattice_.cells(2));
  stride_ = {across * lattice_.cells(1), across, 1};
  // Visits that don't count may be a step beyond the last cell on each axis.
  const std::size_t cells = lattice_.cell_count();
  starts_.assign(cells + stride_[0] + stride_[1] + 3, 0);
  std::uint32_t* const counts = starts_.data() + 2;
  for (const Reach& reach : reaches_) {
    for_cells(reach,
              [=](std::uint32_t cell, std::uint32_t, std::uint32_t n) { counts[cell] += n; });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  order_by_key();
  const std::uint32_t unused = starts_.back();
  entries_.resize(unused + 1);
  // Filling a cell moves its start on to be that of the next.
  std::uint32_t *const ends = starts_.data() + 1, *const entries = entries_.data();
  for (const std::uint32_t i : order_) {
    for_cells(reaches_[i], [=](std::uint32_t cell, std::uint32_t firsts, std::uint32_t n) {
      const std::uint32_t end = ends[cell];
      entries[unused ^ ((unused ^ end) & -n)] = i << BoxRows::first_bits | firsts;
      ends[cell] = end + n;
    });
  }
}

void CellIndex::gather(std::span<const NumberedBox> boxes, std::size_t cell, std::size_t at) {
  const std::size_t count = starts_[cell + 1] - starts_[cell];
  rows_.make_room(at + count + BoxRows::spare);
  const std::array lo{&rows_.lo[0][at], &rows_.lo[1][at], &rows_.lo[2][at]};
  const std::array hi{&rows_.hi[0][at], &rows_.hi[1][at], &rows_.hi[2][at]};
  std::uint32_t *const tag = &rows_.tag[at], *const key = &rows_.key[at];
  const std::uint32_t* const entries = &entries_[starts_[cell]];
  const Reach* const reaches = reaches_.data();
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t index = entries[i] >> BoxRows::first_bits;
    const auto& [box, number] = boxes[index];
    for (int axis = 0; axis < 3; ++axis) {
      lo[axis][i] = box.lo[axis];
      hi[axis][i] = box.hi[axis];
    }
    tag[i] = number << BoxRows::first_bits | (entries[i] & BoxRows::first_everywhere);
    key[i] = reaches[index].key;
  }
  std::fill_n(lo[0] + count, BoxRows::spare, std::numeric_limits<float>::quiet_NaN());
}

bool CellIndex::find_pairs(std::span<const NumberedBox> boxes, const Lattice& lattice,
                           double budget, NumberPairs& found) {
  sort_into_cells(boxes, lattice);
  budget -= static_cast<double>(found.size());
  for (std::size_t cell = 0; cell < lattice_.cell_count(); ++cell) {
    const std::size_t count = starts_[cell + 1] - starts_[cell];
    if (count < 2) continue;
    gather(boxes, cell, 0);
    if (!sweep_cell(rows_, count, budget, found)) return false;
  }
  return true;
}

void CellIndex::freeze(std::span<const NumberedBox> boxes, const Lattice& lattice) {
  sort_into_cells(boxes, lattice);
  const std::size_t cells = lattice_.cell_count(), entries = starts_[cells];
  // About two entries to a band.
  const std::size_t bands = std::bit_floor(
      std::clamp<std::size_t>(entries / cells, 1, lattice_.along < 0 ? 1 : Lattice::key_count));
  band_shift_ = 16 - std::countr_zero(bands);
  doors_.resize(cells * bands);
  rows_.make_room(entries + cells * BoxRows::spare);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    auto row = static_cast<std::uint32_t>(starts_[cell] + cell * BoxRows::spare);
    const std::uint32_t end = row + (starts_[cell + 1] - starts_[cell]);
    gather(boxes, cell, row);
    for (std::size_t band = 0; band < bands; ++band) {
      while (row < end && rows_.key[row] >> 16 >> band_shift_ < band) ++row;
      doors_[cell * bands + band] = row;
    }
  }
}

bool CellIndex::find_against(std::span<const NumberedBox> boxes, double budget,
                             NumberPairs& found) {
  constexpr std::size_t batch = 256;
  budget -= static_cast<double>(found.size());
  const auto last_cell = static_cast<std::uint32_t>(lattice_.cell_count() - 1);
  std::size_t count = 0;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Reach reach = reach_of(boxes[i].box);
    const std::uint32_t band = (reach.key & 0xffff) >> band_shift_;
    for_cells(reach, [&](std::uint32_t given, std::uint32_t firsts, std::uint32_t n) {
      const std::uint32_t cell = std::min(given, last_cell);
      if (count == visits_.size()) visits_.resize(2 * count + batch);
      visits_[count] = {boxes[i].box, boxes[i].number << BoxRows::first_bits | firsts, reach.key,
                        doors_[(std::size_t{cell} << (16 - band_shift_)) + band],
                        static_cast<std::uint32_t>(starts_[cell + 1] + cell * BoxRows::spare)};
      count += n;
    });
    if (count < batch && i + 1 < boxes.size()) continue;
    if (!visit_cells(rows_, {visits_.data(), std::exchange(count, 0)}, budget, found)) return false;
  }
  return true;
}

}  // namespace abut::detail
