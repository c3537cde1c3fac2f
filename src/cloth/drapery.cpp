#include "cloth/drapery.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "cloth/guard.hpp"
#include "cloth/integrator.hpp"
#include "math/parallel.hpp"

namespace abut::detail {

namespace {

std::string label_of(const Obstacle& obstacle) {
  return obstacle.name.empty() ? "a body with no name" : fmt::format("body \"{}\"", obstacle.name);
}

}  // namespace

struct Drapery::State {
  Shape shape_of(std::size_t panel) const {
    const MeshData& surface = fabric->panels[panel]->surface;
    const auto first = motion.places.begin() + fabric->first_particle[panel];
    return mesh({first, first + std::ssize(surface.vertices)}, surface.triangles, {.threads = 1});
  }

  Aabb bounds_of(std::size_t panel) const {
    return box_of_corners(std::span(motion.places).subspan(fabric->first_particle[panel]),
                          fabric->panels[panel]->surface.triangles);
  }

  const drape::Panel* touched_by(const Shape& shape, const Pose& pose) const {
    for (std::size_t i = 0; fabric && i < fabric->panels.size(); ++i) {
      if (overlap(bounds_of(i), shape.bounds(pose)) && collide(shape_of(i), {}, shape, pose))
        return fabric->panels[i].get();
    }
    return nullptr;
  }

  // Takes a step among the obstacles that are near. If a blow sends cloth further than was
  // expected, it starts again with more of them.
  std::optional<drape::Failure> advance_among(std::span<const Obstacle> obstacles,
                                              const drape::Stride& stride,
                                              std::vector<drape::Solid>& solids) {
    Aabb start = empty_box;
    double speed = 0;
    for (std::size_t i = 0; i < motion.places.size(); ++i) {
      start = including(start, motion.places[i]);
      speed = std::max(speed, sum_norm(motion.velocities[i]));
    }
    const double travel = (speed + length(stride.gravity) * stride.step) * stride.step;
    for (Aabb region = widened(start, 2 * travel + max_norm(start.hi - start.lo) / 8);;
         region = all_space) {
      solids.clear();
      for (const Obstacle& obstacle : obstacles) {
        if (drape::Solid solid(obstacle); solid.comes_near(region, 2 * fabric->most_thickness))
          solids.push_back(solid);
      }
      motion.longest_step = std::max(motion.longest_step, stride.step);
      visited = empty_box;
      const std::optional<drape::Failure> failure = advance(stride, solids);
      if (failure || holds(region, visited)) return failure;
      motion = before_step;
    }
  }

  // A stride that fails is tried again in halves.
  std::optional<drape::Failure> advance(const drape::Stride& stride,
                                        std::vector<drape::Solid>& solids) {
    // In a mere instant the cloth stays where it is, as rounding would pass for speed.
    const double instant = 1e-6 * motion.longest_step,
                 seconds = std::max(stride.seconds(), instant);
    if (motion.foreseen < 0.9 * seconds) foresee(seconds);
    const std::vector<drape::Solid> at_outset = solids;
    earlier = motion;
    std::optional<drape::Failure> failure;
    if (seconds > instant) {
      failure = integrator.run(*fabric, stride, motion, solids);
    } else {
      for (drape::Solid& solid : solids) solid.pose = solid.planned(stride.until);
    }
    motion.foreseen = seconds;
    if (!failure) {
      failure =
          drape::guard_stride(*fabric, {earlier.places, at_outset}, seconds, self, motion, solids);
    }
    if (!failure) {
      for (const Vec3& place : motion.places) visited = including(visited, place);
      return failure;
    }
    motion = earlier;
    solids = at_outset;
    constexpr double shortest = 1.0 / 64;
    if (failure->solid == no_index || stride.until - stride.from <= shortest) return failure;
    const double middle = (stride.from + stride.until) / 2;
    failure = advance({stride.step, stride.from, middle, stride.gravity}, solids);
    return failure ? failure : advance({stride.step, middle, stride.until, stride.gravity}, solids);
  }

  // A sweep looks ahead from its end, so this one comes from the past.
  void foresee(double seconds) {
    std::vector<Vec3> past = motion.places;
    for (std::size_t i = 0; i < past.size(); ++i)
      past[i] = past[i] - motion.velocities[i] * seconds;
    if (drape::find_stray(*fabric, past)) return;
    std::vector<drape::SelfHit> hits;
    self.sweep(*fabric, past, motion.places, hits, motion.watched);
  }

  std::shared_ptr<const drape::Fabric> fabric;  // Null with no cloths.
  drape::Motion motion;

