#pragma once

#include <optional>
#include <span>
#include <vector>

#include "impact/sweeps.hpp"

// A referee that knows only the static queries.

namespace abut::bench {

/// For each flight, the earliest time found at which `collide` is true. It tests evenly spaced
/// poses and the one just after each hint, and bisects. The true first contact is no later.
std::vector<std::optional<double>> sampled_contacts(const Heat& heat,
                                                    std::span<const Verdict> hints);

struct Faults {
  double misses = 0, late = 0, false_hits = 0;
};

/// Judges the first flights, one for each verdict. A hit is late if it is more than `lateness`
/// after a contact, and false if the gap is then more than the flight could close in a thousandth
/// of it.
Faults judge(const Heat& heat, std::span<const std::optional<double>> contacts,
             std::span<const Verdict> verdicts, double lateness);

}  // namespace abut::bench
