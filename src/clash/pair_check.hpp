#pragma once

#include <optional>
#include <span>

#include "abut/clash.hpp"
#include "clash/facets.hpp"

namespace abut::detail {

/// An assembly as each of its pairs sees it.
struct ClashJob {
  std::span<const Part> parts;
  std::span<const Aabb> boxes;
  const Facets& facets;
  double clearance, tolerance;
};

/// How parts `a` and `b` meet, if they do. Distances come from the shapes themselves. Facets serve
/// only where the class or the depth is still in doubt after that.
std::optional<Clash> check_pair(const ClashJob& job, std::size_t a, std::size_t b);

}  // namespace abut::detail
