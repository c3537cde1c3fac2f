#pragma once

#include <functional>
#include <string>
#include <vector>

#include "abut/shape.hpp"
#include "support/random.hpp"

namespace abut::testing {

/// A shape within about 2 of its origin, with closed forms that share nothing with the library.
struct Sample {
  std::string name;
  Shape shape;
  /// At most zero in the shape. Near it, it is no more than a few times the distance.
  std::function<double(Vec3)> outside;
  /// A point of the shape for any three coordinates, if there is one. For a solid it is those.
  std::function<std::optional<Vec3>(Vec3)> point_at;
};

/// The kinds are: a torus, a random csg tree, an implicit solid and a NURBS surface; and then a
/// primitive, a halfspace and a mesh.
inline constexpr int curved_kinds = 4, model_kinds = 7;

Sample make_model(int kind, Random& random);

/// A block with a hole of radius 0.5 through it along z.
Shape drilled_block(Vec3 size = {2, 2, 1});

/// z = height · (x² + y²) over the square from -1 to 1.
Shape paraboloid_patch(double height);

}  // namespace abut::testing
