// A box is fitted around what lies two levels below it. That is a fixed amount of work, and those
// boxes are so much smaller that their corners add little.

#include "tree/refit.hpp"

#include "tree/box_writing.hpp"

namespace abut::detail {
namespace {

using Four = Quad<float>;

// The ends of what is added along three axes, for four lanes at a time.
class Projection {
 public:
  explicit Projection(const Mat3& axes) {
    for (int k = 0; k < 3; ++k) {
      for (int j = 0; j < 3; ++j)
        axis_[k][j] = splat(static_cast<float>(component(axes.row[k], j)));
    }
  }

  void add(const Leaf<float>& leaf) {
    for (int at = 0; at < tree_width; at += 4) {
      for (const auto& corner : leaf.corner) {
        for (int k = 0; k < 3; ++k) ends_[k].add(along(k, corner, at));
      }
    }
  }

  void add(const Node<float>& node, int count) {
    for (int at = 0; at < count; at += 4) {
      const IntQuad used = IntQuad{0, 1, 2, 3} < count - at;
      for (int k = 0; k < 3; ++k) {
        Four radius{};
        for (int j = 0; j < 3; ++j) {
          const Four cosine = along(k, node.axis[j], at);
          radius += lane_max(cosine, -cosine) * load_quad(node.half[j] + at);
        }
        const Four centre = along(k, node.centre, at);
        ends_[k].add(used ? centre - radius : ends_[k].lo, used ? centre + radius : ends_[k].hi);
      }
    }
  }

  QuadRange<float> range() const {
    QuadRange<float> all;
    for (int lane = 0; lane < 4; ++lane) {
      all.add(Four{ends_[0].lo[lane], ends_[1].lo[lane], ends_[2].lo[lane], 0},
              Four{ends_[0].hi[lane], ends_[1].hi[lane], ends_[2].hi[lane], 0});
    }
    return all;
  }

 private:
  Four along(int k, const float (&rows)[3][tree_width], int at) const {
    return axis_[k][0] * load_quad(rows[0] + at) + axis_[k][1] * load_quad(rows[1] + at) +
           axis_[k][2] * load_quad(rows[2] + at);
  }

  Four axis_[3][3];
  QuadRange<float> ends_[3];
};

struct Refitter {
  void refit(Node<float>& parent, int lane, std::size_t below, BoxWriter& writer) const {
    const Link link = parent.child[lane];
    Mat3 axes;
    for (int k = 0; k < 3; ++k)
      axes.row[k] = {parent.axis[k][0][lane], parent.axis[k][1][lane], parent.axis[k][2][lane]};
    Projection projection(axes);
    if (link.is_leaf()) {
      move_corners(tree.leaves[link.index()]);
      projection.add(tree.leaves[link.index()]);
    } else {
      refit_children(link, below, writer);
      for (const Link child : std::span(tree.nodes[link.index()].child).first(link.count())) {
        child.is_leaf() ? projection.add(tree.leaves[child.index()])
                        : projection.add(tree.nodes[child.index()], child.count());
      }
    }
    // All that was added is within this of the centre. Its projection errs by 4 ε for a point and
    // 18 ε for a box, and writing the new box with rounded axes by 9 ε.
    const QuadRange<float> range = projection.range();
    const Four far = lane_max(range.hi, -range.lo);
    const double padding =
        32 * tree_roundoff<float> * std::max(0.5, length({far[0], far[1], far[2]}));
    writer.write(axes, range, static_cast<float>(padding), link.is_leaf(), parent, lane);
  }

  void refit_children(Link link, std::size_t below, BoxWriter& writer) const {
    Node<float>& node = tree.nodes[link.index()];
    std::vector<BoxWriter> own(below > parallel_triangles ? link.count() : 0);
    for_each_lane(link, below, [&](int lane) {
      refit(node, lane, below / link.count(), own.empty() ? writer : own[lane]);
    });
    for (const BoxWriter& each : own) writer.add(each);
  }

  void move_corners(Leaf<float>& leaf) const {
    const double scale = 1 / tree.extent.unit;
    for (int lane = 0; lane < tree_width; ++lane) {
      for (int j = 0; j < 3; ++j) {
        const Four p =
            narrowed((vertices[triangles[leaf.triangle[lane]][j]] - tree.extent.centre) * scale);
        for (int k = 0; k < 3; ++k) leaf.corner[j][k][lane] = p[k];
      }
    }
  }

  BoxTree<float>& tree;
  std::span<const Vec3> vertices;
  std::span<const Triangle> triangles;
};

}  // namespace

BoxTree<float> refit_box_tree(const BoxTree<float>& old, std::span<const Vec3> vertices,
                              std::span<const Triangle> triangles, const Aabb& bounds,
                              int threads) {
  BoxTree<float> tree = old;
  centre_on(bounds, tree.extent);
  BoxWriter writer;
  with_threads(triangles.size() > parallel_triangles ? threads : 1, [&] {
    Refitter{tree, vertices, triangles}.refit(tree.nodes[0], 0, triangles.size(), writer);
  });
  writer.finish(tree);
  return tree;
}

double looseness(const BoxTree<float>& tree) {
  const auto total = [](Four x) { return static_cast<double>((x[0] + x[1]) + (x[2] + x[3])); };
  double boxes = 0, edges = std::pow(tree.extent.reach / tree.extent.unit, 2);
  for (const Node<float>& node : tree.nodes) {
    const Four low = load_quad(node.size), high = load_quad(node.size + 4);
    boxes += total(low * low + high * high);
  }
  for (const Leaf<float>& leaf : tree.leaves) {
    Four sum{};
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) {
        const Four step = load_quad(leaf.corner[j][k]) - load_quad(leaf.corner[next(j)][k]);
        sum += step * step;
      }
    }
    edges += total(sum);
  }
  return boxes / edges;
}

}  // namespace abut::detail
