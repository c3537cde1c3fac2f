#include <fmt/core.h>

#include <numbers>

#include "abut/simulation.hpp"
#include "harness/timing.hpp"
#include "math/vector.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

constexpr double drape_seconds = 3, ball_radius = 0.25, ball_spin = 6;

struct DrapeScene {
  std::string name;
  Cloth cloth;
  std::vector<RigidBody> bodies;
  bool on_ball = false;
};

RigidBody floor_at(double height) { return {.shape = halfspace({0, 0, 1}, height), .fixed = true}; }

DrapeScene on_spinning_ball(std::uint32_t cuts) {
  RigidBody ball{.shape = sphere(ball_radius)};
  for (int i = 0; i <= 4 * drape_seconds; ++i)
    ball.keyframes.push_back({i / 4.0, Pose::from_rpy({}, {0, 0, ball_spin * i / 4})});
  return {"spinning ball",
          {.surface = sheet(1, 1, cuts, cuts, Pose({0.013, 0.007, 0.35}))},
          {floor_at(-ball_radius), ball},
          true};
}

DrapeScene on_spinning_mesh(std::uint32_t cuts) {
  DrapeScene scene = on_spinning_ball(cuts);
  const MeshData ball = tessellate(scene.bodies[1].shape);
  scene.bodies[1].shape = mesh(ball.vertices, ball.triangles);
  scene.name = fmt::format("spinning mesh of {}", ball.triangles.size());
  return scene;
}

DrapeScene in_a_heap(std::uint32_t cuts) {
  return {"heap",
          {.surface = sheet(1, 1, cuts, cuts, Pose::from_rpy({0, 0, 0.65}, {1.5, 0.1, 0}))},
          {floor_at(0)}};
}

// The mean over the triangles' sides of the change in length, as a share.
double mean_strain(const MeshData& rest, const MeshData& now) {
  double sum = 0;
  for (const Triangle& t : rest.triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto side = [&](const MeshData& m) {
        return detail::length(m.vertices[t[k]] - m.vertices[t[detail::next(k)]]);
      };
      sum += std::abs(side(now) / side(rest) - 1);
    }
  }
  return sum / 3 / static_cast<double>(rest.triangles.size());
}

struct DrapeRun {
  MeshData surface;
  int steps = 0, touching = 0;
  double seconds = 0, longest = 0;
  double strain = 0;  // The most at any step.
  double turned = 0;  // In radians, by a vertex near the middle.
  double lowest = detail::infinity;
};

DrapeRun run_drape(const DrapeScene& scene, int threads, bool checked) {
  Simulation simulation({.threads = threads});
  std::vector<BodyId> ids;
  ids.reserve(scene.bodies.size());
  for (const RigidBody& body : scene.bodies) ids.push_back(simulation.add(body));
  const ClothId cloth = simulation.add_cloth(scene.cloth);
  DrapeRun run{scene.cloth.surface};
  const std::size_t count = run.surface.vertices.size();
  const std::size_t marker = count / 2 + static_cast<std::size_t>(std::sqrt(count)) / 8;
  for (; run.steps < std::lround(drape_seconds / simulation.options().step); ++run.steps) {
    const double start = wall_seconds();
    simulation.step();
    const double taken = wall_seconds() - start;
    run.seconds += taken;
    run.longest = std::max(run.longest, taken);
    const Vec3 from = run.surface.vertices[marker];
    run.surface = simulation.cloth(cloth).surface;
    if (!checked) continue;
    const Vec3 to = run.surface.vertices[marker];
    run.turned += std::atan2(cross(from, to).z, from.x * to.x + from.y * to.y);
    run.strain = std::max(run.strain, mean_strain(scene.cloth.surface, run.surface));
    const Shape shape = mesh(run.surface.vertices, run.surface.triangles, {.threads = 1});
    run.lowest = std::min(run.lowest, shape.bounds().lo.z);
    bool touches = !self_intersection(shape, {}, {.segments = false}).triangle_pairs.empty();
    for (std::size_t i = 0; i < ids.size(); ++i)
      touches = touches || collide(shape, {}, scene.bodies[i].shape, simulation.pose(ids[i]));
    run.touching += touches ? 1 : 0;
  }
  return run;
}

}  // namespace

void time_cloth(Report& report) {
  Table table{"Cloth, over 360 steps",
              {"scene", "triangles", "ms a step", "on 2 threads", "longest step, ms",
               "steps that intersect", "most mean strain, %", "turns"}};
  for (const DrapeScene& scene :
       {on_spinning_ball(32), on_spinning_ball(100), on_spinning_mesh(32), in_a_heap(50)}) {
    const auto triangles = static_cast<double>(scene.cloth.surface.triangles.size());
    const std::string name = fmt::format("a cloth of {} triangles ({})", triangles, scene.name);
    fmt::print(stderr, "{}\n", name);
    const DrapeRun one = run_drape(scene, 1, true), two = run_drape(scene, 2, false);
    const auto require = [&](bool holds, const char* fault) {
      if (!holds) report.fail(fmt::format("{} {}", name, fault));
    };
    require(one.touching == 0, "intersects");
    require(one.strain < 0.05, "stretches by 5% or more");
    require(one.surface.vertices == two.surface.vertices, "differs on two threads");
    if (scene.on_ball) {
      const double top = std::ranges::max(one.surface.vertices, {}, &Vec3::z).z;
      require(top > ball_radius && one.lowest < -ball_radius / 2, "does not drape");
      require(one.turned > ball_spin * drape_seconds / 2, "is not dragged round");
    }
    table.rows.push_back({scene.name, triangles, one.seconds / one.steps * 1e3,
                          two.seconds / two.steps * 1e3, one.longest * 1e3, 1.0 * one.touching,
                          100 * one.strain,
                          scene.on_ball ? Cell(one.turned / (2 * std::numbers::pi)) : Cell("")});
  }
  report.add(table);
}

}  // namespace abut::bench
