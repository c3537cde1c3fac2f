#include "dynamics/figure.hpp"

namespace abut::detail::rigid {

void Figure::factor(std::span<const Inertia> inertias) {
  const std::size_t count = rows.size();
  wanted.assign(count, 0);
  impulses.assign(count, 0);
  work_.resize(count);
  inverse_pivots_.resize(count);
  if (first_.empty()) {
    std::vector<std::size_t> first_of_body(inertias.size(), count);
    for (std::size_t i = 0; i < count; ++i) {
      for (const std::uint32_t body : {rows[i].a, rows[i].b}) {
        if (inertias[body].inverse_mass > 0) first_of_body[body] = std::min(first_of_body[body], i);
      }
      first_.push_back(std::min(first_of_body[rows[i].a], first_of_body[rows[i].b]));
      origin_.push_back(lower_.size() - first_[i]);
      lower_.resize(lower_.size() + i - first_[i]);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Row& row = rows[i];
    const Twist of_a = inertias[row.a].yield(row.on_a), of_b = inertias[row.b].yield(row.on_b);
    const auto effect_on = [&](std::uint32_t body, const Twist& direction) {
      return body == row.a ? power(direction, of_a) : (body == row.b ? power(direction, of_b) : 0);
    };
    const double own = power(row.on_a, of_a) + power(row.on_b, of_b);
    double pivot = own;
    for (std::size_t j = first_[i]; j < i; ++j) {
      double entry = effect_on(rows[j].a, rows[j].on_a) + effect_on(rows[j].b, rows[j].on_b);
      for (std::size_t k = std::max(first_[i], first_[j]); k < j; ++k)
        entry -= work_[k] * lower_[origin_[j] + k];
      work_[j] = entry;
      lower_[origin_[i] + j] = entry * inverse_pivots_[j];
      pivot -= entry * lower_[origin_[i] + j];
    }
    constexpr double implied = 1e-11;  // Well above the rounding in a pivot that should be zero.
    inverse_pivots_[i] = pivot > implied * own ? 1 / pivot : 0;
  }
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
  for (std::size_t i = 0; i < rows.size(); ++i) work_[i] = wanted[i] - rows[i].speed(velocities);
  solve_and_apply(inertias, velocities);
  for (std::size_t i = 0; i < rows.size(); ++i) impulses[i] += work_[i];
}

void Figure::allow(std::span<const Inertia> inertias, std::span<Twist> changes) {
  for (std::size_t i = 0; i < rows.size(); ++i) work_[i] = -rows[i].speed(changes);
  solve_and_apply(inertias, changes);
}

}  // namespace abut::detail::rigid
