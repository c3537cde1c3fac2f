#include "soup/workloads.hpp"

#include <map>
#include <numbers>

#include "abut/query.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

using testing::Random;

double length(Vec3 v) { return std::sqrt(dot(v, v)); }

MeshData at_unit_diagonal(MeshData data) {
  const Aabb box = mesh(data.vertices, data.triangles).bounds();
  for (Vec3& v : data.vertices) v = (v - (box.lo + box.hi) / 2) / length(box.hi - box.lo);
  return data;
}

Match rooms(Match match) {
  const Shape a = mesh(match.a.vertices, match.a.triangles);
  const Shape b = mesh(match.b.vertices, match.b.triangles);
  Random random(1);
  std::vector<Trial> all, apart;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 xyz{random.real(-3000, 3000), random.real(-3000, 3000), random.real(0, 3000)};
    all.push_back({Pose(xyz, random.rotation()), 50});
    if (!collide(a, {}, b, all.back().pose)) apart.push_back(all.back());
  }
  match.series = {
      {Query::collide, all}, {Query::pairs, all}, {Query::distance, apart}, {Query::within, apart}};
  return match;
}

// Brings b in along a line until the gap is 1%, 0.1% and 1e-6, and then on to 2% of overlap.
Match approaches(Match match) {
  const Shape a = mesh(match.a.vertices, match.a.triangles);
  const Shape b = mesh(match.b.vertices, match.b.triangles);
  constexpr std::array gaps{1e-2, 1e-3, 1e-6};
  constexpr double overlap = 0.02, stride = 0.005;
  std::array<std::vector<Trial>, gaps.size()> apart;
  std::vector<Trial> overlapping;
  Random random(2);
  for (int i = 0; i < 200; ++i) {
    const Quat turn = random.rotation();
    const Vec3 way = random.direction();
    double out = 1.1;
    for (std::size_t k = 0; k < gaps.size(); ++k) {
      const auto too_near = [&](double t) {
        return within(a, {}, b, Pose(way * t, turn), gaps[k]);
      };
      while (!too_near(out - stride)) out -= stride;
      double in = out - stride;
      for (int halving = 0; halving < 30; ++halving) {
        const double middle = (in + out) / 2;
        (too_near(middle) ? in : out) = middle;
      }
      apart[k].push_back(
          {Pose(way * out, turn), (i % 2 == 0 ? 0.9 : 1.1) * std::max(gaps[k], 1e-3)});
    }
    overlapping.push_back({Pose(way * (out - overlap), turn)});
  }
  match.series = {{Query::collide, overlapping}, {Query::pairs, overlapping}};
  for (const std::vector<Trial>& trials : apart) {
    for (const Query query : {Query::collide, Query::distance, Query::within}) {
      match.series.push_back({query, trials});
    }
  }
  return match;
}

Match shells(double gap) {
  Match match{icosphere(1, 5), icosphere(1 - gap, 5)};
  std::vector<Trial> trials;
  for (const Pose& turn : random_turns(4)) trials.push_back({turn, gap / 2});
  match.series = {{Query::collide, trials}, {Query::distance, trials}, {Query::within, trials}};
  return match;
}

Match mates(const MeshData& room) {
  Random random(3);
  std::vector<Trial> trials(20);
  for (Trial& trial : trials)
    trial.pose = Vec3{1.0 + random.below(500), 1.0 + random.below(500), 0};
  return {room, room, {{Query::collide, trials}, {Query::pairs, trials}}};
}

}  // namespace

std::optional<Match> read_meshes(const std::string& name) {
  const char* folder = std::getenv("ABUT_DATA");
  if (folder == nullptr) return std::nullopt;
  const auto read = [folder](const std::string& file) {
    return merge_parts(read_model(std::filesystem::path(folder) / file));
  };
  if (name == "rooms") return Match{read("meshes/env.obj"), read("meshes/rob.obj")};
  if (name == "mates") return Match{read("meshes/env.obj"), read("meshes/env.obj")};
  if (name == "scans") {
    const MeshData bunny = at_unit_diagonal(read("meshes/stanford-bunny.obj"));
    return Match{bunny, bunny};
  }
  const std::string ur5 = "robots/example-robot-data/robots/ur_description/meshes/ur5/collision/";
  return Match{at_unit_diagonal(read(ur5 + "upperarm.stl")),
               at_unit_diagonal(read(ur5 + "wrist1.stl"))};
}

std::vector<Match> make_family(const std::string& name) {
  if (name == "shells") return {shells(1e-2), shells(1e-3)};
  std::optional<Match> match = read_meshes(name);
  if (!match) return {};
  if (name == "rooms") return {rooms(std::move(*match))};
  if (name == "mates") return {mates(match->a)};
  return {approaches(std::move(*match))};
}

MeshData icosphere(double radius, int levels) {
  MeshData ball;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-std::numbers::phi, std::numbers::phi}) {
      ball.vertices.insert(ball.vertices.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    }
  }
  // The icosahedron's edges are 2 long, and no other two vertices are within 3.
  const auto joined = [&](std::uint32_t i, std::uint32_t j) {
    return length(ball.vertices[i] - ball.vertices[j]) < 3;
  };
  for (std::uint32_t i = 0; i < 12; ++i) {
    for (std::uint32_t j = 0; j < i; ++j) {
      for (std::uint32_t k = 0; k < j; ++k) {
        if (joined(i, j) && joined(j, k) && joined(k, i)) ball.triangles.push_back({i, j, k});
      }
    }
  }
  for (Vec3& v : ball.vertices) v = v * (radius / length(v));
  for (int level = 0; level < levels; ++level) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
    const auto middle = [&](std::uint32_t i, std::uint32_t j) {
      const auto [entry, added] = middles.emplace(std::minmax(i, j), ball.vertices.size());
      const Vec3 sum = ball.vertices[i] + ball.vertices[j];
      if (added) ball.vertices.push_back(sum * (radius / length(sum)));
      return entry->second;
    };
    std::vector<Triangle> finer;
    for (const auto [a, b, c] : ball.triangles) {
      const std::uint32_t ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
      finer.insert(finer.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
    ball.triangles = std::move(finer);
  }
  return ball;
}

std::vector<Pose> random_turns(int count) {
  Random random(4);
  std::vector<Pose> turns(count);
  for (Pose& turn : turns) turn = Pose({}, random.rotation());
  return turns;
}

}  // namespace abut::bench
