#pragma once

#include <cstddef>
#include <functional>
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
  double distance = 0;  ///< 0 when they collide, or are apart by rounding error alone.
  double depth = 0;     ///< The furthest inside one part that the other's surface was found.
  Vec3 point{};         ///< The deepest point, else a shared one, else the middle of the gap.
};

struct ClashOptions {
  double clearance = 0;
  /// Gaps and overlaps up to this size are mates. None means a millionth of the assembly's
  /// diagonal, or a thousandth of the smallest part's if that is less, but at least twice `sag`.
  std::optional<double> tolerance{};
  int threads = 0;  ///< The most threads to use; 0 means all cores. The report is the same.
  /// How far the meshes may be from the curved surfaces that they stand for.
  double sag = 0;
  /// Whether to check parts a < b. It is asked only about pairs that are near, one at a time.
  std::function<bool(std::size_t a, std::size_t b)> filter{};
  /// Told how many of the near pairs are done, from any thread but one call at a time. If it
  /// throws, the search ends with that exception.
  std::function<void(std::size_t done, std::size_t total)> on_progress{};
};

struct ClashReport {
  double tolerance = 0;          ///< The one that was used.
  std::vector<Clash> clashes{};  ///< Worst first.
};

/// Checks every pair of parts. Only meshes made with `solid` have an inside, and so a depth.
/// Curved primitives are measured as they are. Only a deep overlap is searched on facets, and its
/// depth may then fall short by 0.06% of each radius, or of the size of a torus, csg, implicit or
/// NURBS shape.
/// Throws Error unless the clearance, tolerance and sag are finite and not negative.
ClashReport find_clashes(std::span<const Part> parts, const ClashOptions& options = {});

}  // namespace abut
