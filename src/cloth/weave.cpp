#include "cloth/weave.hpp"

#include "tree/quad.hpp"

namespace abut::detail::drape {
namespace {

// Up to this strain, threads give way to a squeeze, as real ones do by buckling. A mesh of rigid
// triangles could fold only along its edges.
constexpr double soft_squeeze = 0.1, squeeze_stiffness = 0.1;

struct TwoPoints {
  static TwoPoints load(const Vec3* places, std::array<Index, 2> at) {
    const Vec3 &a = places[at[0]], &b = places[at[1]];
    return {Duo{a.x, b.x}, Duo{a.y, b.y}, Duo{a.z, b.z}};
  }
  void store(Vec3* places, std::array<Index, 2> at) const {
    for (int lane = 0; lane < 2; ++lane) places[at[lane]] = {x[lane], y[lane], z[lane]};
  }

  TwoPoints operator+(const TwoPoints& b) const { return {x + b.x, y + b.y, z + b.z}; }
  TwoPoints operator-(const TwoPoints& b) const { return {x - b.x, y - b.y, z - b.z}; }
  TwoPoints operator*(Duo scale) const { return {x * scale, y * scale, z * scale}; }
  Duo square() const { return x * x + y * y + z * z; }

  Duo x, y, z;
};

// Calls take(first, second) for pairs that share no particle, colour by colour, so that the
// processor can overlap them. One that is left over is paired with itself.
template <class Constraint, class Take>
void pair_by_colour(std::span<const Constraint> constraints, Take take) {
  Index low = no_index, high = 0;
  for (const Constraint& constraint : constraints) {
    low = std::min(low, std::ranges::min(constraint.particle));
    high = std::max(high, std::ranges::max(constraint.particle));
  }
  std::vector<std::uint64_t> used(constraints.empty() ? 0 : high - low + 1);
  constexpr int mixed = 63;  // For what is left once the colours run out.
  std::vector<std::pair<int, std::size_t>> order;
  for (const Constraint& constraint : constraints) {
    std::uint64_t taken = 0;
    for (const Index i : constraint.particle) taken |= used[i - low];
    const int colour = std::min(std::countr_one(taken), mixed);
    for (const Index i : constraint.particle) used[i - low] |= std::uint64_t{1} << colour;
    order.emplace_back(colour, order.size());
  }
  std::ranges::sort(order);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto [colour, first] = order[i];
    if (colour != mixed && i + 1 < order.size() && order[i + 1].first == colour) ++i;
    take(constraints[first], constraints[order[i].second]);
  }
}

}  // namespace

Weave::Weave(std::span<const Thread> threads, std::span<const Hinge> hinges) {
  pair_by_colour(threads, [this](const Thread& a, const Thread& b) {
    auto& both = threads_.emplace_back();
    for (int i = 0; i < 2; ++i) both.particle[i] = {a.particle[i], b.particle[i]};
    both.rest_squared = Duo{a.rest_squared, b.rest_squared};
    both.share = Duo{a.share, b.share};
  });
  pair_by_colour(hinges, [this](const Hinge& a, const Hinge& b) {
    auto& both = hinges_.emplace_back();
    for (int i = 0; i < 4; ++i) {
      both.particle[i] = {a.particle[i], b.particle[i]};
      both.share[i] = Duo{a.share[i], b.share[i]};
    }
    for (int i = 0; i < 3; ++i) both.weight[i] = Duo{a.weight[i], b.weight[i]};
    both.rest = Duo{a.rest, b.rest};
    flat_ = flat_ && a.rest == 0 && b.rest == 0;
  });
}

// (d² - r²) / (d² + r²) is the strain to first order, takes no root, and never overshoots.
void Weave::pull_threads(Vec3* places, double stiffness) const {
  for (const auto& thread : threads_) {
    const auto [i, j] = thread.particle;
    const TwoPoints a = TwoPoints::load(places, i), b = TwoPoints::load(places, j), edge = b - a;
    const Duo square = edge.square();
    const Duo strain = (square - thread.rest_squared) / (square + thread.rest_squared);
    const Duo soft = lane_min(strain * squeeze_stiffness, strain + soft_squeeze);
    const Duo pull = lane_max(strain, soft) * stiffness, first = pull * thread.share;
    (a + edge * first).store(places, i);
    (b + edge * (first - pull)).store(places, j);
  }
}

void Weave::flex_hinges(Vec3* places, double stiffness) const {
  const bool flat = flat_;
  for (const auto& hinge : hinges_) {
    const auto [i, j, k, l] = hinge.particle;
    const TwoPoints a = TwoPoints::load(places, i), b = TwoPoints::load(places, j),
                    c = TwoPoints::load(places, k), d = TwoPoints::load(places, l);
    TwoPoints bend =
        (b - a) * hinge.weight[0] + (c - a) * hinge.weight[1] + (d - a) * hinge.weight[2];
    Duo scale{stiffness, stiffness};
    if (!flat) {
      const Duo square = bend.square();
      scale *= 1 - hinge.rest / (Duo{std::sqrt(square[0]), std::sqrt(square[1])} + least_size);
    }
    bend = bend * scale;
    (a - bend * hinge.share[0]).store(places, i);
    (b - bend * hinge.share[1]).store(places, j);
    (c - bend * hinge.share[2]).store(places, k);
    (d - bend * hinge.share[3]).store(places, l);
  }
}

}  // namespace abut::detail::drape
