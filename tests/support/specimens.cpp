#include "support/specimens.hpp"

#include <gtest/gtest.h>

#include "math/vector.hpp"
#include "support/oracle.hpp"

namespace abut::testing {
namespace {

using detail::length;

Specimen polytope(std::string name, Shape shape, const std::vector<Vec3>& points,
                  double radius = 0) {
  double reach = 0;
  oracle::Hull hull;
  for (const Vec3& p : points) {
    reach = std::max(reach, length(p));
    hull.push_back(oracle::exact(p));
  }
  const auto extent = [points, radius](Vec3 d) {
    return dot(d, std::ranges::max(points, {}, [d](Vec3 p) { return dot(d, p); })) + radius;
  };
  const auto outside = [hull, radius](Vec3 p) {
    return oracle::root(oracle::squared_distance({oracle::exact(p)}, hull)) - radius;
  };
  const auto tip = [points, radius](Vec3 d) {
    return std::ranges::max(points, {}, [d](Vec3 p) { return dot(d, p); }) + d * radius;
  };
  return {std::move(name), std::move(shape), reach + radius, extent, outside, tip, points, radius};
}

std::vector<Vec3> box_corners(Vec3 half) {
  std::vector<Vec3> corners(8);
  for (int i = 0; i < 8; ++i)
    corners[i] = {i % 2 == 0 ? half.x : -half.x, i % 4 < 2 ? half.y : -half.y,
                  i < 4 ? half.z : -half.z};
  return corners;
}

std::vector<Vec3> hull_points(int kind, Vec3 half, bool round, Random& random) {
  std::vector<Vec3> points(kind == 0 ? 4 + random.below(40)
                                     : (kind == 1 ? 3 + random.below(20) : 1 + random.below(3)));
  const Pose tilt = random.below(2) == 0 ? Pose() : random.pose(0);
  for (Vec3& p : points) {
    const Vec3 q = round ? random.lattice_point(5) / 2 - Vec3{1, 1, 1} : random.direction();
    p = tilt.apply({q.x * half.x, kind < 2 ? q.y * half.y : 0, kind < 1 ? q.z * half.z : 0});
  }
  return points;
}

Specimen curved(int kind, Vec3 half) {
  const double r = half.x, h = half.z;
  const auto rim = [r](Vec3 d) {
    return d.x == 0 && d.y == 0 ? Vec3{} : detail::unit({d.x, d.y, 0}) * r;
  };
  if (kind == 0) {
    return {"cylinder",
            cylinder(r, 2 * h),
            std::hypot(r, h),
            [=](Vec3 d) { return r * std::hypot(d.x, d.y) + h * std::abs(d.z); },
            [=](Vec3 p) { return std::max(std::hypot(p.x, p.y) - r, std::abs(p.z) - h); },
            [=](Vec3 d) { return rim(d) + Vec3{0, 0, d.z == 0 ? 0 : std::copysign(h, d.z)}; }};
  }
  if (kind == 1) {
    return {"cone",
            cone(r, 2 * h),
            std::hypot(r, h),
            [=](Vec3 d) { return std::max(h * d.z, r * std::hypot(d.x, d.y) - h * d.z); },
            [=](Vec3 p) {
              return std::max((2 * h * std::hypot(p.x, p.y) + r * (p.z - h)) / std::hypot(2 * h, r),
                              -h - p.z);
            },
            [=](Vec3 d) {
              return 2 * h * d.z > dot(d, rim(d)) ? Vec3{0, 0, h} : rim(d) - Vec3{0, 0, h};
            }};
  }
  const auto extent = [half](Vec3 d) {
    return std::hypot(half.x * d.x, half.y * d.y, half.z * d.z);
  };
  return {"ellipsoid",
          ellipsoid(half),
          detail::max_norm(half),
          extent,
          [=](Vec3 p) {
            if (p == Vec3{}) return 0.0;
            const Vec3 n =
                detail::unit({p.x / half.x / half.x, p.y / half.y / half.y, p.z / half.z / half.z});
            return dot(n, p) - extent(n);
          },
          [=](Vec3 d) {
            return Vec3{half.x * half.x * d.x, half.y * half.y * d.y, half.z * half.z * d.z} /
                   extent(d);
          }};
}

}  // namespace

Specimen make_specimen(int kind, double size, bool round, Random& random) {
  const auto side = [&] {
    return size * (round ? 0.25 * (1 + random.below(4)) : std::pow(10, random.real(-1.5, 0)));
  };
  const Vec3 half{side(), side(), side()};
  if (kind == 0) return polytope("sphere", sphere(half.x), {{}}, half.x);
  if (kind == 1)
    return polytope("capsule", capsule(half.x, 2 * half.z), {{0, 0, half.z}, {0, 0, -half.z}},
                    half.x);
  if (kind == 2) return polytope("box", box(half * 2), box_corners(half));
  if (kind < 6) return curved(kind - 3, half);
  const std::vector<Vec3> points =
      kind == 9 ? box_corners(half) : hull_points(kind - 6, half, round, random);
  return polytope(std::array{"hull", "flat hull", "thin hull", "hull of a box"}[kind - 6],
                  convex(points), points);
}

double ConvexEncounter::gap_along(Vec3 n) const {
  return dot(n, pose_b.xyz() - pose_a.xyz()) -
         a.extent(transposed_times(detail::rotation_of(pose_a), n)) -
         b.extent(transposed_times(detail::rotation_of(pose_b), -n));
}

double ConvexEncounter::span() const {
  return a.reach + b.reach + length(pose_b.xyz() - pose_a.xyz());
}

ConvexEncounter hard_convex_encounter(std::uint64_t seed) {
  Random random(seed);
  const double size = std::pow(10, random.below(13) - 6);
  const double other = random.below(4) > 0 ? size : size * std::pow(10, -random.below(4));
  const bool round = random.below(2) == 0;
  ConvexEncounter e{make_specimen(random.below(specimen_kinds), size, round, random),
                    make_specimen(random.below(specimen_kinds), other, round, random),
                    {},
                    {},
                    {}};
  const auto hair = [&] {
    return random.below(3) == 0 ? 0 : std::pow(10, -random.real(2, 16)) * (random.below(2) - 0.5);
  };
  const int turning = random.below(4), placing = random.below(5);
  const Pose tilt = Pose::from_rpy({}, {hair(), hair(), hair()});
  e.pose_b = turning == 0
                 ? random.pose(0)
                 : (turning == 1 ? random.quarter_turns({})
                                 : (turning == 2 ? tilt : random.quarter_turns({}) * tilt));
  const Vec3 axis = detail::Mat3().row[random.below(3)];
  Vec3 shift = Vec3{hair(), hair(), hair()} * size;
  if (placing == 1) shift = (random.lattice_point(9) / 4 - Vec3{1, 1, 1}) * size;
  if (placing == 2) shift = random.point(size);
  if (placing >= 3) {
    // Their planes meet across an axis, perhaps after a slide along them.
    shift = placing == 4 ? cross(axis, random.point(size / 4)) : Vec3{};
    shift = shift + axis * (hair() * size - e.gap_along(axis));
  }
  e.pose_a = random.below(2) == 0 ? Pose() : random.pose(size);
  e.pose_b = e.pose_a * Pose(shift) * e.pose_b;
  e.description = (::testing::Message() << "seed " << seed << ": " << e.a.name << " and "
                                        << e.b.name << ", size " << size << " and " << other
                                        << ", turning " << turning << ", placing " << placing)
                      .GetString();
  return e;
}

}  // namespace abut::testing
