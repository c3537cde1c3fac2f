#include "abut/error.hpp"
#include "curved/formula_writer.hpp"
#include "shape/compound.hpp"
#include "shape/convex.hpp"
#include "shape/csg.hpp"
#include "shape/curved.hpp"
#include "shape/halfspace.hpp"

namespace abut::detail {
namespace {

Wall round_wall(Vec3 scales, double radius, Vec3 centre = {}, Vec3 taper = {}) {
  return {Wall::Kind::round,
          taper,
          radius,
          centre,
          {{Vec3{scales.x, 0, 0}, Vec3{0, scales.y, 0}, Vec3{0, 0, scales.z}}}};
}

void write_tube(FormulaWriter& writer, double radius, double half_length) {
  writer.add(Term::Kind::all, [&] {
    writer.add(Wall::plane({0, 0, 1}, half_length));
    writer.add(Wall::plane({0, 0, -1}, half_length));
    writer.add(round_wall({1, 1, 0}, radius));
  });
}

void write_rounded(FormulaWriter& writer, const Core& core) {
  if (core.radius == 0) return;
  writer.add(round_wall({1, 1, 1}, core.radius, core.half));
  if (core.kind == Core::Kind::point) return;
  writer.add(round_wall({1, 1, 1}, core.radius, -core.half));
  write_tube(writer, core.radius, core.half.z);
}

void write_faces(FormulaWriter& writer, const Core& core) {
  const auto [x, y, z] = core.half;
  if (core.kind == Core::Kind::box) {
    writer.add(Aabb{-core.half, core.half});
  } else if (core.kind == Core::Kind::cylinder) {
    write_tube(writer, x, z);
  } else if (core.kind == Core::Kind::cone) {
    writer.add(Wall::plane({0, 0, -1}, z));
    writer.add(round_wall({1, 1, 0}, x / 2, {}, {0, 0, -x / (2 * z)}));
  } else if (core.kind == Core::Kind::ellipsoid) {
    const double least = std::min({x, y, z});
    writer.add(round_wall({least / x, least / y, least / z}, least));
  } else {
    const auto& [at, triangles] = core.hull->surface();
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      const Vec3 normal = core.hull->triangle_normals()[i];
      if (normal != Vec3{}) writer.add(Wall::plane(normal, dot(normal, at[triangles[i][0]])));
    }
  }
}

// Adds any number of things whose union is the solid.
void write_pieces(FormulaWriter& writer, const Geometry& geometry) {
  if (geometry.kind() == Compound::own_kind) {
    for (const Compound::Child& child : geometry.as<Compound>().children())
      writer.add(formula_of(*child.geometry), {rotation_of(child.pose), child.pose.xyz()});
  } else if (geometry.kind() == Halfspace::own_kind) {
    writer.add(Wall::plane(geometry.as<Halfspace>().normal(), geometry.as<Halfspace>().offset()));
  } else if (geometry.kind() != Convex::own_kind) {
    throw Error(geometry.kind() == Curved::own_kind ? "a NURBS surface has no inside"
                                                    : "a mesh cannot be part of a csg");
  } else if (const Core& core = geometry.as<Convex>().core(); core.kind <= Core::Kind::segment) {
    write_rounded(writer, core);
  } else if (geometry.moments().volume > 0) {
    writer.add(Term::Kind::all, [&] { write_faces(writer, core); });
  }
}

}  // namespace

Formula formula_of(const Geometry& geometry) {
  if (const Curved* const curved = curved_of(geometry);
      curved != nullptr && curved->formula() != nullptr)
    return *curved->formula();
  const Aabb& box = geometry.own_bounds();
  FormulaWriter writer(is_bounded(box) ? length(highest(box.hi, -box.lo)) : 0);
  writer.add(Term::Kind::any, [&] { write_pieces(writer, geometry); });
  return writer.finish();
}

}  // namespace abut::detail
