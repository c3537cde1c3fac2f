#pragma once

#include <memory>

#include "cloth/panel.hpp"
#include "cloth/weave.hpp"
#include "shape/mesh.hpp"

namespace abut::detail::drape {

/// A run of one panel's particles, and what acts among them alone. A thread takes it whole.
struct Block {
  Index panel, begin, end;
  Weave weave;
};

/// A few leaves of the tree that lie together, for culling against bodies.
struct Patch {
  static constexpr std::size_t most_triangles = 40;

  std::vector<Link> leaves;
  std::vector<Index> triangles;
  std::vector<Index> particles;  ///< Those that its triangles own come first.
  std::size_t owned = 0;
  double longest = 0, thickness = infinity;  ///< The longest edge at rest, and the least thickness.
  std::vector<std::array<std::uint8_t, 3>> corners;  ///< Of each triangle, in `particles`.
};

/// What never changes about all the cloths, as one mesh of particles.
class Fabric {
 public:
  explicit Fabric(std::vector<std::shared_ptr<const Panel>> given);

  const Panel& panel_at(Index particle) const { return *panels[panel_of[particle]]; }
  const Mesh& mesh() const { return *mesh_of(shape); }

  std::vector<std::shared_ptr<const Panel>> panels;
  std::vector<Index> first_particle;  ///< Of each panel.
  double most_thickness = 0;

  // For each particle.
  std::vector<Vec3> rest;
  std::vector<double> mass, inverse_mass, thickness, root_friction;
  std::vector<Index> panel_of;
  std::vector<std::uint8_t> closed_fan;

  std::vector<Triangle> triangles;
  Shape shape;  ///< At rest. Its tree lends its grouping to every sweep.
  std::vector<Block> blocks;
  std::vector<Weave> seams;  ///< For each panel, what joins its blocks.
  std::vector<Patch> patches;

 private:
  void append(const Panel& panel);
  void weave(const Panel& panel);
  void cut_patches(Link link);
};

}  // namespace abut::detail::drape
