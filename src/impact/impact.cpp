#include "impact/impact.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "abut/motion.hpp"
#include "impact/deforming.hpp"
#include "impact/leaf_sweep.hpp"
#include "math/parallel.hpp"
#include "query/shape_pair.hpp"

namespace abut::detail {
namespace {

void require_same_wiring(const Sweep& sweep, const char* name) {
  const Mesh *const start = mesh_of(sweep.shape), *const end = mesh_of(*sweep.end_shape);
  if (start == nullptr || end == nullptr) {
    if (!Access::geometry(sweep.shape) && !Access::geometry(*sweep.end_shape)) return;
    throw Error(fmt::format("{0}end_shape is for a mesh that deforms, but {0}{1} is no mesh", name,
                            start == nullptr ? "shape" : "end_shape"));
  }
  const Wiring &first = start->wiring(), &last = end->wiring();
  if (first.vertex_count() != last.vertex_count()) {
    throw Error(fmt::format("{0}end_shape has {1} vertices, but {0}shape has {2}", name,
                            last.vertex_count(), first.vertex_count()));
  }
  if (&first != &last && !std::ranges::equal(first.triangles(), last.triangles())) {
    throw Error(fmt::format(
        "{0}end_shape must have the triangles of {0}shape, as from with_vertices", name));
  }
}

bool may_bury(const Geometry& shape) {
  return shape.kind() == Compound::own_kind ||
         (shape.kind() == Mesh::own_kind && shape.as<Mesh>().interior() != nullptr);
}

// A piece that is inside a solid mesh meets no surface. Later it can get there only through one.
void find_burial(const Sweep& a, const Sweep& b, const ImpactOptions& options, Findings& findings) {
  const ShapePair shapes(a.shape, a.pose, b.shape, b.pose, options);
  bool buried = false;
  shapes.for_leaves(0, [&](const Leaflet& first, const Leaflet& second, bool) {
    if (ShapePair::are_meshes(first, second)) {
      buried = shapes.meshes(first, second).buried_point().has_value();
    } else if (CurvedPair::suits(first, second)) {
      buried = may_bury(first.geometry) && shapes.curved(first, second).burial().value;
    } else {
      buried = buried_convex(first, second, shapes.counters()).has_value();
    }
    return buried ? -1 : 0;
  });
  if (!buried) return;
  const Distance shared = distance(a.shape, a.pose, b.shape, b.pose);
  findings.offer({0, true, shared.point_a, contact(a.shape, a.pose, b.shape, b.pose).normal,
                  shared.feature_a, shared.feature_b});
}

void find_self_impacts(const Sweep& sweep, const ImpactOptions& options, Findings& findings) {
  check_options(options);
  const CheckedSweep checked(sweep, "");
  if (checked.geometry == nullptr) return;
  if (mesh_of(sweep.shape) == nullptr) throw Error("shape must be a mesh to collide with itself");
  // A rigid motion changes nothing within the mesh, though the chords of its arcs would.
  const Sweep still{sweep.shape, sweep.pose};
  const DeformingMesh mesh(checked.deforms() ? sweep : still, checked.mover);
  sweep_deforming(mesh, mesh, options, findings);
}

void check_paths(std::span<const Vec3> starts, std::span<const Vec3> ends) {
  if (starts.size() != ends.size())
    throw Error(fmt::format("ends has {} points, but starts has {}", ends.size(), starts.size()));
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (!in_range(starts[i])) reject_point(starts[i], fmt::format("starts[{}]", i));
    if (!in_range(ends[i])) reject_point(ends[i], fmt::format("ends[{}]", i));
  }
}

// Against a deforming mesh, the points are a mesh too, so that one walk serves them all.
void sweep_points_as_mesh(std::span<const Vec3> starts, std::span<const Vec3> ends,
                          const CheckedSweep& obstacle, const ImpactOptions& options,
                          std::span<std::optional<Impact>> impacts) {
  std::vector<Triangle> dots(starts.size());
  for (std::uint32_t i = 0; i < dots.size(); ++i) dots[i] = {i, i, i};
  const Shape cloud =
      mesh({starts.begin(), starts.end()}, std::move(dots), {.threads = options.threads});
  Findings findings(Findings::Wanted::all);
  sweep_deforming(DeformingMesh(*mesh_of(cloud), starts, ends),
                  DeformingMesh(obstacle.sweep, obstacle.mover), options, findings);
  for (Impact& impact : findings.take_all()) {
    std::optional<Impact>& first = impacts[std::exchange(impact.feature_a.element, 0)];
    impact.corners_a = {};
    if (!first) first = impact;
  }
}

}  // namespace

CheckedSweep::CheckedSweep(const Sweep& given, const char* name)
    : sweep(given), geometry(Access::geometry(given.shape).get()), mover(Mover::of(given, name)) {
  if (given.end_shape) require_same_wiring(given, name);
}

