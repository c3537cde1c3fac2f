#include "abut/ellipsoids.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "convex/ellipsoid_pair.hpp"
#include "convex/lens.hpp"
#include "math/require.hpp"
#include "shape/convex.hpp"

namespace abut::detail {
namespace {

Vec3 require_radii(const Shape& shape, std::string_view field) {
  const Geometry* const geometry = Access::geometry(shape).get();
  if (geometry != nullptr && geometry->kind() == Convex::own_kind) {
    const Core& core = geometry->as<Convex>().core();
    if (core.kind == Core::Kind::ellipsoid) return core.half;
    if (core.kind == Core::Kind::point) return {core.radius, core.radius, core.radius};
  }
  throw Error(fmt::format("{} must be a sphere or an ellipsoid", field));
}

bool is_ball(Vec3 radii) { return radii.x == radii.y && radii.y == radii.z; }
double radii_product(Vec3 radii) { return radii.x * radii.y * radii.z; }

// The first is the smaller, so that the overlap is no tiny share of it when one holds the other.
OverlapVolume overlap_in_smaller(Vec3 radii_a, const Pose& pose_a, Vec3 radii_b, const Pose& pose_b,
                                 double tolerance) {
  const EllipsoidPair pair(radii_a, radii_b, Placing(pose_a, pose_b));
  const EllipsoidPair::Tangency tangency = pair.tangency();
  Lens lens;
  if (tangency.scale < 1) {
    const Vec3 centre = pair.way * pair.apart;
    lens = is_ball(radii_a) && is_ball(radii_b)
               ? lens_of_balls(centre, std::max(pair.radii.y, 1.0))
               : lens_of_ellipsoid(centre, pair.radii, tangency.point * pair.apart, tolerance);
  }
  const auto of_first = [radii_a](double share) {
    return share * (4 * std::numbers::pi / 3) * radii_a.x * radii_a.y * radii_a.z;
  };
  return {of_first(lens.share), of_first(lens.error), lens.error <= tolerance * lens.share,
          pose_a.apply(lens.share > 0 ? pair.unmapped(lens.centroid) : pair.point_of(tangency))};
}

}  // namespace
}  // namespace abut::detail

abut::EllipsoidContact abut::ellipsoid_contact(const Shape& a, const Pose& pose_a, const Shape& b,
                                               const Pose& pose_b) {
  constexpr double touching = 1 + 96 * detail::roundoff;  // The rounding in a Placing and a sum.
  const Vec3 radii_a = detail::require_radii(a, "a"), radii_b = detail::require_radii(b, "b");
  const detail::EllipsoidPair pair(radii_a, radii_b, detail::Placing(pose_a, pose_b));
  const detail::EllipsoidPair::Tangency tangency = pair.tangency();
  const Vec3 normal = detail::rotation_of(pose_a) * pair.normal_of(tangency) + Vec3{};
  return {tangency.scale <= touching, tangency.scale * tangency.scale,
          pose_a.apply(pair.point_of(tangency)), normal, Vec3{} - normal};
}

abut::OverlapVolume abut::overlap_volume(const Shape& a, const Pose& pose_a, const Shape& b,
                                         const Pose& pose_b, const OverlapVolumeOptions& options) {
  const Vec3 radii_a = detail::require_radii(a, "a"), radii_b = detail::require_radii(b, "b");
  detail::require_length(options.tolerance, "tolerance");
  const double size =
      std::max(detail::max_norm(radii_a), detail::max_norm(radii_b)) + detail::least_size;
  return detail::radii_product(radii_a / size) <= detail::radii_product(radii_b / size)
             ? detail::overlap_in_smaller(radii_a, pose_a, radii_b, pose_b, options.tolerance)
             : detail::overlap_in_smaller(radii_b, pose_b, radii_a, pose_a, options.tolerance);
}
