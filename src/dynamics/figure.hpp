#pragma once

#include <span>
#include <utility>
#include <vector>

#include "dynamics/solid.hpp"

namespace abut::detail::rigid {

/// Along the world's axes. All is zero for a body that nothing moves.
struct Inertia {
  Twist yield(const Twist& impulse) const {
    return {impulse.linear * inverse_mass, inverse_inertia * impulse.angular};
  }

  /// The sum over three directions of the speed that a unit impulse at `arm` gives by turning.
  double turning_mobility(Vec3 arm) const {
    const Vec3 diagonal = inverse_inertia.on;
    return (diagonal.x + diagonal.y + diagonal.z) * dot(arm, arm) - dot(arm, inverse_inertia * arm);
  }

  double inverse_mass = 0;
  Symmetric inverse_inertia{};
};

/// One way in which two bodies move against each other, as the unit impulses that drive it.
struct Row {
  double speed(std::span<const Twist> velocities) const {
    return power(on_a, velocities[a]) + power(on_b, velocities[b]);
  }
  double free_mobility(std::span<const Inertia> inertias) const {
    return power(on_a, inertias[a].yield(on_a)) + power(on_b, inertias[b].yield(on_b));
  }
  bool slides() const { return on_b.linear != Vec3{}; }

  std::uint32_t a = 0, b = 0;
  Twist on_a{}, on_b{};
};

/// Bodies that joints connect, and a direct solution of the joints' rows.
///
/// It is an LDLᵀ factoring that stores each row from its first entry on, so a chain or a tree with
/// its rows in depth-first order costs about linear time. A row that others imply, as in a loop, is
/// left out. A loop that is pulled straight would take unbounded impulses, so the joint that closes
/// it gives way like a dashpot until it has slack enough.
class Figure {
 public:
  /// After `rows` change. It sets `wanted` and `impulses` to zero.
  void factor(std::span<const Inertia> inertias);

  /// Gives the rows their `wanted` speeds, and adds what that took to `impulses`.
  void obey(std::span<const Inertia> inertias, std::span<Twist> velocities);

  /// Takes from changes of velocity all that the joints forbid.
  void allow(std::span<const Inertia> inertias, std::span<Twist> changes);

  /// Whether the row gives way, or nearly does. Mending its error would pull the loop taut again.
  bool is_taut(std::size_t row) const { return taut_[row]; }

  std::vector<std::uint32_t> links;  ///< Those that have mass.
  std::vector<Row> rows;
  std::vector<double> wanted, impulses;

 private:
  void lay_out(std::span<const Inertia> inertias);
  void eliminate(std::span<const Row> given, std::span<const Inertia> inertias, std::size_t from);
  double least_mobility(std::size_t begin, std::size_t end) const;
  void measure_slack(std::span<const Inertia> inertias);
  void solve_and_apply(std::span<const Inertia> inertias, std::span<Twist> velocities);

  std::vector<std::size_t> first_;   // The first column of each row.
  std::vector<std::size_t> origin_;  // Entry j of row i is at origin_[i] + j.
  std::vector<double> lower_, inverse_pivots_, least_pivots_, work_;
  std::vector<std::pair<std::size_t, std::size_t>> closings_;  // Sliding rows that close a loop.
  std::vector<bool> taut_;
  std::vector<double> softness_;  // The speed at which a row gives way to a unit impulse.
};

}  // namespace abut::detail::rigid
