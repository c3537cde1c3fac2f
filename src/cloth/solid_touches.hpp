#pragma once

#include "cloth/fender.hpp"
#include "cloth/touch.hpp"

namespace abut::detail::drape {

/// Where the particles are, and where they would soon be if nothing acted on them.
struct Outlook {
  std::span<const Vec3> now, soon;
};

/// A touch on a solid, with no particles yet.
Touch touch_on(const Solid& solid, Index number, const Nearest& nearest);

/// Adds the touches that a patch may soon make with a fender. Vertices carry the cloth. An edge or
/// a face has its own only where a sharp part comes nearer to it than to them.
void find_touches(const Fabric& fabric, const Patch& patch, const Outlook& outlook,
                  const Fender& fender, const Solid& solid, std::vector<Touch>& touches);

}  // namespace abut::detail::drape
