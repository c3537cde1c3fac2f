#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands.hpp"
#include "reports.hpp"

namespace abut::cli {

/// Whether the rules leave a pair of these names to be checked.
bool is_checked(const PairRules& rules, const std::string& a, const std::string& b);

/// Warns of each pattern that fits no part. Throws Error if that leaves a set empty, since a check
/// of nothing would pass.
void vet_rules(const PairRules& rules, std::span<const PartSummary> parts);

}  // namespace abut::cli
