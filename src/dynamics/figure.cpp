#include "dynamics/figure.hpp"

#include "math/disjoint_sets.hpp"

namespace abut::detail::rigid {
namespace {

// A loop is taut if, cut open at a joint, unit masses would have less than this mobility there in
// some direction. For a chain between two points it is about the square of the slope.
constexpr double taut_mobility = 0.008;

// With less than this it has none, as across the plane of a flat linkage, and takes no load there.
constexpr double no_mobility = 1e-7;

}  // namespace

void Figure::lay_out(std::span<const Inertia> inertias) {
  const std::size_t count = rows.size();
  const auto ground = static_cast<std::uint32_t>(inertias.size());
  const auto node = [&](std::uint32_t body) {
    return inertias[body].inverse_mass > 0 ? body : ground;
  };
  DisjointSets joined(ground + 1);
  std::vector<std::size_t> first_of_body(inertias.size(), count);
  std::size_t joint = 0;  // Its first row. Each has two or three that slide, and then the others.
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t a = rows[i].a, b = rows[i].b;
    for (const std::uint32_t body : {a, b}) {
      if (node(body) != ground) first_of_body[body] = std::min(first_of_body[body], i);
    }
    first_.push_back(std::min(first_of_body[a], first_of_body[b]));
    origin_.push_back(lower_.size() - first_[i]);
    lower_.resize(lower_.size() + i - first_[i]);
    if (!rows[i].slides() || (i > 0 && rows[i - 1].slides() && i - joint < 3)) continue;
    joint = i;
    const bool is_prismatic = !rows[i + 2].slides();
    if (joined.first_of(node(a)) == joined.first_of(node(b)))
      closings_.emplace_back(i, i + (is_prismatic ? 2 : 3));
    joined.join(node(a), node(b));
  }
}

void Figure::eliminate(std::span<const Row> given, std::span<const Inertia> inertias,
                       std::size_t from) {
  for (std::size_t i = from; i < given.size(); ++i) {
    const Row& row = given[i];
    const Twist of_a = inertias[row.a].yield(row.on_a), of_b = inertias[row.b].yield(row.on_b);
    const auto effect_on = [&](std::uint32_t body, const Twist& direction) {
      return body == row.a ? power(direction, of_a) : (body == row.b ? power(direction, of_b) : 0);
    };
    const double own = power(row.on_a, of_a) + power(row.on_b, of_b);
    double pivot = own + softness_[i];
    for (std::size_t j = first_[i]; j < i; ++j) {
      double entry = effect_on(given[j].a, given[j].on_a) + effect_on(given[j].b, given[j].on_b);
      for (std::size_t k = std::max(first_[i], first_[j]); k < j; ++k)
        entry -= work_[k] * lower_[origin_[j] + k];
      work_[j] = entry;
      lower_[origin_[i] + j] = entry * inverse_pivots_[j];
      pivot -= entry * lower_[origin_[i] + j];
    }
    constexpr double implied = 1e-11;  // Well above the rounding in a pivot that should be zero.
    inverse_pivots_[i] = pivot > std::max(implied * own, least_pivots_[i]) ? 1 / pivot : 0;
  }
}

// The least eigenvalue, to within a factor of three, of what the rows before leave of these rows'
// mobility. Those that are left out don't count.
double Figure::least_mobility(std::size_t begin, std::size_t end) const {
  std::array<Vec3, 3> roots{};  // The mobility is the sum of their squares.
  int rank = 0;
  for (std::size_t j = begin; j < end; ++j) {
    if (inverse_pivots_[j] == 0) continue;
    Vec3 column = rows[j].on_b.linear;
    for (std::size_t i = j + 1; i < end; ++i)
      column = column + rows[i].on_b.linear * lower_[origin_[i] + j];
    roots[rank++] = column / std::sqrt(inverse_pivots_[j]);
  }
  if (rank == 0) return infinity;
  const auto square = [](Vec3 v) { return dot(v, v); };
  const auto [p, q, r] = roots;
  const double volume = dot(p, cross(q, r));
  // The sums of the products of none, one, two and three eigenvalues.
  const std::array sums{1.0, square(p) + square(q) + square(r),
                        square(cross(p, q)) + square(cross(q, r)) + square(cross(r, p)),
                        volume * volume};
  return sums[rank] / sums[rank - 1];
}