  // Room to work in, which carries nothing from step to step.
  drape::Motion before_step, earlier;
  Aabb visited;
  drape::Integrator integrator;
  drape::SelfSweep self;
};

Drapery::Drapery() : state_(std::make_unique<State>()) {}

Drapery::Drapery(const Drapery& other) : Drapery() {
  state_->fabric = other.state_->fabric;
  state_->motion = other.state_->motion;
}

Drapery::~Drapery() = default;

void Drapery::add(const Cloth& cloth, std::span<const Obstacle> obstacles) {
  const auto panel = std::make_shared<const drape::Panel>(cloth, size());
  const Shape shape = mesh(panel->surface.vertices, panel->surface.triangles, {.threads = 1});
  for (const Obstacle& obstacle : obstacles) {
    if (collide(shape, {}, obstacle.shape, obstacle.pose))
      throw Error(fmt::format("{} touches {}, but must start clear of it", panel->label,
                              label_of(obstacle)));
  }
  if (const drape::Panel* const other = state_->touched_by(shape, {}))
    throw Error(
        fmt::format("{} touches {}, but must start clear of it", panel->label, other->label));
  std::vector<std::shared_ptr<const drape::Panel>> panels;
  if (state_->fabric) panels = state_->fabric->panels;
  panels.push_back(panel);
  const auto fabric = std::make_shared<const drape::Fabric>(std::move(panels));
  drape::Motion motion = state_->motion;
  for (std::size_t i = motion.places.size(); i < fabric->rest.size(); ++i) {
    motion.places.push_back(fabric->rest[i]);
    motion.velocities.push_back(fabric->inverse_mass[i] > 0 ? cloth.velocity : Vec3{});
  }
  motion.foreseen = 0;
  state_->fabric = fabric;
  state_->motion = std::move(motion);
}

std::size_t Drapery::size() const { return state_->fabric ? state_->fabric->panels.size() : 0; }

Cloth Drapery::cloth(std::size_t index) const {
  if (index >= size()) throw Error(fmt::format("there is no cloth {}", index));
  const drape::Panel& panel = *state_->fabric->panels[index];
  Cloth cloth = panel.given;
  for (std::size_t i = 0; i < panel.particle_of.size(); ++i) {
    if (panel.particle_of[i] == no_index) continue;
    cloth.surface.vertices[i] =
        state_->motion.places[state_->fabric->first_particle[index] + panel.particle_of[i]];
  }
  return cloth;
}

std::optional<std::string> Drapery::touched_by(const Shape& shape, const Pose& pose) const {
  const drape::Panel* const panel = state_->touched_by(shape, pose);
  return panel != nullptr ? std::optional(panel->label) : std::nullopt;
}

ClothTotals Drapery::totals() const {
  ClothTotals totals;
  const drape::Motion& motion = state_->motion;
  for (std::size_t i = 0; i < motion.places.size(); ++i) {
    const double mass = state_->fabric->mass[i];
    const Vec3 momentum = motion.velocities[i] * mass;
    totals.kinetic += dot(momentum, motion.velocities[i]) / 2;
    totals.mass_moment = totals.mass_moment + motion.places[i] * mass;
    totals.linear_momentum = totals.linear_momentum + momentum;
    totals.angular_momentum = totals.angular_momentum + cross(motion.places[i], momentum);
  }
  return totals;
}

void Drapery::step(double time, double seconds, Vec3 gravity, std::span<Obstacle> obstacles,
                   int threads) {
  if (size() == 0 || seconds == 0) return;
  State& state = *state_;
  const drape::Fabric& fabric = *state.fabric;
  std::vector<drape::Solid> solids;
  state.before_step = state.motion;

  try {
    std::optional<drape::Failure> failure;
    constexpr std::size_t triangles_for_threads = 4000;
    with_threads(fabric.triangles.size() > triangles_for_threads ? threads : 1, [&] {
      failure = state.advance_among(obstacles, {seconds, 0, 1, gravity}, solids);
    });
    if (failure) {
      const std::string& label = fabric.panel_at(failure->particle).label;
      if (failure->solid == no_index)
        throw Error(fmt::format("{} diverged at time {}", label, time));
      const auto [x, y, z] = state.motion.places[failure->particle];
      throw Error(fmt::format(
          "{} cannot get out of the way of {} at time {}, near ({:.4g}, {:.4g}, {:.4g}): it is "
          "pinned or crushed there",
          label, label_of(*solids[failure->solid].obstacle), time, x, y, z));
    }
  } catch (...) {
    state.motion = std::move(state.before_step);
    throw;
  }
  for (const drape::Solid& solid : solids) {
    Obstacle& obstacle = obstacles[solid.obstacle - obstacles.data()];
    obstacle.end_pose = solid.pose;
    obstacle.impulse = solid.impulse.shift;
    obstacle.angular_impulse = solid.impulse.turn;
  }
}

}  // namespace abut::detail
