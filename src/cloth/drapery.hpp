#pragma once

#include <memory>
#include <span>

#include "abut/cloth.hpp"
#include "abut/query.hpp"
#include "math/vector.hpp"

namespace abut::detail {

/// A rigid body over one step, as cloth sees it.
struct Obstacle {
  std::string name{};  ///< For messages.
  Shape shape{};
  Pose pose{};  ///< At the start.
  /// Cloth may change the move of a body that has mass, so that the two stay apart.
  Pose end_pose{};
  double friction = 0;
  double inverse_mass = 0;  ///< 0 if cloth cannot move it.
  Vec3 centre{};            ///< Of mass, in the shape's frame.
  Mat3 inverse_inertia{};   ///< Along the world's axes, if it has mass.

  Vec3 impulse{}, angular_impulse{};  ///< What cloth gave it, about its centre of mass.
};

/// Sums over all vertices.
struct ClothTotals {
  double kinetic = 0;
  Vec3 mass_moment{};  ///< Mass times place.
  Vec3 linear_momentum{}, angular_momentum{};
};

/// All the cloths of a simulation.
class Drapery {
 public:
  Drapery();
  Drapery(const Drapery& other);
  Drapery& operator=(const Drapery& other) = delete;
  ~Drapery();

  /// Throws Error as Simulation::add_cloth does. The obstacles are at their `pose`.
  void add(const Cloth& cloth, std::span<const Obstacle> obstacles);

  std::size_t size() const;

  /// As Simulation::cloth.
  Cloth cloth(std::size_t index) const;

  /// What messages call a cloth that the shape touches, if there is one.
  std::optional<std::string> touched_by(const Shape& shape, const Pose& pose) const;

  ClothTotals totals() const;

  /// Leaves the cloths clear of themselves and of the obstacles at their `end_pose`. Throws Error,
  /// naming the cloth and `time`, if it cannot or if it diverges; the cloths are then as they were.
  void step(double time, double seconds, Vec3 gravity, std::span<Obstacle> obstacles, int threads);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::detail
