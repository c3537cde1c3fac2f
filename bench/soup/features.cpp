#include <thread>

#include "abut/batch.hpp"
#include "sections.hpp"
#include "soup/workloads.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

// A ball with bumps, so that it is concave, of 81,920 triangles.
MeshData bumpy_ball() {
  MeshData ball = icosphere(1, 6);
  for (Vec3& v : ball.vertices) {
    v = v * (1 + 0.1 * std::sin(7 * v.x) * std::sin(7 * v.y) * std::sin(7 * v.z));
  }
  return ball;
}

// The second ball rolls past the first, turning 0.1° a frame, at `reach` between their centres.
std::vector<Pose> roll_past(double reach) {
  std::vector<Pose> frames;
  for (int frame = 0; frame < 2000; ++frame) {
    const double angle = frame * std::numbers::pi / 1800;
    frames.push_back(
        Pose::from_rpy(Vec3{std::cos(angle / 4), std::sin(angle / 4), 0} * reach, {angle, 0.3, 0}));
  }
  return frames;
}

void time_warm_starts(const Shape& ball, Report& report) {
  Table table{"Warm starts",
              {"query", "frames in contact, %", "cold, µs", "with a Cache, µs", "gain"}};
  for (const double reach : {2.15, 2.05}) {
    const std::vector<Pose> frames = roll_past(reach);
    const auto count = static_cast<double>(frames.size());
    const auto hits =
        std::ranges::count(collide_batch(ball, std::array{Pose()}, ball, frames), true);
    const auto add = [&](const char* name, auto query) {
      const auto time = [&](Cache* cache) {
        return 1e6 / count * least_time([&] {
                 for (const Pose& pose : frames) query(pose, cache);
               });
      };
      Cache cache;
      const double cold = time(nullptr), warm = time(&cache);
      table.rows.push_back(
          {name, 100 * static_cast<double>(hits) / count, cold, warm, cold / warm});
    };
    add("collide", [&](const Pose& p, Cache* c) { collide(ball, {}, ball, p, {.cache = c}); });
    add("within", [&](const Pose& p, Cache* c) { within(ball, {}, ball, p, 0.01, {.cache = c}); });
    add("distance", [&](const Pose& p, Cache* c) { distance(ball, {}, ball, p, {.cache = c}); });
  }
  report.add(table);
}

void time_threads(const MeshData& data, const Shape& ball, Report& report) {
  Table table{"Threads, by the wall clock", {"work", "cores", "one, ms", "all, ms", "gain"}};
  const auto add = [&](const char* name, auto work) {
    const double one = 1e3 * least_time([&] { work(1); }, wall_seconds);
    const double all = 1e3 * least_time([&] { work(0); }, wall_seconds);
    table.rows.push_back({name, 1.0 * std::thread::hardware_concurrency(), one, all, one / all});
  };
  const std::vector<Pose> frames = roll_past(2.15);
  add("2,000 distances", [&](int threads) {
    distance_batch(ball, std::array{Pose()}, ball, frames, {.threads = threads});
  });
  add("a build", [&](int threads) { mesh(data.vertices, data.triangles, {.threads = threads}); });
  report.add(table);
}

void time_other_queries(const MeshData& data, const Shape& ball, Report& report) {
  Table table{"Other queries", {"work", "µs"}};
  const auto add = [&](const char* name, std::size_t count, auto work) {
    table.rows.push_back({name, 1e6 * least_time(work) / static_cast<double>(count)});
  };
  testing::Random random(5);
  std::vector<Ray> rays(10'000);
  for (Ray& ray : rays) {
    ray.origin = random.direction() * 3;
    ray.direction = random.point(0.5) - ray.origin;
  }
  add("a ray that hits", rays.size(), [&] {
    for (const Ray& ray : rays) ray_cast(ball, {}, ray);
  });
  const Pose crossing = roll_past(1)[700];
  const std::size_t pairs = intersection(ball, {}, ball, crossing).triangle_pairs.size();
  add("intersection, a pair", pairs,
      [&] { intersection(ball, {}, ball, crossing, {.segments = false}); });
  add("intersection, a pair with its segment", pairs,
      [&] { intersection(ball, {}, ball, crossing); });
  add("self_intersection, a triangle", data.triangles.size(), [&] { self_intersection(ball); });
  report.add(table);
}

}  // namespace

void time_features(Report& report) {
  const MeshData data = bumpy_ball();
  const Shape ball = mesh(data.vertices, data.triangles);
  time_warm_starts(ball, report);
  time_threads(data, ball, report);
  time_other_queries(data, ball, report);
}

}  // namespace abut::bench
