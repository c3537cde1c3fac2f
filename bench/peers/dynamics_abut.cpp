#include <string_view>

#include "abut/simulation.hpp"
#include "dynamics/stage.hpp"

namespace abut::bench {
namespace {

class StageAbut {
 public:
  StageAbut(const Stage& stage, Broadphase broadphase)
      : simulation_({.gravity = {0, 0, -stage.rules.gravity},
                     .step = stage_step,
                     .sleeping = false,
                     .broadphase = broadphase}) {
    const StageRules& rules = stage.rules;
    const auto add = [&](RigidBody body) {
      body.restitution = rules.restitution;
      body.friction = rules.friction;
      return simulation_.add(body);
    };
    std::vector<Shape> shapes;
    for (const StageShape& shape : stage.shapes) {
      const std::span<const Vec3> points = stage.points_of(shape);
      shapes.push_back(points.empty() ? box({1, 1, 1}) : convex({points.begin(), points.end()}));
    }
    for (const Actor& actor : stage.actors) {
      bodies_.push_back(add({.shape = shapes[actor.shape],
                             .pose = Pose(actor.xyz, actor.rotation),
                             .velocity = actor.velocity,
                             .angular_velocity = actor.spin}));
    }
    for (const Vec3 in :
         {Vec3{0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}}) {
      if (rules.side > 0 || in.z > 0) add({.shape = halfspace(in, -rules.side / 2), .fixed = true});
    }
  }

  void step() { simulation_.step(); }
  double kinetic_energy() const { return simulation_.energy().kinetic; }
  Vec3 centre(std::size_t actor) const { return simulation_.pose(bodies_[actor]).xyz(); }

 private:
  Simulation simulation_;
  std::vector<BodyId> bodies_;
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  using enum abut::Broadphase;
  const std::string_view setting = argc > 1 ? argv[1] : "";
  return abut::bench::serve_stages<abut::bench::StageAbut>(
      setting == "all pairs" ? all_pairs : (setting == "grid" ? grid : automatic));
}
