#include "cloth/meeting.hpp"

#include <utility>

namespace abut::detail::drape {
namespace {

// In vectors, so that the compiler makes no branches of it.
Duo within_unit(Duo value) { return lane_min(lane_max(value, Duo{}), Duo{1, 1}); }
double within_unit(double value) { return within_unit(Duo{value, value})[0]; }

}  // namespace

// The least |base + u·first + v·second| over a triangle or a square of (u, v).
StencilGap rough_nearest(StencilKind kind, const StencilPoints& points) {
  const auto& [p, q, r, s] = points;
  const bool face = kind == StencilKind::vertex_face;
  const Vec3 base = face ? q - p : r - p, first = face ? r - q : s - r,
             second = face ? s - q : p - q;
  constexpr double tiny = 1e-290;
  const double a = dot(first, first) + tiny, b = dot(first, second), c = dot(second, second) + tiny;
  const double d = -dot(base, first), e = -dot(base, second);
  const double area = std::max(a * c - b * b, 16 * roundoff * a * c) + tiny;
  const Duo free = Duo{c * d - b * e, a * e - b * d} / area;
  if (!face) {
    const double inverse_a = 1 / a, inverse_c = 1 / c;
    const double v = within_unit((e - b * within_unit(free[0])) * inverse_c);
    const double u = within_unit((d - b * v) * inverse_a);
    return {base + first * u + second * v, {v - 1, -v, 1 - u, u}};
  }
  const Duo along = within_unit(Duo{d, e} / Duo{a, c});
  const double across = within_unit((d - e + c - b) / (std::abs(a - 2 * b + c) + tiny));
  const std::array<Duo, 4> places{Duo{along[0], 0}, Duo{0, along[1]}, Duo{across, 1 - across},
                                  free};
  const auto cost = [&](Duo at) {
    return at[0] * (a * at[0] + 2 * (b * at[1] - d)) + at[1] * (c * at[1] - 2 * e);
  };
  const double on_first = cost(places[0]), on_second = cost(places[1]);
  const unsigned on_third = cost(places[2]) < std::min(on_first, on_second) ? 1 : 0;
  const unsigned inside = std::min({free[0], free[1], 1 - free[0] - free[1]}) > 0 ? 1 : 0;
  const Duo at = places[std::max({on_second < on_first ? 1U : 0U, 2 * on_third, 3 * inside})];
  return {base + first * at[0] + second * at[1], {-1, (1 - at[0]) - at[1], at[0], at[1]}};
}

// The plane is taken where the two will be, so it doesn't block a slide from face to face.
std::optional<Touch> foresee_touch(Meeting& meeting, const Fabric& fabric, const Outlook& outlook) {
  constexpr double ready_gap = 1.1;  // In thicknesses.
  const double ready = ready_gap * meeting.thickness;
  const bool was_pressed = std::exchange(meeting.pressed, false);
  if (meeting.clearance(outlook.soon) > ready) return std::nullopt;
  const auto [step, weight] = meeting.nearest(outlook.soon);
  const double apart = length(step);
  if (apart < least_size) return std::nullopt;
  Touch touch = meeting.touch(weight);
  touch.normal = step * (1 / apart);
  const Vec3 now = touch.sum(outlook.now);
  if (dot(touch.normal, was_pressed ? meeting.normal : now) < 0) {
    // They will have passed through each other, or else beside each other.
    if (std::ranges::find(weight, 0) != weight.end()) return std::nullopt;
    touch.normal = -touch.normal;
  } else if (apart > ready) {
    meeting.normal = touch.normal;
    return std::nullopt;
  }
  meeting.normal = touch.normal;
  meeting.pressed = true;
  touch.thickness = meeting.thickness;
  touch.gap = std::max(dot(touch.normal, now), 0.0);
  touch.friction =
      fabric.root_friction[touch.particle[0]] * fabric.root_friction[touch.particle[3]];
  return touch;
}

}  // namespace abut::detail::drape
