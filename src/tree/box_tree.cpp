#include "tree/box_tree.hpp"

#include <memory>

#include "tree/box_fit.hpp"
#include "tree/box_writing.hpp"
#include "tree/cluster.hpp"

namespace abut::detail {
namespace {

// Below this depth nodes are divided evenly, by 8, which finishes max_triangles in 11 more levels.
constexpr int even_depth = max_tree_depth - 14;

// What is added to each half-extent, in ε times the mesh's radius r. A corner is rounded (1), and
// projected on a rounded axis (1 + 3). The ends are averaged and halved (1 + 1). The centre, up to
// √3·r out, is rebuilt from the axes and rounded (2), and the sum below is rounded (1).
constexpr double build_padding = 11;

// The nodes and leaves that one thread made. Lane i of node 0 may lead into branches[i].
template <class T>
struct Piece {
  std::vector<Node<T>> nodes;
  std::vector<Leaf<T>> leaves;
  std::vector<Piece> branches;
  BoxWriter boxes;
};

template <class T>
class Builder {
 public:
  using Boxes = std::span<TriangleBox<T>>;

  Builder(const PackedTriangle<T>* triangles, double radius)
      : triangles_(triangles),
        padding_(static_cast<T>(build_padding * tree_roundoff<T> * radius)) {}

  // Builds the subtree over `boxes` into `piece`, and writes its box and link to a parent's lane.
  void grow(Boxes boxes, int depth, Piece<T>& piece, Node<T>& parent, int lane) const {
    const Mat3 axes = choose_axes(boxes);
    const QuadRange<T> range = project(boxes, axes);
    piece.boxes.write(axes, range, padding_, boxes.size() <= tree_width, parent, lane);
    if (boxes.size() <= tree_width) {
      parent.child[lane] = add_leaf(boxes, piece);
      return;
    }
    const Clusters<T> clusters = divide(boxes, depth >= even_depth);
    const std::size_t index = piece.nodes.size();
    piece.nodes.emplace_back();
    Node<T> node{};
    if (boxes.size() > parallel_triangles) {
      piece.branches.resize(clusters.count);
      parallel_for(clusters.count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          start(clusters.members[i], depth + 1, piece.branches[i], node, static_cast<int>(i));
        }
      });
    } else {
      for (int i = 0; i < clusters.count; ++i) grow(clusters.members[i], depth + 1, piece, node, i);
    }
    piece.nodes[index] = node;
    parent.child[lane] = Link(index, false, clusters.count);
  }

  // The same for an empty piece.
  void start(Boxes boxes, int depth, Piece<T>& piece, Node<T>& parent, int lane) const {
    if (boxes.size() <= parallel_triangles) {
      piece.leaves.reserve(boxes.size() / 5 + 1);
      piece.nodes.reserve(boxes.size() / 24 + 1);
    }
    grow(boxes, depth, piece, parent, lane);
  }

 private:
  Mat3 choose_axes(Boxes boxes) const {
    std::array<const PackedTriangle<T>*, max_fit_sample> sample;
    const std::size_t stride = 1 + (boxes.size() - 1) / max_fit_sample;
    std::size_t count = 0;
    for (std::size_t i = 0; i < boxes.size(); i += stride) {
      sample[count++] = &triangles_[boxes[i].triangle()];
    }
    return fit_frame<T>(std::span(sample).first(count));
  }

  // Puts each triangle's box into the new frame, and returns the box of them all.
  QuadRange<T> project(Boxes boxes, const Mat3& axes) const {
    std::array<Quad<T>, 3> column;
    for (int k = 0; k < 3; ++k) {
      const auto entry = [&](int i) { return static_cast<T>(component(axes.row[i], k)); };
      column[k] = Quad<T>{entry(0), entry(1), entry(2), 0};
    }
    constexpr std::size_t look_ahead = 16;
    QuadRange<T> range;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      __builtin_prefetch(&triangles_[boxes[std::min(i + look_ahead, boxes.size() - 1)].triangle()]);
      TriangleBox<T>& box = boxes[i];
      const auto& corner = triangles_[box.triangle()].corner;
      const auto turned = [&](int j) {
        return column[0] * corner[j][0] + column[1] * corner[j][1] + column[2] * corner[j][2];
      };
      const Quad<T> p = turned(0), q = turned(1), r = turned(2);
      const Quad<T> lo = lane_min(p, lane_min(q, r));
      box.hi = lane_max(p, lane_max(q, r));
      box.lo = lo + box.lo * Quad<T>{0, 0, 0, 1};
      range.add(lo, box.hi);
    }
    return range;
  }

  Link add_leaf(Boxes boxes, Piece<T>& piece) const {
    Leaf<T>& leaf = piece.leaves.emplace_back();
    for (std::size_t lane = 0; lane < tree_width; ++lane) {
      leaf.triangle[lane] = boxes[std::min(lane, boxes.size() - 1)].triangle();
      const auto& corner = triangles_[leaf.triangle[lane]].corner;
      for (int j = 0; j < 3; ++j) {
        for (int k = 0; k < 3; ++k) leaf.corner[j][k][lane] = corner[j][k];
      }
    }
    return {piece.leaves.size() - 1, true, static_cast<int>(boxes.size())};
  }

  const PackedTriangle<T>* triangles_;
  T padding_;
};