// Only the joints' places count, and not the masses, so each link is taken as a unit mass that is
// spread over its own anchors.
void Figure::measure_slack(std::span<const Inertia> inertias) {
  struct Anchors {
    Symmetric weight;
    Vec3 sum;
    double spread = 0, count = 0;
  };
  std::vector<Anchors> anchors(inertias.size());
  std::vector<Row> centred = rows;
  const auto for_sliding_ends = [&](auto visit) {
    for (Row& row : centred) {
      if (!row.slides()) continue;
      if (inertias[row.a].inverse_mass > 0) visit(anchors[row.a], row.on_a);
      if (inertias[row.b].inverse_mass > 0) visit(anchors[row.b], row.on_b);
    }
  };
  for_sliding_ends([](Anchors& own, const Twist& end) {
    own.weight = own.weight + Symmetric::scaling(1) - Symmetric::square_of(end.linear);
    own.sum = own.sum + cross(end.linear, end.angular);
    ++own.count;
  });
  double widest = least_size;
  for_sliding_ends([&](Anchors& own, Twist& end) {
    end.angular = end.angular - cross(own.weight.solve(own.sum), end.linear);
    own.spread += dot(end.angular, end.angular) / own.count;
    widest = std::max(widest, own.spread);
  });
  std::vector<Inertia> units(inertias.size());
  for (const std::uint32_t link : links)
    units[link] = {1, Symmetric::scaling(1 / std::max(anchors[link].spread, 1e-6 * widest))};
  std::size_t done = 0;
  for (const auto& [begin, end] : closings_) {
    std::ranges::fill(std::span(least_pivots_).first(end).subspan(begin), no_mobility);
    eliminate(std::span(centred).first(end), units, done);
    const double least = least_mobility(begin, end);
    for (std::size_t i = begin; i < end; ++i) {
      taut_[i] = least < 8 * taut_mobility;
      softness_[i] = std::max(taut_mobility - least, 0.0);
      least_pivots_[i] = inverse_pivots_[i] == 0 && softness_[i] == 0 ? infinity : 0;
    }
    done = begin;  // The loops that follow must see this one give way.
  }
  for (std::size_t i = 0; i < rows.size(); ++i)
    softness_[i] *= inertias[rows[i].a].inverse_mass + inertias[rows[i].b].inverse_mass;
}

void Figure::factor(std::span<const Inertia> inertias) {
  const std::size_t count = rows.size();
  wanted.assign(count, 0);
  impulses.assign(count, 0);
  softness_.assign(count, 0);
  least_pivots_.assign(count, 0);
  taut_.assign(count, false);
  work_.resize(count);
  inverse_pivots_.resize(count);
  if (first_.empty()) lay_out(inertias);
  if (!closings_.empty()) measure_slack(inertias);
  eliminate(rows, inertias, 0);
}

// Turns the speeds in `work_` into the impulses that cause them.
void Figure::solve_and_apply(std::span<const Inertia> inertias, std::span<Twist> velocities) {
  const std::size_t count = rows.size();
  for (std::size_t i = 0; i < count; ++i) {
    double sum = work_[i];
    for (std::size_t j = first_[i]; j < i; ++j) sum -= lower_[origin_[i] + j] * work_[j];
    work_[i] = sum;
  }
  for (std::size_t i = 0; i < count; ++i) work_[i] *= inverse_pivots_[i];
  Twist on_a, on_b;
  for (std::size_t i = count; i-- > 0;) {
    const double impulse = work_[i];
    for (std::size_t j = first_[i]; j < i; ++j) work_[j] -= lower_[origin_[i] + j] * impulse;
    const Row& row = rows[i];
    on_a += row.on_a * impulse;
    on_b += row.on_b * impulse;
    if (i > 0 && rows[i - 1].a == row.a && rows[i - 1].b == row.b) continue;
    velocities[row.a] += inertias[row.a].yield(std::exchange(on_a, {}));
    velocities[row.b] += inertias[row.b].yield(std::exchange(on_b, {}));
  }
}

void Figure::obey(std::span<const Inertia> inertias, std::span<Twist> velocities) {
  for (std::size_t i = 0; i < rows.size(); ++i)
    work_[i] = wanted[i] - rows[i].speed(velocities) - softness_[i] * impulses[i];
  solve_and_apply(inertias, velocities);
  for (std::size_t i = 0; i < rows.size(); ++i) impulses[i] += work_[i];
}

void Figure::allow(std::span<const Inertia> inertias, std::span<Twist> changes) {
  for (std::size_t i = 0; i < rows.size(); ++i) work_[i] = -rows[i].speed(changes);
  solve_and_apply(inertias, changes);
}

}  // namespace abut::detail::rigid
