#include "curved/solid_surface.hpp"

#include "curved/skin.hpp"

namespace abut::detail {

MeshData tessellate_solid(const Formula& formula, const Aabb& region, double tolerance) {
  return tessellate_solid(formula, region, tolerance, {});
}

MeshData tessellate_solid(const Formula& formula, const Aabb& region, double tolerance,
                          const BallFilter& wanted) {
  Skin skin(find_patchwork(formula, region, tolerance, wanted), tolerance);
  skin.refine(wanted);
  if (!wanted) skin.thin();
  return skin.triangles(wanted ? formula.walls.size() : ~std::size_t{0});
}

}  // namespace abut::detail
