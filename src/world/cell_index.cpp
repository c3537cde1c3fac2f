#include "world/cell_index.hpp"

#include <numeric>

namespace abut::detail {
namespace {

// So many boxes are tested together, and their rows stay in the fastest cache.
constexpr std::size_t visit_batch = 256;

template <class Item>
Item* with_room(std::vector<Item>& items, std::size_t size) {
  if (items.size() < size) items.resize(size + size / 2);
  return items.data();
}

}  // namespace

void CellIndex::set_lattice(const Lattice& lattice) {
  lattice_ = lattice;
  const int inner = std::max(lattice.along, 0);
  stride_[inner] = 1;
  stride_[next(inner)] = lattice.steps(inner);
  stride_[previous(inner)] = lattice.steps(inner) * lattice.steps(next(inner));
  cell_buckets_ = lattice.along < 0 ? 1 : lattice.steps(inner);
}

// Lists boxes from `next_box` on until there are `most` entries or more, and returns how many. Most
// boxes are in one to four columns, and writing all four saves mispredicted branches.
std::size_t CellIndex::list_entries(std::span<const NumberedBox> boxes, std::size_t& next_box,
                                    std::size_t most) {
  const Lattice lattice = lattice_;
  const int along = std::max(lattice.along, 0), u = next(along), v = previous(along);
  const std::uint32_t step_u = stride_[u], step_v = stride_[v];
  Entry* entries = with_room(listed_, most + 4);
  std::size_t count = 0, i = next_box;
  for (; i < boxes.size() && count < most; ++i) {
    const auto [first, more] = lattice.steps_of(boxes[i].box);
    const std::uint32_t corner = first[along] + first[u] * step_u + first[v] * step_v;
    const auto tag = static_cast<std::uint32_t>(i << first_bits | first_everywhere);
    const std::uint32_t length = lattice.along < 0 ? 0 : more[along], layers = more[along] - length;
    const auto write = [&](std::uint32_t bucket, std::uint32_t later, std::uint32_t counts) {
      entries[count] = {tag ^ later, bucket, bucket + length};
      count += counts;
    };
    if ((more[u] | more[v] | layers << 1) <= 1) {
      write(corner, 0, 1);
      write(corner + step_u, 1, more[u]);
      write(corner + step_v, 2, more[v]);
      write(corner + step_u + step_v, 3, more[u] & more[v]);
      continue;
    }
    const std::size_t cells = std::size_t{more[u] + 1} * (more[v] + 1) * (layers + 1);
    entries = with_room(listed_, std::max(count + cells, most) + 4);
    for (std::uint32_t x = 0; x <= more[u]; ++x) {
      for (std::uint32_t y = 0; y <= more[v]; ++y) {
        for (std::uint32_t z = 0; z <= layers; ++z) {
          write(corner + x * step_u + y * step_v + z,
                (x > 0 ? 1 : 0) | (y > 0 ? 2 : 0) | (z > 0 ? 4 : 0), 1);
        }
      }
    }
  }
  next_box = i;
  return count;
}

// One counting sort puts the entries in their cells, and in order along each.
void CellIndex::sort_into_buckets(std::span<const NumberedBox> boxes, const Lattice& lattice) {
  std::size_t count = 0;
  for (set_lattice(lattice);; set_lattice(lattice_.coarser())) {
    // Large boxes may have escaped the sample that the lattice was made from.
    std::size_t done = 0;
    count = list_entries(boxes, done, (lattice.along < 0 ? 6 : 3) * boxes.size());
    if (done == boxes.size()) break;
  }
  const std::span listed(listed_.data(), count);
  starts_.assign(lattice_.step_count() + 2, 0);
  for (const Entry& entry : listed) ++starts_[entry.first_bucket + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  // Filling a bucket moves its start on to be that of the next.
  Entry* const sorted = with_room(sorted_, count);
  std::uint32_t* const ends = starts_.data() + 1;
  for (const Entry entry : listed) sorted[ends[entry.first_bucket]++] = entry;
}

// Fills the rows from a run of sorted entries. If `visiting`, each is to visit those after it.
template <bool visiting>
void CellIndex::gather(std::span<const NumberedBox> boxes, std::uint32_t begin, std::uint32_t end) {
  const std::uint32_t count = end - begin;
  rows_.make_room(count);
  const std::array lo{rows_.lo[0].data(), rows_.lo[1].data(), rows_.lo[2].data()};
  const std::array hi{rows_.hi[0].data(), rows_.hi[1].data(), rows_.hi[2].data()};
  std::uint32_t* const tags = rows_.tag.data();
  CellVisit* const visits = with_room(visits_, visiting ? count : 0);
  const Entry* const entries = sorted_.data() + begin;
  const std::uint32_t *const ends = starts_.data() + 1, all_after = starts_.back() - begin;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (constexpr std::uint32_t ahead = 24; i + ahead < all_after) {
      const NumberedBox& later = boxes[entries[i + ahead].tag >> first_bits];
      __builtin_prefetch(&later);
      __builtin_prefetch(&later.number);
    }
    const Entry entry = entries[i];
    const NumberedBox& given = boxes[entry.tag >> first_bits];
    const std::uint32_t tag = given.number << first_bits | (entry.tag & first_everywhere);
    for (int axis = 0; axis < 3; ++axis) {
      lo[axis][i] = given.box.lo[axis];
      hi[axis][i] = given.box.hi[axis];
    }
    tags[i] = tag;
    if constexpr (visiting) visits[i] = {given.box, tag, i + 1, ends[entry.last_bucket] - begin};
  }
}

bool CellIndex::find_pairs(std::span<const NumberedBox> boxes, const Lattice& lattice,
                           double budget, NumberPairs& found) {
  sort_into_buckets(boxes, lattice);
  budget -= static_cast<double>(found.size());
  const std::size_t buckets = lattice_.step_count();
  std::uint32_t begin = 0;
  for (std::size_t bucket = cell_buckets_; bucket <= buckets; bucket += cell_buckets_) {
    const std::uint32_t end = starts_[bucket];
    if (end - begin < visit_batch / 2 && bucket < buckets) continue;
    gather<true>(boxes, begin, end);
    if (!visit_cells(rows_, {visits_.data(), end - begin}, budget, found)) return false;
    begin = end;
  }
  return true;
}

void CellIndex::freeze(std::span<const NumberedBox> boxes, const Lattice& lattice) {
  sort_into_buckets(boxes, lattice);
  const std::uint32_t count = starts_.back();
  gather<false>(boxes, 0, count);
  doors_.resize(lattice_.step_count());
  std::uint32_t entry = 0;
  for (std::uint32_t bucket = 0; bucket < doors_.size(); ++bucket) {
    while (entry < count && sorted_[entry].last_bucket < bucket) ++entry;
    doors_[bucket] = entry;
  }
}

bool CellIndex::find_against(std::span<const NumberedBox> boxes, double budget,
                             NumberPairs& found) {
  budget -= static_cast<double>(found.size());
  for (std::size_t done = 0; done < boxes.size();) {
    const std::size_t count = list_entries(boxes, done, visit_batch);
    CellVisit* const visits = with_room(visits_, count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [tag, first, last] = listed_[i];
      const auto& [box, number] = boxes[tag >> first_bits];
      visits[i] = {box, number << first_bits | (tag & first_everywhere), doors_[first],
                   starts_[last + 1]};
    }
    if (!visit_cells(rows_, {visits, count}, budget, found)) return false;
  }
  return true;
}

}  // namespace abut::detail
