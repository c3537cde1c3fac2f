#include "impact/sweeps.hpp"

#include <fmt/core.h>

#include "abut/query.hpp"
#include "convex/shapes.hpp"
#include "soup/workloads.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

constexpr std::size_t flights_a_heat = 200;

Flight turning_flight(const Pose& start, Vec3 shift, testing::Random& random) {
  return {start, shift, random.direction(), random.real(0, std::numbers::pi / 2)};
}

Heat heat_of_soups(std::string name, const MeshData& a, const MeshData& b) {
  return {std::move(name), {a}, {b}, mesh(a.vertices, a.triangles), mesh(b.vertices, b.triangles)};
}

// From one random place to another.
Heat across_room(Heat heat) {
  testing::Random random(11);
  const auto place = [&] {
    return Vec3{random.real(-3000, 3000), random.real(-3000, 3000), random.real(0, 3000)};
  };
  while (heat.flights.size() < flights_a_heat) {
    const Vec3 from = place(), to = place();
    const Flight flight = turning_flight({from, random.rotation()}, to - from, random);
    if (!collide(heat.a, {}, heat.b, flight.start)) heat.flights.push_back(flight);
  }
  return heat;
}

// From one side of the first body to the other, on a line that passes within `stray` of its centre.
// Both bodies lie within `reach` of their origins.
Heat fly_past(Heat heat, double reach, double stray) {
  testing::Random random(12);
  while (heat.flights.size() < flights_a_heat) {
    const Vec3 way = random.direction() * (2.2 * reach), side = random.direction();
    const Vec3 from = way + side * random.real(0, stray);
    const Flight flight = turning_flight({from, random.rotation()}, way * -2, random);
    if (!collide(heat.a, {}, heat.b, flight.start)) heat.flights.push_back(flight);
  }
  return heat;
}

// The inner shell starts concentric and drifts by several gaps, so every triangle is always near.
Heat drifting_shell(double gap) {
  Heat heat =
      heat_of_soups(fmt::format("shells, {}%", gap * 100), icosphere(1, 5), icosphere(1 - gap, 5));
  heat.samples = 50;
  testing::Random random(13);
  for (const double gaps : {2.0, 0.5, 4.0, 1.5}) {
    const Pose start({}, random.rotation());
    const Vec3 shift = random.direction() * (gaps * gap);
    heat.flights.push_back(turning_flight(start, shift, random));
  }
  return heat;
}

}  // namespace

Pose Flight::at(double time) const {
  const Vec3 v = axis * std::sin(angle * time / 2);
  const Pose turned = Pose({}, {std::cos(angle * time / 2), v.x, v.y, v.z}) * start;
  return Pose::from_matrix(start.xyz() + shift * time, (angle == 0 ? start : turned).matrix());
}

std::vector<Heat> soup_heats() {
  std::vector<Heat> heats;
  for (const std::string name : {"rooms", "links", "scans"}) {
    const std::optional<Match> match = read_meshes(name);
    if (!match) {
      fmt::print(stderr, "{} is skipped: ABUT_DATA is not set\n", name);
      continue;
    }
    const Heat heat = heat_of_soups(name, match->a, match->b);
    heats.push_back(name == "rooms" ? across_room(heat) : fly_past(heat, 0.5, 0.6));
  }
  for (const double gap : {1e-2, 1e-3}) heats.push_back(drifting_shell(gap));
  return heats;
}

std::vector<Heat> primitive_heats() {
  std::vector<Heat> heats;
  const std::pair<std::string, Body> bodies[] = {
      {"boxes", {{}, Form::box, {0.2, 0.3, 0.4}}},
      {"capsules", {{}, Form::capsule, {0.2, 0.2, 0.3}}},
      {"cylinders", {{}, Form::cylinder, {0.3, 0.3, 0.4}}}};
  for (const auto& [name, body] : bodies) {
    heats.push_back(fly_past({name, body, body, shape_of(body), shape_of(body)}, 0.6, 1));
  }
  return heats;
}

}  // namespace abut::bench
