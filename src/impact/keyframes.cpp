#include "impact/keyframes.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "math/require.hpp"
#include "math/turning.hpp"

namespace abut::detail {

void check_keyframes(std::span<const Keyframe> keyframes, std::string_view field) {
  if (keyframes.empty()) throw Error(fmt::format("{} must not be empty", field));
  for (std::size_t i = 0; i < keyframes.size(); ++i) {
    const double time = keyframes[i].time;
    if (!in_range(time)) reject_number(time, fmt::format("{}[{}].time", field, i));
    if (i > 0 && !(time - keyframes[i - 1].time > least_size)) {
      throw Error(fmt::format("{}[{}].time must be later than the one before, but {} follows {}",
                              field, i, time, keyframes[i - 1].time));
    }
  }
}

KeyedState state_at(std::span<const Keyframe> keyframes, double time) {
  const auto after = std::ranges::upper_bound(keyframes, time, {}, &Keyframe::time);
  if (after == keyframes.begin()) return {after->pose, {}};
  const Keyframe& before = after[-1];
  if (after == keyframes.end()) return {before.pose, {}};
  const double span = after->time - before.time, share = (time - before.time) / span;
  const Vec3 step = after->pose.xyz() - before.pose.xyz();
  const Vec3 spin = spin_between(before.pose, after->pose);
  return {
      pose_of(before.pose.xyz() + step * share, turn_of(spin * share) * rotation_of(before.pose)),
      {step / span, spin / span}};
}

}  // namespace abut::detail

abut::Pose abut::pose_at(std::span<const Keyframe> keyframes, double time) {
  detail::check_keyframes(keyframes, "keyframes");
  if (!detail::in_range(time)) detail::reject_number(time, "time");
  return detail::state_at(keyframes, time).pose;
}
