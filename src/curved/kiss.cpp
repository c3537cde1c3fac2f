// A point has n among its normals if it is the nearest one to itself plus a length of n. So the
// answer is a fixed point of a map on the two places and n, which needs only first derivatives and
// treats faces, edges and corners alike. Its Jacobian is taken by differences.

#include "curved/kiss.hpp"

namespace abut::detail {
namespace {

constexpr int unknowns = 9;
using State = std::array<Vec3, 3>;  // A place on each shape, and the normal times the lever.

double inner(const State& p, const State& q) {
  return dot(p[0], q[0]) + dot(p[1], q[1]) + dot(p[2], q[2]);
}

State moved(State state, int unknown, double amount) {
  state[unknown / 3] = state[unknown / 3] + Mat3().row[unknown % 3] * amount;
  return state;
}

// The least-squares solution, by Cholesky's method. The damping picks one where there are many, as
// between parallel faces.
std::array<double, unknowns> least_squares(const std::array<State, unknowns>& columns,
                                           const State& wanted) {
  constexpr double damping = 1e-11;
  std::array<std::array<double, unknowns>, unknowns> factor{};
  std::array<double, unknowns> x{};
  for (int i = 0; i < unknowns; ++i) {
    x[i] = inner(columns[i], wanted);
    for (int j = 0; j <= i; ++j) {
      double sum = inner(columns[i], columns[j]);
      for (int k = 0; k < j; ++k) sum -= factor[i][k] * factor[j][k];
      factor[i][j] = j < i ? sum / factor[j][j] : std::sqrt(std::max(sum, 0.0) + damping);
      x[i] = j < i ? x[i] - factor[i][j] * x[j] : x[i] / factor[i][i];
    }
  }
  for (int i = unknowns - 1; i >= 0; --i) {
    for (int j = i + 1; j < unknowns; ++j) x[i] -= factor[j][i] * x[j];
    x[i] /= factor[i][i];
  }
  return x;
}

class Kiss {
 public:
  Kiss(const CellGauge& gauge, const Witness& start) : gauge_(gauge), start_(start) {
    const auto [small, large] =
        std::minmax({gauge.a.root()->core.size(), gauge.b.root()->core.size()});
    lever_ = std::max({small / 16, large / 4096, length(gauge.step(start)) / 4});
  }

  std::optional<Witness> run() {
    constexpr int most_steps = 12;
    const double nudge = std::sqrt(lever_) * std::sqrt(gauge_.error) / 32;
    State state{start_.a.place, start_.b.place, start_.normal * lever_};
    std::array<State, unknowns> columns;
    double before = 0, least = infinity;
    int setbacks = 0;
    for (int steps = 0; steps < most_steps; ++steps) {
      const State miss = residual(state);
      const double size = std::sqrt(inner(miss, miss));
      if (size <= gauge_.error) return confirmed(state, miss);
      // One step may cross from a face on to an edge, and seem to lose ground.
      setbacks += size < least / 2 ? 0 : 1;
      least = std::min(least, size);
      if (setbacks > 3 || !(size < 64 * lever_)) break;
      for (int i = 0; i < unknowns && size > before / 64; ++i) {
        const State other = residual(moved(state, i, nudge));
        for (int k = 0; k < 3; ++k) columns[i][k] = (miss[k] - other[k]) / nudge;
      }
      before = size;
      const std::array<double, unknowns> change = least_squares(columns, miss);
      for (int i = 0; i < unknowns; ++i) state = moved(state, i, change[i]);
    }
    return std::nullopt;
  }

 private:
  static Site site_at(const Cells& cells, const Site& start, Vec3 place) {
    return {start.cell, cells.point_at({start.cell, {}, place}), place};
  }

  State residual(const State& state) const {
    const Site a = site_at(gauge_.a, start_.a, state[0]), b = site_at(gauge_.b, start_.b, state[1]);
    const Vec3 normal = state[2] / length(state[2]), on_b = gauge_.b_in_a.apply(b.point);
    const Vec3 step = on_b - a.point, out = step + normal * (lever_ - dot(normal, step));
    const Site next_a = site_at(gauge_.a, a, gauge_.a.toward(a, a.point + out));
    const Vec3 left = a.point + out - next_a.point;
    return {next_a.place - a.place, gauge_.b.toward(b, gauge_.to_b(on_b - out)) - b.place,
            left * (lever_ / length(left)) - state[2]};
  }

  // The map's own results are in the shapes' domains, where Newton's may lie just outside.
  std::optional<Witness> confirmed(const State& state, const State& miss) const {
    const std::optional<Site> a = gauge_.a.confirm(site_at(gauge_.a, start_.a, state[0] + miss[0]));
    const std::optional<Site> b = gauge_.b.confirm(site_at(gauge_.b, start_.b, state[1] + miss[1]));
    if (!a || !b) return std::nullopt;
    return Witness{*a, *b, unit(state[2] + miss[2])};
  }

  const CellGauge& gauge_;
  const Witness& start_;
  double lever_;
};

}  // namespace

std::optional<Witness> kiss(const CellGauge& gauge, const Witness& start) {
  if (start.normal == Vec3{} || start.a.cell->is_mixed || start.b.cell->is_mixed)
    return std::nullopt;
  return Kiss(gauge, start).run();
}

}  // namespace abut::detail
