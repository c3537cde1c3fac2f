#pragma once

#include <vector>

#include "dynamics/solid.hpp"

namespace abut::detail::rigid {

class Solver;

/// An exact step for bodies that stand on each other, where Gauss-Seidel is slowest: a tall stack
/// sways, and a light body gives under a heavy one.
///
/// Bodies that lie on faces form trees that grow from those that nothing moves. Holding a tree
/// still takes a known wrench at each face. Where the face's points can bear it, within their
/// friction, they are given it. That is the least energy over those faces' impulses, so it is a
/// step of block Gauss-Seidel, and has the same fixed points.
class Bracing {
 public:
  /// The solver's impulses must have been applied. Returns whether it changed any.
  bool apply(Solver& solver);

 private:
  // A run of points with one normal, between the same two bodies.
  struct Face {
    std::uint32_t begin, end, lower, upper;
    bool holds = false;
  };

  void find_faces(const Solver& solver);
  void grow_trees(const Solver& solver);
  bool spread(const Solver& solver, const Face& face, const Twist& on_upper);

  std::vector<Face> faces_, tree_;  // In the second, a face comes after the one below it.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ends_;  // A body, and a face of it.
  std::vector<std::uint8_t> reached_;
  std::vector<Twist> wanted_, needed_;  // By body: its velocity, and the impulse for all above.
  std::vector<Vec3> impulses_;          // By point.
};

}  // namespace abut::detail::rigid
