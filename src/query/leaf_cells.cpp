#include "query/leaf_cells.hpp"

#include "curved/lone_cells.hpp"
#include "shape/convex.hpp"
#include "shape/curved.hpp"
#include "shape/halfspace.hpp"
#include "shape/mesh.hpp"

namespace abut::detail {
namespace {

// The boxes of a mesh's tree, and under them its triangles.
class MeshCells final : public ConvexCells {
 public:
  explicit MeshCells(const Mesh& mesh) : mesh_(mesh), tree_(mesh.tree()) {
    root_ = box_at(tree_.nodes[0], 0);
  }

 private:
  struct Limb : Cell {
    Link link;
  };

  Cell* box_at(const Node<float>& node, int lane) {
    const auto read = [&](const float(&rows)[3][tree_width]) {
      return Vec3{rows[0][lane], rows[1][lane], rows[2][lane]};
    };
    const auto& [origin, unit, reach, grain] = tree_.extent;
    const Vec3 centre = origin + read(node.centre) * unit, tight = read(node.half) * unit;
    // The stored axes are not quite those of the box.
    const double padding =
        8 * tree_roundoff<float> * sum_norm(tight) + 8 * roundoff * (sum_norm(origin) + reach);
    const Aabb own = widened({-tight, tight}, padding);
    const Mat3 axes{{read(node.axis[0]), read(node.axis[1]), read(node.axis[2])}};
    const std::span<Vec3> corners = reserve<Vec3>(8);
    for (unsigned i = 0; i < 8; ++i)
      corners[i] = centre + transposed_times(axes, corner_of(own, i));
    const double excess =
        std::min({own.hi.x, own.hi.y, own.hi.z}) + max_norm(own.hi) / 8 + least_size;
    return make(Limb{
        {.core = Core::of_cloud(corners), .excess = excess, .is_mixed = true, .is_branch = true},
        node.child[lane]});
  }

  void divide(const Cell& cell) override {
    const Link link = static_cast<const Limb&>(cell).link;
    for (int lane = 0; lane < link.count(); ++lane) {
      if (!link.is_leaf()) {
        add(box_at(tree_.nodes[link.index()], lane));
        continue;
      }
      const std::uint32_t triangle = tree_.leaves[link.index()].triangle[lane];
      add(make(Cell{.core = Core::of(*make(mesh_.corners(triangle))),
                    .sheet = triangle,
                    .element = triangle}));
    }
  }

  const Mesh& mesh_;
  const BoxTree<float>& tree_;
};

}  // namespace

std::unique_ptr<Cells> cells_of(const Geometry& leaf, Vec3 centre, double radius) {
  if (const Curved* const curved = curved_of(leaf)) return curved->cells(length(centre) + radius);
  if (leaf.kind() == Mesh::own_kind) return std::make_unique<MeshCells>(leaf.as<Mesh>());
  if (leaf.kind() == Convex::own_kind) return std::make_unique<LoneCells>(leaf.as<Convex>().core());
  const auto& floor = leaf.as<Halfspace>();
  return std::make_unique<LoneCells>(floor.normal(), floor.offset(), centre, radius);
}

double curved_tolerance(const Aabb& a, const Aabb& b, double rounding) {
  double smaller = infinity;
  for (const double size : {max_norm(a.hi - a.lo), max_norm(b.hi - b.lo)})
    smaller = size > 0 ? std::min(smaller, size) : smaller;
  return smaller < infinity ? std::max(0.5e-6 * smaller, 2 * rounding) : 1024 * rounding;
}

}  // namespace abut::detail
