#include "tree/lattice.hpp"

namespace abut::detail {
namespace {

// Where most of the boxes lie, and their usual widths, from a sample without its extremes.
struct BoxCensus {
  explicit BoxCensus(std::span<const NumberedBox> boxes) {
    constexpr std::size_t most = 96, stride = 2'654'435'761;  // A prime, against regular orders.
    const std::size_t count = std::min(boxes.size(), most), outliers = count / 48;
    std::array<std::array<float, most>, 3> middles, widths;
    for (std::size_t i = 0; i < count; ++i) {
      const FlatBox& box = boxes[i * stride % boxes.size()].box;
      for (int axis = 0; axis < 3; ++axis) {
        middles[axis][i] = box.middle(axis);
        widths[axis][i] = box.width(axis);
      }
    }
    for (int axis = 0; axis < 3 && count > 0; ++axis) {
      const auto greatest = [&](const std::array<float, most>& values, float sign) {
        std::array<float, 3> top;  // In falling order.
        top.fill(-FlatBox::endless);
        for (std::size_t i = 0; i < count; ++i) {
          top[2] = std::max(top[2], std::min(top[1], sign * values[i]));
          top[1] = std::max(top[1], std::min(top[0], sign * values[i]));
          top[0] = std::max(top[0], sign * values[i]);
        }
        return sign * top[outliers];
      };
      const float widest = greatest(widths[axis], 1);
      for (std::size_t i = 0; i < count; ++i)
        width[axis] += std::min(widths[axis][i], widest) / static_cast<double>(count);
      const double lo = greatest(middles[axis], -1), hi = greatest(middles[axis], 1);
      size[axis] += 1.08 * (hi - lo) + width[axis];
      start[axis] = (lo + hi - size[axis]) / 2;
    }
  }

  // How many boxes would fit in a row.
  double room(int axis) const { return size[axis] / width[axis]; }

  std::array<double, 3> start{}, size{1e-25, 1e-25, 1e-25}, width{1e-25, 1e-25, 1e-25};
};

// Cuts the axes into about `wanted` cells in all, each at least `narrowest` boxes wide, and columns
// into about `buckets` steps in all.
Lattice cut_lattice(const BoxCensus& census, int along, double wanted, double narrowest,
                    double buckets) {
  std::array order{0, 1, 2};
  std::ranges::sort(order, {},
                    [&](int axis) { return axis == along ? infinity : census.room(axis); });
  const int cut = along < 0 ? 3 : 2;
  Lattice lattice{.along = along};
  for (int i = 0; i < 3; ++i) {
    const int axis = order[i];
    double steps = buckets;
    if (i < cut) {
      double volume = 1;
      for (int later = i; later < cut; ++later) volume *= census.room(order[later]);
      const double side = std::max(std::pow(volume / wanted, 1.0 / (cut - i)), narrowest);
      steps = census.room(axis) / side;
    }
    constexpr double most_steps = 1 << 22;  // Floats count them exactly.
    steps = std::clamp(std::round(steps), 1.0, most_steps);
    wanted /= steps;
    buckets /= steps;
    lattice.origin[axis] = static_cast<float>(census.start[axis]);
    lattice.scale[axis] = static_cast<float>(steps / census.size[axis]);
    lattice.wide[axis] = static_cast<float>(12 * census.width[axis]);
    lattice.last[axis] = static_cast<float>(steps - 1);
  }
  return lattice;
}

}  // namespace

// A sweep tests eight boxes at once, so a column should hold nearly so many in a box's length.
Lattice Lattice::of_columns(std::span<const NumberedBox> boxes) {
  const BoxCensus census(boxes);
  const int along = longest_axis({census.room(0), census.room(1), census.room(2)});
  const auto count = static_cast<double>(boxes.size() + 1);
  return cut_lattice(census, along, count / std::max(5 * census.room(along), 32.0), 3, count / 2);
}

Lattice Lattice::of_cubes(std::span<const NumberedBox> boxes) {
  return cut_lattice(BoxCensus(boxes), -1, static_cast<double>(boxes.size() + 1) / 8, 2, 1);
}

Lattice Lattice::coarser() const {
  Lattice coarse = *this;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == along) continue;
    coarse.last[axis] = std::floor(last[axis] / 2);
    coarse.scale[axis] /= 2;
  }
  return coarse;
}

}  // namespace abut::detail
