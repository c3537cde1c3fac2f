#include "dynamics/mesh_overlap.hpp"

#include "query/mesh_queries.hpp"

namespace abut::detail {
namespace {

MeshPair meshes_at(const Leaflet& a, const Leaflet& b, const Pose& pose_b) {
  return {a.geometry.as<Mesh>(), a.pose, b.geometry.as<Mesh>(), pose_b, nullptr};
}

bool parts_meshes(const Leaflet& a, const Leaflet& b, Vec3 move) {
  const Pose moved = Pose::from_matrix(b.pose.xyz() + rotation_of(a.pose) * move, b.pose.matrix());
  MeshPair pair = meshes_at(a, b, moved);
  return !meshes_within(pair, 0, nullptr);
}

Vec3 area_vector(const Corners& t) { return cross(t[1] - t[0], t[2] - t[0]); }

// A few normals that differ, of triangles that meet, each with its opposite.
std::vector<Vec3> meeting_normals(const Leaflet& a, const Leaflet& b) {
  constexpr std::size_t most = 16;
  constexpr double alike = 0.999;
  MeshPair pair = meshes_at(a, b, b.pose);
  const Mat3 turn = Placing(a.pose, b.pose).rotation;
  std::vector<Vec3> normals;
  for (const auto [i, j] : mesh_intersection(pair, false).triangle_pairs) {
    for (const Vec3 area :
         {area_vector(pair.a().corners(i)), turn * area_vector(pair.b().corners(j))}) {
      if (area == Vec3{} || normals.size() == most) continue;
      const Vec3 n = unit(area);
      if (std::ranges::none_of(normals, [n](Vec3 other) { return dot(other, n) > alike; }))
        normals.insert(normals.end(), {n, -n});
    }
  }
  return normals;
}

// What is between two triangles, where `roof` is ahead of `floor` by no more than the move.
VolumeSum column_between(const Corners& roof, const Corners& floor, const Move& move,
                         Offcut& offcut) {
  constexpr double edge_on = 1e-12;  // A cosine below which a triangle casts no shadow.
  const Vec3 n = move.direction, area = area_vector(floor);
  if (std::abs(dot(area, n)) <= edge_on * max_norm(area)) return {};
  const double sign = std::copysign(1.0, dot(area, n));
  const Vec3 up = area * sign;
  if (std::ranges::none_of(roof, [&](Vec3 p) { return dot(up, p - floor[0]) > 0; })) return {};
  offcut.sweep(roof, n * -move.length);
  for (int k = 0; k < 3; ++k) {
    const Vec3 out = cross(floor[next(k)] - floor[k], n) * sign;
    offcut.cut({out, dot(out, floor[k])});
  }
  offcut.cut({-up, -dot(up, floor[0])});
  VolumeSum column;
  // One that hangs clear of the floor is between parts that are further apart than the move.
  if (offcut.reaches({up, dot(up, floor[0] + n * (0.001 * move.length))})) offcut.add_to(column, n);
  return column;
}

}  // namespace

std::optional<Move> quick_parting(const Leaflet& a, const Leaflet& b) {
  constexpr double precision = 0.01;
  constexpr int most_halvings = 40;
  const Aabb &first = a.geometry.own_bounds(), &second = b.geometry.own_bounds();
  const double size = std::min(length(first.hi - first.lo), length(second.hi - second.lo));
  const std::vector<Vec3> normals = meeting_normals(a, b);
  std::optional<Move> best;
  for (const double share : {0x1p-10, 0x1p-8, 0x1p-6, 0x1p-4, 0x1p-2}) {
    for (const Vec3 n : normals) {
      double blocked = 0, clear = best ? best->length * (1 - precision) : size * share;
      if (!parts_meshes(a, b, n * clear)) continue;
      for (int i = 0; i < most_halvings && clear - blocked > precision * clear; ++i) {
        const double middle = (blocked + clear) / 2;
        (parts_meshes(a, b, n * middle) ? clear : blocked) = middle;
      }
      best = {n, clear};
    }
    if (best) break;
  }
  return best;
}

VolumeSum columns_between(const Leaflet& a, const Leaflet& b, Move& way_out, Offcut& offcut) {
  std::vector<TrianglePair> near;
  Visiting gather([&near](std::uint32_t i, std::uint32_t j, bool) {
    near.push_back({i, j});
    return false;
  });
  // The further pairs that a walk may bring have no column, and its order depends on the CPU.
  const double reach = 1.01 * way_out.length;
  MeshPair pair = meshes_at(a, b, b.pose);
  visit_near(pair.trees_for_distance(reach), reach, gather, pair.counters());
  std::ranges::sort(near);

  const Placing placing(a.pose, b.pose);
  VolumeSum sum;
  Vec3 roofs;
  for (const auto [i, j] : near) {
    const Corners roof = pair.a().corners(i), own = pair.b().corners(j);
    const VolumeSum column =
        column_between(roof, {placing.apply(own[0]), placing.apply(own[1]), placing.apply(own[2])},
                       way_out, offcut);
    sum = {sum.volume + column.volume, sum.moment + column.moment, sum.shadow + column.shadow};
    const Vec3 area = area_vector(roof);
    if (const double facing = dot(area, way_out.direction); column.volume > 0 && facing != 0)
      roofs = roofs + area * (column.shadow / facing);
  }
  // One that gains nothing is not taken, lest a stack's cubes be pushed aside.
  if (roofs != Vec3{} && parts_meshes(a, b, unit(roofs) * (0.99 * way_out.length)))
    way_out.direction = unit(roofs);
  return sum;
}

}  // namespace abut::detail
