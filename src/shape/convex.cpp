#include "shape/convex.hpp"

#include <fmt/core.h>

#include <numbers>

#include "abut/error.hpp"
#include "convex/feature_graph.hpp"
#include "math/require.hpp"
#include "shape/revolved.hpp"
#include "shape/weld.hpp"

namespace abut::detail {
namespace {

Shape primitive_shape(Core::Kind kind, Vec3 half, double radius = 0) {
  return Access::shape(std::make_shared<Convex>(Core::primitive(kind, half, radius)));
}

Shape round_shape(Core::Kind kind, double radius, double length) {
  require_length(radius, "radius");
  require_length(length, "length");
  if (kind == Core::Kind::segment || radius == 0) {
    return primitive_shape(length > 0 ? Core::Kind::segment : Core::Kind::point, {0, 0, length / 2},
                           radius);
  }
  return primitive_shape(kind, {radius, radius, length / 2});
}

void require_sizes(Vec3 sizes, std::string_view field) {
  for (const double size : {sizes.x, sizes.y, sizes.z}) require_length(size, field);
}

// A cylinder and the two halves of a ball, each with its centroid 3r/8 from its flat side.
Moments capsule_moments(double r, double h) {
  const double tube = 2 * std::numbers::pi * r * r * h, ball = 4 * std::numbers::pi * r * r * r / 3;
  const double share = r > 0 ? 3 * h / (3 * h + 2 * r) : 1;
  const double across = r * r * (share / 4 + (1 - share) / 5);
  const double along = share * h * h / 3 + (1 - share) * (h * h + 0.75 * h * r + r * r / 5);
  return Moments::of_primitive(tube + ball, {}, {across, across, along});
}

}  // namespace

Convex::Convex(const Core& core, std::unique_ptr<const Hull> hull)
    : Geometry(own_kind), core_(core), hull_(std::move(hull)) {
  const Vec3 radius{core.radius, core.radius, core.radius};
  const Aabb inner = hull_ ? hull_->bounds() : Aabb{-core.half, core.half};
  bounds_ = {outward_sum(inner.lo, -radius, -1), outward_sum(inner.hi, radius, 1)};
  polyhedral_ = is_polytope();
}

Convex::~Convex() { delete graph_.load(); }

std::size_t Convex::bytes() const {
  const FeatureGraph* const graph = graph_.load();
  return sizeof(Convex) + (hull_ ? sizeof(Hull) + hull_->bytes() : 0) +
         (graph != nullptr ? graph->bytes() : 0);
}

// Threads that arrive together each build the same graph, and all use the first to be finished.
const FeatureGraph& Convex::build_feature_graph() const {
  auto built = std::make_unique<const FeatureGraph>(core_);
  const FeatureGraph* first = nullptr;
  return graph_.compare_exchange_strong(first, built.get()) ? *built.release() : *first;
}

Aabb Convex::bounds(const Pose& pose) const {
  const Mat3 rotation = rotation_of(pose);
  Aabb turned = including(including(empty_box, rotation * bounds_.lo), rotation * bounds_.hi);
  if (!is_axis_aligned(pose)) {
    const auto extents = [&](double sign) {
      const auto along = [&](Vec3 d) {
        return dot(d, core_.support(core_.furthest_piece(d, no_hint), d));
      };
      return Vec3{along(rotation.row[0] * sign), along(rotation.row[1] * sign),
                  along(rotation.row[2] * sign)} *
             sign;
    };
    turned = widened({extents(-1), extents(1)},
                     core_.radius + 48 * roundoff * (core_.reach + core_.radius));
  }
  return {outward_sum(turned.lo, pose.xyz(), -1), outward_sum(turned.hi, pose.xyz(), 1)};
}

Moments Convex::moments() const {
  const auto [x, y, z] = core_.half;
  const Vec3 squares{x * x, y * y, z * z};
  const double block = 8 * x * y * z;
  switch (core_.kind) {
    case Core::Kind::box:
      return Moments::of_primitive(block, {}, squares / 3);
    case Core::Kind::ellipsoid:
      return Moments::of_primitive(block * std::numbers::pi / 6, {}, squares / 5);
    case Core::Kind::cylinder:
      return Moments::of_primitive(block * std::numbers::pi / 4, {},
                                   {squares.x / 4, squares.y / 4, squares.z / 3});
    case Core::Kind::cone:
      return Moments::of_primitive(block * std::numbers::pi / 12, {0, 0, -z / 2}, squares * 0.15);
    case Core::Kind::hull: {
      const auto& [at, triangles] = hull_->surface();
      Moments sum{.origin = at[0]};
      for (const auto [a, b, c] : triangles) sum.add_cone_over({at[a], at[b], at[c]});
      return sum;
    }
    default:
      return capsule_moments(core_.radius, z);
  }
}

MeshData Convex::tessellate(const TessellateOptions& options) const {
  if (is_polytope()) return hull_ ? hull_->surface() : box_surface(core_.half);
  if (core_.radius == 0 && !core_.is_curved()) return {{-core_.half, core_.half}, {{0, 1, 1}}};
  const Revolved surface(core_);
  const double tolerance = options.tolerance.value_or(1e-3 * core_.size());
  const int level = surface.level_for(tolerance);
  if (2 * surface.cell_count(level) > max_triangles) {
    throw Error(
        fmt::format("tolerance {} would need more than {} triangles", tolerance, max_triangles));
  }
  MeshData data = surface.triangles(surface.cells(level), level);
  data.triangles = compacted(data.vertices, data.triangles);
  std::erase_if(data.triangles,
                [](Triangle t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
  return data;
}

MeshData box_surface(Vec3 half) {
  MeshData data;
  const Core box = Core::primitive(Core::Kind::box, half);
  for (std::uint32_t corner = 0; corner < 8; ++corner)
    data.vertices.push_back(box.support(corner, {}));
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint32_t w = 1U << axis, u = 1U << next(axis), v = 1U << previous(axis);
    data.triangles.insert(data.triangles.end(),
                          {{0, v, u | v}, {0, u | v, u}, {w, w | u, 7}, {w, 7, w | v}});
  }
  return data;
}

}  // namespace abut::detail

namespace abut {

using detail::Core;

Shape sphere(double radius) { return capsule(radius, 0); }
Shape capsule(double radius, double length) {
  return detail::round_shape(Core::Kind::segment, radius, length);
}
Shape cylinder(double radius, double length) {
  return detail::round_shape(Core::Kind::cylinder, radius, length);
}
Shape cone(double radius, double length) {
  return detail::round_shape(Core::Kind::cone, radius, length);
}

Shape box(Vec3 size) {
  detail::require_sizes(size, "size");
  return detail::primitive_shape(Core::Kind::box, size / 2);
}

Shape ellipsoid(Vec3 radii) {
  detail::require_sizes(radii, "radii");
  if (radii.x == radii.y && radii.y == radii.z) return sphere(radii.x);
  return detail::primitive_shape(Core::Kind::ellipsoid, radii);
}

// The vector is taken by value like those of the other shapes, so that callers may move it in.
Shape convex(std::vector<Vec3> points) {  // NOLINT(performance-unnecessary-value-param)
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!detail::in_range(points[i])) detail::reject_point(points[i], fmt::format("points[{}]", i));
  }
  if (points.empty()) return {};
  auto hull = std::make_unique<const detail::Hull>(points);
  const Core core = Core::of(*hull);
  return detail::Access::shape(std::make_shared<detail::Convex>(core, std::move(hull)));
}

}  // namespace abut
