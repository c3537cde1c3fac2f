#include "tree/cluster.hpp"

#include <algorithm>

namespace abut::detail {
namespace {

template <class T>
using Boxes = std::span<TriangleBox<T>>;

// Longer runs choose their cut from an evenly spaced sample of this many boxes.
constexpr std::size_t max_cut_sample = 512;

constexpr std::size_t leaves_for(std::size_t triangles) {
  return (triangles + tree_width - 1) / tree_width;
}

// Twice the centre. Only the order matters.
template <class T>
Quad<T> middle(const TriangleBox<T>& box) {
  return box.lo + box.hi;
}

template <class T>
struct Run {
  Boxes<T> boxes;
  T spread = 0;  // The squared diagonal.
};

template <class T>
Run<T> measured(Boxes<T> boxes, const QuadRange<T>& range) {
  const Quad<T> size = range.hi - range.lo;
  return {boxes, size[0] * size[0] + size[1] * size[1] + size[2] * size[2]};
}

// Moves the boxes whose middle is below `limit` to the front, with no branch to mispredict.
template <class T>
std::size_t partition(Boxes<T> boxes, int axis, T limit) {
  std::size_t below = 0;
  for (TriangleBox<T>& slot : boxes) {
    const bool low = slot.lo[axis] + slot.hi[axis] < limit;
    std::swap(slot, boxes[below]);
    below += low ? 1 : 0;
  }
  return below;
}

template <class T>
std::array<Run<T>, 2> halve(Boxes<T> boxes) {
  QuadRange<T> middles;
  for (const TriangleBox<T>& box : boxes) middles.add(middle(box));
  const Quad<T> size = middles.hi - middles.lo;
  const int axis = longest_axis({size[0], size[1], size[2]});
  const std::size_t half = leaves_for(boxes.size()) / 2 * tree_width;
  // Ties go by index, so the halves don't depend on the standard library.
  std::ranges::sort(boxes, {}, [axis](const TriangleBox<T>& box) {
    return std::pair<T, std::uint32_t>(box.lo[axis] + box.hi[axis], box.triangle());
  });
  return {measured(boxes.first(half), middles), measured(boxes.subspan(half), middles)};
}

// The surface area heuristic over `Bins` slabs on each axis. A side costs its area times the
// leaves that it needs, which keeps leaves full.
template <class T, int Bins>
std::array<Run<T>, 2> cut(Boxes<T> boxes) {
  const std::size_t stride = 1 + (boxes.size() - 1) / max_cut_sample;
  QuadRange<T> middles;
  for (std::size_t i = 0; i < boxes.size(); i += stride) middles.add(middle(boxes[i]));
  constexpr T least_span = 0x1p-80;
  const Quad<T> span = middles.hi - middles.lo + least_span;
  const Quad<T> scale = Quad<T>{1, 1, 1, 0} * static_cast<T>(Bins - 0.01) / span;

  QuadRange<T> ranges[3][Bins];
  std::uint32_t counts[3][Bins] = {};
  for (std::size_t i = 0; i < boxes.size(); i += stride) {
    const TriangleBox<T>& box = boxes[i];
    const IntQuad bin = __builtin_convertvector((middle(box) - middles.lo) * scale, IntQuad);
    for (int axis = 0; axis < 3; ++axis) {
      ranges[axis][bin[axis]].add(box.lo, box.hi);
      counts[axis][bin[axis]] += static_cast<std::uint32_t>(stride);
    }
  }

  T least = std::numeric_limits<T>::max();
  int best = -1;
  for (int axis = 0; axis < 3; ++axis) {
    T above_cost[Bins];
    QuadRange<T> above, below;
    std::uint32_t above_count = 0, below_count = 0;
    for (int bin = Bins - 1; bin > 0; --bin) {
      above.add(ranges[axis][bin]);
      above_count += counts[axis][bin];
      above_cost[bin] = above.area() * static_cast<T>(static_cast<int>(leaves_for(above_count)));
    }
    if (above_count == 0) continue;  // The first and last bins are in use unless all are in one.
    for (int bin = 1; bin < Bins; ++bin) {
      below.add(ranges[axis][bin - 1]);
      below_count += counts[axis][bin - 1];
      const T cost = below.area() * static_cast<T>(static_cast<int>(leaves_for(below_count))) +
                     above_cost[bin];
      best = cost < least ? axis * Bins + bin : best;
      least = std::min(least, cost);
    }
  }
  if (best < 0) return halve(boxes);

  const int axis = best / Bins, bin = best % Bins;
  const std::size_t count = partition<T>(boxes, axis, middles.lo[axis] + bin / scale[axis]);
  if (count == 0 || count == boxes.size()) return halve(boxes);
  std::array<QuadRange<T>, 2> sides;
  for (int i = 0; i < Bins; ++i) sides[i < bin ? 0 : 1].add(ranges[axis][i]);
  return {measured(boxes.first(count), sides[0]), measured(boxes.subspan(count), sides[1])};
}

}  // namespace

template <class T>
Clusters<T> divide(Boxes<T> boxes, bool evenly) {
  // A run that fits one node of leaves is left whole: cutting it makes half-empty nodes.
  constexpr std::size_t node_of_leaves = 56, few_boxes = 32;
  const bool bottom = boxes.size() <= std::size_t{tree_width} * tree_width;
  const std::size_t finished = bottom || evenly ? tree_width : node_of_leaves;
  std::array<Run<T>, tree_width> runs{Run<T>{boxes}};
  int count = 1;
  while (count < tree_width) {
    Run<T>* widest = nullptr;
    for (Run<T>& run : std::span(runs).first(count)) {
      if (run.boxes.size() <= finished) continue;
      if (widest == nullptr || (bottom || evenly ? run.boxes.size() > widest->boxes.size()
                                                 : run.spread > widest->spread)) {
        widest = &run;
      }
    }
    if (widest == nullptr) break;
    const Boxes<T> whole = widest->boxes;
    const std::array<Run<T>, 2> sides =
        evenly ? halve(whole) : (whole.size() <= few_boxes ? cut<T, 8>(whole) : cut<T, 16>(whole));
    *widest = sides[0];
    runs[count++] = sides[1];
  }
  Clusters<T> clusters;
  for (; clusters.count < count; ++clusters.count) {
    clusters.members[clusters.count] = runs[clusters.count].boxes;
  }
  return clusters;
}

template Clusters<float> divide(Boxes<float>, bool);
template Clusters<double> divide(Boxes<double>, bool);

}  // namespace abut::detail
