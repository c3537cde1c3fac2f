#pragma once

#include "cloth/fender.hpp"
#include "cloth/touch.hpp"

namespace abut::detail::drape {

/// Adds the touches that a patch may soon make with a fender. Vertices carry the cloth. An edge or
/// a face has its own only where a sharp part comes nearer to it than to them.
void find_touches(const Fabric& fabric, const Patch& patch, const Outlook& outlook,
                  const Fender& fender, const Solid& solid, std::vector<Touch>& touches);

}  // namespace abut::detail::drape
