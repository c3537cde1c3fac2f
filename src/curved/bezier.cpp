#include "curved/bezier.hpp"

namespace abut::detail {

namespace {

// The Bernstein polynomials at one place, and their derivatives.
template <int Room>
struct Basis {
  Basis(int order, double t) {
    const double s = 1 - t;
    value[0] = 1;
    for (int degree = 1; degree < order; ++degree) {
      double before = 0;
      for (int i = 0; i < degree; ++i) {
        const double own = value[i];
        slope[i] = degree * (before - own);
        value[i] = t * before + s * own;
        before = own;
      }
      slope[degree] = degree * before;
      value[degree] = t * before;
    }
  }

  std::array<double, Room> value, slope;
};

// A fixed order lets the compiler unroll the loops. 0 stands for any.
template <int Order>
Tangents evaluate_net(const Bezier& patch, double u, double v) {
  constexpr int room = Order > 0 ? Order : max_degree + 1;
  const int rows = Order > 0 ? Order : patch.rows, columns = Order > 0 ? Order : patch.columns;
  const Basis<room> in_u(rows, u), in_v(columns, v);
  const Weighted* control = patch.net.data();
  Weighted sum{}, by_u{}, by_v{};
  for (int i = 0; i < rows; ++i) {
    Weighted row{}, row_by_v{};
    for (int j = 0; j < columns; ++j, ++control) {
      row = blend(row, 1, *control, in_v.value[j]);
      row_by_v = blend(row_by_v, 1, *control, in_v.slope[j]);
    }
    sum = blend(sum, 1, row, in_u.value[i]);
    by_u = blend(by_u, 1, row, in_u.slope[i]);
    by_v = blend(by_v, 1, row_by_v, in_u.value[i]);
  }
  const double scale = 1 / sum.weight;
  const Vec3 point = sum.point();
  return {point, (by_u.scaled - point * by_u.weight) * scale,
          (by_v.scaled - point * by_v.weight) * scale};
}

}  // namespace

Tangents Bezier::at(double u, double v) const {
  if (rows == 4 && columns == 4) return evaluate_net<4>(*this, u, v);
  if (rows == 3 && columns == 3) return evaluate_net<3>(*this, u, v);
  return evaluate_net<0>(*this, u, v);
}

void halve(std::span<const Weighted> net, int columns, int axis, std::span<Weighted> low,
           std::span<Weighted> high) {
  const NetLines lines(net.size(), columns, axis);
  const std::size_t step = lines.step;
  if (high.data() != net.data()) std::ranges::copy(net, high.begin());
  for (std::size_t line = 0; line < lines.count; ++line) {
    Weighted* const first = &high[line * lines.apart];
    for (std::size_t level = 0; level < lines.order; ++level) {
      low[line * lines.apart + level * step] = *first;
      for (std::size_t i = 0; i + level + 1 < lines.order; ++i) {
        Weighted& own = first[i * step];
        const Weighted& after = first[(i + 1) * step];
        own = {(own.scaled + after.scaled) * 0.5, (own.weight + after.weight) * 0.5};
      }
    }
  }
}

double net_sag(std::span<const Vec3> net, int columns, int axis) {
  const NetLines lines(net.size(), columns, axis);
  double sag = 0;
  for (std::size_t line = 0; line < lines.count; ++line) {
    const auto at = [&](std::size_t i) { return net[line * lines.apart + i * lines.step]; };
    for (std::size_t i = 1; i + 1 < lines.order; ++i)
      sag = std::max(sag, segment_gap(at(i), at(0), at(lines.order - 1)));
  }
  return sag;
}

void trim(std::span<Weighted> net, int columns, int axis, double from, double to) {
  const NetLines lines(net.size(), columns, axis);
  const double share = from / to;
  for (std::size_t line = 0; line < lines.count; ++line) {
    const auto at = [&](std::size_t i) -> Weighted& {
      return net[line * lines.apart + i * lines.step];
    };
    for (std::size_t level = 1; level < lines.order; ++level)
      for (std::size_t i = lines.order - 1; i >= level; --i)
        at(i) = blend(at(i - 1), 1 - to, at(i), to);
    for (std::size_t level = 1; level < lines.order; ++level)
      for (std::size_t i = 0; i + level < lines.order; ++i)
        at(i) = blend(at(i), 1 - share, at(i + 1), share);
  }
}

}  // namespace abut::detail
