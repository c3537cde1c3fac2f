// An interval begins at a time of impact. The shapes are then followed through their contact until
// they are found apart, and it ends at the time of impact of the motion run backwards from there.

#include "abut/error.hpp"
#include "impact/keyframes.hpp"
#include "math/turning.hpp"
#include "query/shape_pair.hpp"

namespace abut::detail {
namespace {

class IntervalSearch {
 public:
  IntervalSearch(const Animation& a, const Animation& b, const IntervalOptions& options,
                 double shortest_gap)
      : bodies_{&a, &b},
        options_{options.tolerance, options.margin, options.counters},
        shortest_gap_(shortest_gap) {}

  // Neither has a keyframe between these times.
  void search(double from, double until) {
    from_ = from;
    for (int side = 0; side < 2; ++side) start_[side] = state_at(bodies_[side]->keyframes, from);
    for (double time = from;;) {
      const std::optional<Impact> meeting = first_impact(time, until);
      if (!meeting) return;
      ContactInterval found{std::lerp(time, until, meeting->time), until, meeting->converged};
      const auto [last_near, apart] = follow(found.begin, until);
      if (apart) {
        const std::optional<Impact> parting = first_impact(*apart, last_near);
        found.end = parting ? std::lerp(*apart, last_near, parting->time) : last_near;
        found.converged = found.converged && (!parting || parting->converged);
      }
      add(found);
      if (!apart || *apart == until) return;
      time = *apart;
    }
  }

  std::vector<ContactInterval> intervals;

 private:
  Pose pose(int side, double time) const {
    const auto& [start, velocity] = start_[side];
    return pose_of(start.xyz() + velocity.linear * (time - from_),
                   turn_of(velocity.angular * (time - from_)) * rotation_of(start));
  }

  std::optional<Impact> first_impact(double from, double to) const {
    const auto sweep = [&](int side) {
      const auto& [linear, angular] = start_[side].velocity;
      return Sweep{.shape = bodies_[side]->shape,
                   .pose = pose(side, from),
                   .velocity = Velocity{linear * (to - from), angular * (to - from)}};
    };
    return time_of_impact(sweep(0), sweep(1), options_);
  }

  // The margin, and the rounding that a sweep takes for contact. Shapes that slide within that
  // would otherwise part and meet again at every step.
  double reach_of_contact(const Pose& a, const Pose& b) const {
    double sizes = length(b.xyz() - a.xyz());
    for (const Animation* body : bodies_) {
      const Aabb& box = Access::geometry(body->shape)->own_bounds();
      if (is_bounded(box)) sizes += length(highest(box.hi, -box.lo));
    }
    const double rounding = roundoff * (256 * sizes + 8 * (sum_norm(a.xyz()) + sum_norm(b.xyz())));
    return options_.margin + std::min(rounding, options_.tolerance.value_or(infinity));
  }

  // How far they are from parting, by the first pair of pieces found. Null if they are apart.
  std::optional<double> hold_at(double time) const {
    const Pose a = pose(0, time), b = pose(1, time);
    const double margin = reach_of_contact(a, b);
    if (!within(bodies_[0]->shape, a, bodies_[1]->shape, b, margin,
                {options_.tolerance, nullptr, options_.counters}))
      return std::nullopt;
    const ShapePair shapes(bodies_[0]->shape, a, bodies_[1]->shape, b, options_);
    std::optional<double> hold;
    shapes.for_leaves(margin, [&](const Leaflet& first, const Leaflet& second, bool) {
      visit_pieces(first, second, shapes.search(margin), [&](const PiecePair& pair) {
        if (!pair.within(margin)) return margin;
        hold = margin - pair.separation({1000 * pair.tolerance({}), true}).upper;
        return -infinity;
      });
      return hold ? -1 : margin;
    });
    return hold && *hold < infinity ? *hold : 0;
  }

  // The most that a point of one moves, as seen from the other, in a unit of time.
  double speed(double from, double until) const {
    double least = infinity;
    for (int side = 0; side < 2; ++side) {
      const Velocity &own = start_[side].velocity, &seer = start_[1 - side].velocity;
      const Aabb& box = Access::geometry(bodies_[side]->shape)->own_bounds();
      const Vec3 drift = own.linear - seer.linear, relative = own.angular - seer.angular;
      double carried = 0;
      for (const double time : {from, until}) {
        const Vec3 apart = pose(side, time).xyz() - pose(1 - side, time).xyz();
        carried = std::max(carried, length(drift - cross(seer.angular, apart)));
      }
      const double reach = length(highest(box.hi, -box.lo));
      least = std::min(least, carried + (relative == Vec3{} ? 0 : length(relative) * reach));
    }
    return least;
  }

  // The last time seen at which they are near, and the first at which they are apart.
  std::pair<double, std::optional<double>> follow(double time, double until) const {
    const double fastest = speed(time, until);
    for (double hold = 0; time < until && fastest > 0;) {
      const double step = std::max(shortest_gap_, hold / fastest);
      const double later = std::min(std::max(time + step, std::nextafter(time, until)), until);
      const std::optional<double> found = hold_at(later);
      if (!found) return {time, later};
      time = later;
      hold = *found;
    }
    return {until, std::nullopt};
  }

  void add(const ContactInterval& found) {
    if (intervals.empty() || found.begin > intervals.back().end) return intervals.push_back(found);
    intervals.back().end = found.end;
    intervals.back().converged = intervals.back().converged && found.converged;
  }

  std::array<const Animation*, 2> bodies_;
  ImpactOptions options_;
  double shortest_gap_, from_ = 0;
  std::array<KeyedState, 2> start_;
};

}  // namespace
}  // namespace abut::detail

std::vector<abut::ContactInterval> abut::contact_intervals(const Animation& a, const Animation& b,
                                                           const IntervalOptions& options) {
  detail::check_keyframes(a.keyframes, "a.keyframes");
  detail::check_keyframes(b.keyframes, "b.keyframes");
  detail::require_length(options.shortest_gap, "shortest_gap");
  std::vector<double> times;
  for (const Animation* body : {&a, &b}) {
    for (const Keyframe& keyframe : body->keyframes) times.push_back(keyframe.time);
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  const double whole = times.back() - times.front();
  const double shortest_gap = options.shortest_gap.value_or(1e-4 * whole);
  if (shortest_gap < 1e-9 * whole)
    throw Error("shortest_gap must be at least a billionth of the time that the keyframes span");
  detail::IntervalSearch search(a, b, options, shortest_gap);
  if (times.size() == 1) search.search(times[0], times[0]);
  for (std::size_t i = 1; i < times.size(); ++i) search.search(times[i - 1], times[i]);
  return std::move(search.intervals);
}
