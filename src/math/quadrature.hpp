#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "abut/pose.hpp"

namespace abut::detail {

/// An amount, such as a volume, and its first moment.
struct Heft {
  void add(const Heft& other, double times) {
    amount += other.amount * times;
    moment = moment + other.moment * times;
  }

  double amount = 0;
  Vec3 moment{};
};

struct Integral {
  Heft sum{};
  double error = 0;  ///< An estimate, for the amount.
};

/// Kronrod's rule of 15 points on [lo, hi]. The error comes from its difference with Gauss's rule
/// of 7. That may vanish by chance, so the difference on x times the function counts too, and the
/// sum is taken four times over.
template <class Function>
Integral kronrod(Function function, double lo, double hi) {
  struct Node {
    double at, weight, gauss_weight;
  };
  static constexpr std::array<Node, 8> nodes{
      {{0.991455371120812639, 0.022935322010529225, 0},
       {0.949107912342758525, 0.063092092629978553, 0.129484966168869693},
       {0.864864423359769073, 0.104790010322250184, 0},
       {0.741531185599394440, 0.140653259715525919, 0.279705391489276668},
       {0.586087235467691130, 0.169004726639267903, 0},
       {0.405845151377397167, 0.190350578064785410, 0.381830050505118945},
       {0.207784955007898468, 0.204432940075298892, 0},
       {0, 0.209482141084727828, 0.417959183673469388}}};
  const double middle = (lo + hi) / 2, half = (hi - lo) / 2;
  Heft sum;
  double even = 0, odd = 0;
  for (const Node& node : nodes) {
    const Heft left = function(middle - half * node.at);
    const Heft right = node.at > 0 ? function(middle + half * node.at) : Heft{};
    sum.add(left, node.weight * half);
    sum.add(right, node.weight * half);
    even += (right.amount + left.amount) * (node.weight - node.gauss_weight);
    odd += (right.amount - left.amount) * (node.weight - node.gauss_weight) * node.at;
  }
  return {sum, 4 * half * (std::abs(even) + std::abs(odd))};
}

/// Integrates from the first of `knots` to the last, halving the worst panel until the error is
/// within `tolerance` of the amount or the panels run out. The function must be smooth between
/// knots, of which there may be up to 128, but may go as a power 3/2 of the distance from one.
template <class Function>
Integral integrate(Function function, std::span<const double> knots, double tolerance) {
  struct Panel {
    std::size_t knot;
    double lo, hi;
    Integral integral;
  };
  // Going from knot to knot as 3s² - 2s³ turns such powers into whole ones.
  const auto panel = [&](std::size_t knot, double lo, double hi) {
    const double start = knots[knot], width = knots[knot + 1] - start;
    const auto eased = [&](double s) {
      Heft value;
      value.add(function(start + width * s * s * (3 - 2 * s)), 6 * width * s * (1 - s));
      return value;
    };
    return Panel{knot, lo, hi, kronrod(eased, lo, hi)};
  };
  std::array<Panel, 128> panels;
  std::size_t count = 0;
  for (; count + 1 < knots.size(); ++count) panels[count] = panel(count, 0, 1);
  for (;;) {
    Integral total;
    const std::span<Panel> used(panels.data(), count);
    for (const Panel& each : used) {
      total.sum.add(each.integral.sum, 1);
      total.error += each.integral.error;
    }
    if (total.error <= tolerance * std::abs(total.sum.amount) || count == panels.size())
      return total;
    Panel& worst =
        *std::ranges::max_element(used, {}, [](const Panel& each) { return each.integral.error; });
    const double middle = (worst.lo + worst.hi) / 2;
    panels[count++] = panel(worst.knot, middle, worst.hi);
    worst = panel(worst.knot, worst.lo, middle);
  }
}

}  // namespace abut::detail
