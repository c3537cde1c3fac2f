#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "abut/shape.hpp"

namespace abut {

/// How two parts meet, worst first. A pair gets the first class that fits.
enum class ClashClass {
  duplicate,    ///< The same shape in the same place, within the tolerance.
  contained,    ///< One lies wholly inside the other's solid.
  interfering,  ///< They overlap, or their surfaces cut through each other, beyond the tolerance.
  touching,     ///< Distance and depth are within the tolerance: a mate.
  close,        ///< The distance is under the clearance.
};

/// The class's name as it is spelt above.
std::string_view to_string(ClashClass kind);

struct Clash {
  std::size_t a = 0, b = 0;  ///< Indices of the parts; a < b.
  ClashClass kind = ClashClass::touching;
  double distance = 0;  ///< 0 when they collide.
  double depth = 0;     ///< The furthest inside one part that the other's surface was found.
  Vec3 point{};         ///< The deepest point, else a shared one, else the middle of the gap.
};

struct ClashOptions {
  double clearance = 0;
  /// Gaps and overlaps up to this size are mates. None means a millionth of the assembly's
  /// diagonal, or a thousandth of the smallest part's if that is less.
  std::optional<double> tolerance{};
  int threads = 0;  ///< The most threads to use; 0 means all cores. The report is the same.
};

struct ClashReport {
  double tolerance = 0;          ///< The one that was used.
  std::vector<Clash> clashes{};  ///< Worst first.
};

/// Checks every pair of parts. Only meshes made with `solid` have an inside, and so a depth.
/// Other shapes are checked as `tessellate` gives them by default.
/// Throws Error unless the clearance and the tolerance are finite and not negative.
ClashReport find_clashes(std::span<const Part> parts, const ClashOptions& options = {});

}  // namespace abut
