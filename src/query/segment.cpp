#include "abut/segment.hpp"

#include "abut/error.hpp"
#include "convex/convex_ray.hpp"
#include "math/require.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"

namespace abut::detail {
namespace {

// Where the segment first meets the shape, in the shape's frame and without the point.
std::optional<SegmentEnd> first_meeting(const Geometry& shape, Vec3 from, Vec3 to) {
  const Vec3 direction = from == to ? Vec3{0, 0, 1} : unit(to - from);
  std::optional<Entry> entry;
  if (shape.kind() == Convex::own_kind) {
    entry = cast_at_core(shape.as<Convex>().core(), from, direction);
  } else {
    RayClip clip(from, direction);
    clip.to_plane(shape.as<Halfspace>().normal(), shape.as<Halfspace>().offset());
    entry = clip.entry();
  }
  const double span = dot(direction, to - from);
  if (!entry || entry->distance > span) return std::nullopt;
  if (entry->distance == 0) return SegmentEnd{};
  return SegmentEnd{.parameter = entry->distance / span, .normal = entry->normal};
}

}  // namespace
}  // namespace abut::detail

// A convex shape holds all of a segment between where it is met from one end and from the other.
std::optional<abut::SegmentClip> abut::clip_segment(const Shape& shape, const Pose& pose, Vec3 from,
                                                    Vec3 to) {
  using Kind = detail::Geometry::Kind;
  detail::require_point(from, "from");
  detail::require_point(to, "to");
  const detail::Geometry* const geometry = detail::Access::geometry(shape).get();
  if (geometry == nullptr) return std::nullopt;
  if (geometry->kind() != Kind::convex && geometry->kind() != Kind::halfspace)
    throw Error("shape must be convex or a halfspace, not a mesh, a compound or a curved model");
  const detail::Mat3 turn = detail::rotation_of(pose);
  const Vec3 start = transposed_times(turn, from - pose.xyz());
  const Vec3 end = transposed_times(turn, to - pose.xyz());
  const std::optional<SegmentEnd> entry = detail::first_meeting(*geometry, start, end);
  std::optional<SegmentEnd> exit = detail::first_meeting(*geometry, end, start);
  if (!entry && !exit) return std::nullopt;
  if (exit) exit->parameter = 1 - exit->parameter;

  // Where it grazes, rounding may hide the shape from one end, or put the two out of order.
  SegmentClip clip{entry ? *entry : *exit, exit ? *exit : *entry};
  if (clip.entry.parameter > clip.exit.parameter)
    clip.entry.parameter = clip.exit.parameter = (clip.entry.parameter + clip.exit.parameter) / 2;
  for (SegmentEnd* each : {&clip.entry, &clip.exit}) {
    const double share = each->parameter;
    each->point = share <= 0.5 ? from + (to - from) * share : to - (to - from) * (1 - share);
    each->normal = turn * each->normal + Vec3{};
  }
  return clip;
}
