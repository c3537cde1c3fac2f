#include "clash/facets.hpp"

#include <map>
#include <tuple>

#include "shape/compound.hpp"
#include "shape/convex.hpp"
#include "shape/curved.hpp"
#include "shape/revolved.hpp"

namespace abut::detail {
namespace {

// 128 facets around, which sag by 0.03% of the radius on a cylinder and 0.06% on a ball.
constexpr int facet_level = 4;

double sag_of(const Geometry& geometry, const Aabb& region) {
  if (const Curved* const curved = curved_of(geometry)) {
    const auto is_flat = [](const Wall& wall) { return wall.kind == Wall::Kind::plane; };
    const Formula* const formula = curved->formula();
    if (formula != nullptr && !formula->walls.empty() &&
        std::ranges::all_of(formula->walls, is_flat))
      return 0;
    const Aabb& box = is_bounded(curved->own_bounds()) ? curved->own_bounds() : region;
    return 3e-4 * max_norm(box.hi - box.lo);
  }
  if (geometry.kind() != Convex::own_kind) return 0;
  const Core& core = geometry.as<Convex>().core();
  return core.radius > 0 || core.is_curved() ? Revolved(core).sag(facet_level) : 0;
}

Faceted facet_part(const Part& part, const Aabb& region) {
  if (mesh_of(part.shape) != nullptr) return {part.shape};
  MeshData all;
  double most_sag = 0, bulge = 0;
  bool has_inside = true;
  const auto add = [&](const Geometry& leaf, const Pose& in_part) {
    const Pose back = (part.pose * in_part).inverse();
    Aabb seen = moved_box(region, rotation_of(back), back.xyz());
    const double sag = sag_of(leaf, seen);
    if (const Curved* const curved = curved_of(leaf)) {
      // The faces where an endless solid is cut off must not be the nearest to anything.
      seen = widened(seen, max_norm(seen.hi - seen.lo));
      bulge = std::max(bulge, sag);
      has_inside = has_inside && curved->formula() != nullptr;
    }
    const MeshData own = leaf.tessellate({sag, seen});
    const auto first = static_cast<std::uint32_t>(all.vertices.size());
    for (const Vec3& vertex : own.vertices) all.vertices.push_back(in_part.apply(vertex));
    for (const auto [a, b, c] : own.triangles)
      all.triangles.push_back({first + a, first + b, first + c});
    most_sag = std::max(most_sag, sag);
  };
  const Geometry& geometry = *Access::geometry(part.shape);
  if (geometry.kind() == Compound::own_kind) {
    for (const Compound::Child& child : geometry.as<Compound>().children())
      add(*child.geometry, child.pose);
  } else {
    add(geometry, {});
  }
  const bool solid = has_inside && is_closed(all.vertices, all.triangles);
  return {mesh(std::move(all.vertices), std::move(all.triangles), {solid, 1}), most_sag, bulge};
}

using ShapeKey = std::tuple<const void*, Core::Kind, std::array<double, 4>>;

ShapeKey shape_key(const Part& part) {
  const Geometry* geometry = Access::geometry(part.shape).get();
  if (geometry == nullptr) return {geometry, Core::Kind::hull, {}};
  // What is cut out of a halfspace depends on its pose, so each stands alone.
  if (!is_bounded(geometry->own_bounds())) return {&part, Core::Kind::hull, {}};
  if (geometry->kind() != Convex::own_kind) return {geometry, Core::Kind::hull, {}};
  const Core& core = geometry->as<Convex>().core();
  return {core.hull, core.kind, {core.half.x, core.half.y, core.half.z, core.radius}};
}

}  // namespace

Facets::Facets(std::span<const Part> parts, const Aabb& region) : parts_(parts), region_(region) {
  std::map<ShapeKey, std::uint32_t> known;
  numbers_.reserve(parts.size());
  for (const Part& part : parts) {
    const auto unused = static_cast<std::uint32_t>(known.size());
    numbers_.push_back(known.try_emplace(shape_key(part), unused).first->second);
  }
  faceted_.resize(known.size());
}

const Faceted& Facets::of(std::size_t part) const {
  return faceted_[numbers_[part]].get([&] { return facet_part(parts_[part], region_); });
}

}  // namespace abut::detail
