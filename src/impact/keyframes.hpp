#pragma once

#include <string_view>

#include "abut/motion.hpp"

namespace abut::detail {

/// Throws Error unless there is one, and their times are finite and rise.
void check_keyframes(std::span<const Keyframe> keyframes, std::string_view field);

/// Where checked keyframes have a body, and its velocity from then until the next of them.
struct KeyedState {
  Pose pose;
  Velocity velocity;
};

KeyedState state_at(std::span<const Keyframe> keyframes, double time);

}  // namespace abut::detail
