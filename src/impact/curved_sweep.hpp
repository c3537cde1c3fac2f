#pragma once

#include "impact/advance.hpp"

namespace abut::detail {

/// As `advance`, for two leaves of which one at least is curved. The other may be a mesh. Of the
/// features it sets the elements.
std::optional<Impact> sweep_curved(const MovingLeaf& a, const MovingLeaf& b,
                                   const AdvanceGoal& goal, Counters& counters);

}  // namespace abut::detail
