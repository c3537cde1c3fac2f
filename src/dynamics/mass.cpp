#include "dynamics/mass.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "math/principal.hpp"
#include "math/require.hpp"
#include "math/turning.hpp"
#include "shape/compound.hpp"
#include "shape/curved.hpp"
#include "shape/mesh.hpp"

namespace abut::detail::rigid {
namespace {

// With closed meshes and NURBS surfaces as solids. Open ones add nothing, and say so in `open`.
Moments filled_moments(const Geometry& geometry, const char*& open) {
  if (geometry.kind() == Compound::own_kind) {
    const Aabb& box = geometry.own_bounds();
    Moments sum{.origin = (box.lo + box.hi) / 2};
    for (const Compound::Child& child : geometry.as<Compound>().children())
      sum.add(filled_moments(*child.geometry, open), child.pose);
    return sum;
  }
  const bool is_nurbs = curved_of(geometry) != nullptr && !curved_of(geometry)->spans().empty();
  if (!is_nurbs && (geometry.kind() != Mesh::own_kind || geometry.as<Mesh>().interior() != nullptr))
    return geometry.moments();
  const Aabb& box = geometry.own_bounds();
  MeshData surface = geometry.tessellate({1e-4 * max_norm(box.hi - box.lo)});
  if (!is_closed(surface.vertices, surface.triangles)) {
    open = is_nurbs ? "its NURBS surface is open" : "its mesh is open";
    return geometry.moments();
  }
  const Shape filled =
      mesh(std::move(surface.vertices), std::move(surface.triangles), {.solid = true});
  return Access::geometry(filled)->moments();
}

// The hull of the shape, thickened if it is flat.
Moments hull_moments(const Geometry& geometry, const char*& stand_in) {
  const Aabb& box = geometry.own_bounds();
  const double span = length(box.hi - box.lo), half = span / 2000;
  const auto moments_of = [](const std::vector<Vec3>& points) {
    const Shape hull = convex(points);
    return Access::geometry(hull) ? Access::geometry(hull)->moments() : Moments{};
  };
  const std::vector<Vec3> points = geometry.tessellate({}).vertices;
  const Moments plain = moments_of(points);
  stand_in = "its convex hull";
  if (plain.volume > 1e-9 * span * span * span) return plain;
  stand_in = "its convex hull, thickened by a thousandth of its size";
  std::vector<Vec3> thick;
  for (const Vec3& point : points) {
    for (const Vec3& axis : Mat3().row)
      thick.insert(thick.end(), {point + axis * half, point - axis * half});
  }
  return moments_of(thick);
}

MassProperties uniform_mass(const RigidBody& body, const Geometry* geometry, std::string& warning) {
  if (geometry == nullptr) return {};
  const char* open = nullptr;
  Moments own = filled_moments(*geometry, open);
  // What rounding leaves of a flat shape's volume is no guide to its inertia.
  const double span = length(geometry->own_bounds().hi - geometry->own_bounds().lo);
  if (own.volume < 1e-13 * span * span * span) own.volume = 0;
  if ((own.volume > 0 && open == nullptr) || (body.mass && body.inertia && body.centre_of_mass))
    return own.at_density(1);
  const char* stand_in = "";
  const MassProperties hull = hull_moments(*geometry, stand_in).at_density(1);
  if (hull.volume > 0) {
    warning = fmt::format("{}, so what was not given of its mass and inertia is that of {}",
                          open != nullptr ? open : "its shape has no volume", stand_in);
  }
  return hull.volume > 0 ? hull : own.at_density(1);
}

}  // namespace

MassProperties mass_of(const RigidBody& body, std::string& warning) {
  const Geometry* const geometry = Access::geometry(body.shape).get();
  if (geometry != nullptr && !is_bounded(geometry->own_bounds()))
    throw Error("a halfspace cannot move by dynamics: make it fixed, or give it keyframes");
  if (body.centre_of_mass) require_point(*body.centre_of_mass, "centre_of_mass");
  MassProperties found = uniform_mass(body, geometry, warning);
  if (!(found.volume > 0) && !(body.mass && body.inertia))
    throw Error("its shape has no size, so its mass and its inertia must be given");
  const double density = body.mass ? *body.mass / found.volume : body.density;
  found.mass = body.mass.value_or(found.volume * density);
  for (double& entry : found.inertia) entry *= density;
  found.centre = body.centre_of_mass.value_or(found.centre);
  found.inertia = body.inertia.value_or(found.inertia);
  constexpr double least_mass = 1e-50, most_mass = 1e50;
  if (!(found.mass >= least_mass && found.mass <= most_mass)) {
    throw Error(
        fmt::format("mass must be from {} to {}, not {}", least_mass, most_mass, found.mass));
  }
  return found;
}

PrincipalInertia principal_inertia(const std::array<double, 9>& inertia) {
  const auto& m = inertia;
  const Mat3 given{{Vec3{m[0], m[1], m[2]}, Vec3{m[3], m[4], m[5]}, Vec3{m[6], m[7], m[8]}}};
  for (const Vec3& row : given.row) require_point(row, "inertia");
  const double trace = m[0] + m[4] + m[8];
  constexpr double printed = 1e-4;  // How far numbers that were copied from a sheet may be off.
  if (max_norm({m[1] - m[3], m[2] - m[6], m[5] - m[7]}) > printed * std::abs(trace))
    throw Error("inertia must be symmetric");
  PrincipalInertia found{{}, {m[0], m[4], m[8]}};
  if (trace > 0 && Vec3{m[1], m[2], m[5]} != Vec3{}) {
    std::array<Vec3, 3> rows = given.row;
    for (Vec3& row : rows) row = row / trace;
    make_principal(rows);
    found.axes = axes_along(rows[0], rows[1]);
    const Mat3 turned = found.axes * given * transposed(found.axes);
    found.moments = {turned.row[0].x, turned.row[1].y, turned.row[2].z};
  }
  const auto [x, y, z] = found.moments;
  if (!(std::min({x, y, z}) > std::max(1e-14 * trace, least_size)))
    throw Error(
        fmt::format("inertia must have principal moments above 0, not {}, {}, {}", x, y, z));
  if (2 * std::max({x, y, z}) > trace * (1 + printed)) {
    throw Error(fmt::format(
        "inertia has principal moments {}, {}, {}, but in no body is one more than the other two",
        x, y, z));
  }
  return found;
}

}  // namespace abut::detail::rigid