Aabb CheckedSweep::bounds(double margin, double until) const {
  if (!deforms()) {
    return swept_bounds(
        *geometry, {mover.origin, mover.velocity * until, mover.spin * until, mover.start}, margin);
  }
  return joined(swept_bounds(*geometry, mover, margin),
                swept_bounds(*Access::geometry(*sweep.end_shape), mover, margin));
}

void check_options(const ImpactOptions& options) {
  require_length(options.tolerance, "tolerance");
  require_length(options.margin, "margin");
  require_threads(options.threads);
}

void find_impacts(const CheckedSweep& a, const CheckedSweep& b, const ImpactOptions& options,
                  Findings& findings) {
  if (a.geometry == nullptr || b.geometry == nullptr) return;
  const auto rigid = [](const CheckedSweep& x) { return MovingLeaf::of(*x.geometry, x.mover); };
  const auto loose = [](const CheckedSweep& x) { return DeformingMesh(x.sweep, x.mover); };
  if (a.deforms() && b.deforms()) {
    sweep_deforming(loose(a), loose(b), options, findings);
  } else if (a.deforms() || b.deforms()) {
    sweep_deforming(loose(a.deforms() ? a : b), rigid(a.deforms() ? b : a), b.deforms(), options,
                    findings);
  } else {
    Counters uncounted;
    LeafSweep(options, findings, options.counters != nullptr ? *options.counters : uncounted)
        .run(rigid(a), rigid(b));
  }
  if (!findings.has_one_at_start() && (may_bury(*a.geometry) || may_bury(*b.geometry)))
    find_burial(a.sweep, b.sweep, options, findings);
}

}  // namespace abut::detail

namespace abut {

using detail::Findings;

std::optional<Impact> time_of_impact(const Sweep& a, const Sweep& b, const ImpactOptions& options) {
  detail::check_options(options);
  Findings findings(Findings::Wanted::first);
  detail::find_impacts({a, "a."}, {b, "b."}, options, findings);
  return findings.first();
}

std::vector<Impact> all_impacts(const Sweep& a, const Sweep& b, const ImpactOptions& options) {
  detail::check_options(options);
  Findings findings(Findings::Wanted::all);
  detail::find_impacts({a, "a."}, {b, "b."}, options, findings);
  return findings.take_all();
}

std::optional<Impact> time_of_self_impact(const Sweep& sweep, const ImpactOptions& options) {
  Findings findings(Findings::Wanted::first);
  detail::find_self_impacts(sweep, options, findings);
  return findings.first();
}

std::vector<Impact> all_self_impacts(const Sweep& sweep, const ImpactOptions& options) {
  Findings findings(Findings::Wanted::all);
  detail::find_self_impacts(sweep, options, findings);
  return findings.take_all();
}

std::vector<std::optional<Impact>> point_impacts(std::span<const Vec3> starts,
                                                 std::span<const Vec3> ends, const Sweep& obstacle,
                                                 const ImpactOptions& options) {
  detail::check_options(options);
  detail::check_paths(starts, ends);
  const detail::CheckedSweep checked(obstacle, "obstacle.");
  std::vector<std::optional<Impact>> impacts(starts.size());
  if (checked.geometry == nullptr || starts.empty()) return impacts;
  if (checked.deforms()) detail::sweep_points_as_mesh(starts, ends, checked, options, impacts);
  const Shape dot = sphere(0);
  Findings counting(Findings::Wanted::first);
  const auto sweep_each = [&](std::size_t begin, std::size_t end) {
    Counters counters;
    const ImpactOptions own{options.tolerance, options.margin, &counters};
    Sweep point{dot};
    for (std::size_t i = begin; i < end; ++i) {
      point.pose = starts[i];
      point.end_pose = ends[i];
      Findings findings(Findings::Wanted::first);
      if (!checked.deforms()) {
        detail::find_impacts({point, ""}, checked, own, findings);
      } else if (detail::may_bury(*checked.geometry)) {
        detail::find_burial(point, obstacle, own, findings);
      }
      if (findings.first()) impacts[i] = findings.first();
    }
    counting.count(counters, options.counters);
  };
  detail::with_threads(options.threads, [&] { detail::parallel_for(starts.size(), sweep_each); });
  return impacts;
}

Pose pose_at(const Sweep& sweep, double time) {
  if (!(time >= 0 && time <= 1)) throw Error(fmt::format("time must be from 0 to 1, not {}", time));
  const detail::Mover mover = detail::Mover::of(sweep, "");
  if (time == 1 && sweep.end_pose) return *sweep.end_pose;
  return detail::pose_of(mover.origin + mover.velocity * time, mover.at(time).axes);
}

}  // namespace abut