// The size of a whole tree of pieces.
struct Census {
  std::size_t nodes = 1, leaves = 0;
  BoxWriter boxes;

  template <class T>
  void add(const Piece<T>& piece) {
    nodes += piece.nodes.size();
    leaves += piece.leaves.size();
    boxes.add(piece.boxes);
    for (const Piece<T>& branch : piece.branches) add(branch);
  }
};

// Moves a piece to the end of the tree, and returns what `entry`, a link into it, has become.
template <class T>
Link append(Piece<T> piece, Link entry, BoxTree<T>& tree) {
  const std::size_t first_node = tree.nodes.size(), first_leaf = tree.leaves.size();
  const auto moved = [&](Link link) {
    return Link(link.index() + (link.is_leaf() ? first_leaf : first_node), link.is_leaf(),
                link.count());
  };
  tree.leaves.insert(tree.leaves.end(), piece.leaves.begin(), piece.leaves.end());
  tree.nodes.insert(tree.nodes.end(), piece.nodes.begin(), piece.nodes.end());
  for (Node<T>& node : std::span(tree.nodes).subspan(first_node)) {
    for (Link& link : node.child) link = moved(link);
  }
  for (std::size_t i = 0; i < piece.branches.size(); ++i) {
    const Link link = append(std::move(piece.branches[i]), piece.nodes[0].child[i], tree);
    tree.nodes[first_node].child[i] = link;
  }
  return moved(entry);
}

template <class T>
Piece<T> build_pieces(std::span<const Vec3> vertices, std::span<const Triangle> triangles,
                      const TreeExtent& extent, double radius, Node<T>& root) {
  const auto packed = std::make_unique_for_overwrite<PackedTriangle<T>[]>(triangles.size());
  const auto boxes = std::make_unique_for_overwrite<TriangleBox<T>[]>(triangles.size());
  const double scale = 1 / extent.unit;
  const auto pack = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (int j = 0; j < 3; ++j) {
        const Vec3 p = (vertices[triangles[i][j]] - extent.centre) * scale;
        for (int k = 0; k < 3; ++k) packed[i].corner[j][k] = static_cast<T>(component(p, k));
      }
      boxes[i].lo = Quad<T>{0, 0, 0, TriangleBox<T>::tag(static_cast<std::uint32_t>(i))};
    }
  };
  if (triangles.size() > parallel_triangles) {
    parallel_for(triangles.size(), pack);
  } else {
    pack(0, triangles.size());
  }
  Piece<T> top;
  Builder<T>(packed.get(), radius * scale).start({boxes.get(), triangles.size()}, 1, top, root, 0);
  return top;
}

}  // namespace

template <class T>
BoxTree<T> build_box_tree(std::span<const Vec3> vertices, std::span<const Triangle> triangles,
                          const Aabb& bounds, int threads) {
  BoxTree<T> tree;
  TreeExtent& extent = tree.extent;
  const double radius = centre_on(bounds, extent);

  Node<T> root{};
  Piece<T> top;
  with_threads(triangles.size() > parallel_triangles ? threads : 1,
               [&] { top = build_pieces(vertices, triangles, extent, radius, root); });

  Census census;
  census.add(top);
  tree.nodes.reserve(census.nodes);
  tree.leaves.reserve(census.leaves);
  tree.nodes.push_back(root);
  const Link entry = append(std::move(top), root.child[0], tree);
  tree.nodes[0].child[0] = entry;
  census.boxes.finish(tree);
  return tree;
}

template BoxTree<float> build_box_tree(std::span<const Vec3>, std::span<const Triangle>,
                                       const Aabb&, int);
template BoxTree<double> build_box_tree(std::span<const Vec3>, std::span<const Triangle>,
                                        const Aabb&, int);

}  // namespace abut::detail
