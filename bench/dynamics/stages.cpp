#include "dynamics/stages.hpp"

#include <map>

#include "shape/geometry.hpp"

namespace abut::bench {
namespace {

void add_stage_shape(Stage& stage, const Shape& shape, const std::vector<Vec3>& points) {
  const MassProperties mass = mass_properties(shape, RigidBody().density);
  stage.shapes.push_back(
      {stage.points.size(), points.size(), mass.mass, mass.centre, mass.inertia});
  stage.points.insert(stage.points.end(), points.begin(), points.end());
}

}  // namespace

Stage balls_stage(const BallsOptions& options) {
  Stage stage{{.side = options.side.value_or(0), .restitution = 1}};
  std::map<const detail::Geometry*, std::size_t> numbers;
  for (const RigidBody& body : balls_in_a_box(options)) {
    if (body.fixed) continue;
    const auto [entry, fresh] =
        numbers.emplace(detail::Access::geometry(body.shape).get(), numbers.size());
    if (fresh) add_stage_shape(stage, body.shape, tessellate(body.shape).vertices);
    stage.actors.push_back(
        {entry->second, body.pose.xyz(), body.pose.quat(), body.velocity, body.angular_velocity});
  }
  return stage;
}

Stage pile_stage() {
  Stage stage{{.gravity = 9.81, .friction = 0.5}};
  add_stage_shape(stage, box({1, 1, 1}), {});
  for (int x = -9; x <= 9; x += 2) {
    for (int y = -9; y <= 9; y += 2) {
      for (int level = 0; level < 10; ++level)
        stage.actors.push_back({.xyz = {1.0 * x, 1.0 * y, level + 0.5}, .watched = level == 9});
    }
  }
  return stage;
}

}  // namespace abut::bench
