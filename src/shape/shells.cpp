#include "shape/shells.hpp"

#include "math/disjoint_sets.hpp"
#include "math/vector.hpp"
#include "shape/vertex_lists.hpp"

namespace abut::detail {
namespace {

// Sets of triangles, each named by its first.
class Groups : public DisjointSets {
 public:
  using DisjointSets::DisjointSets;

  // Among the triangles that count, joins those that share a vertex.
  template <class Counts>
  void join_at_vertices(std::size_t vertices, std::span<const Triangle> triangles, Counts counts) {
    std::vector<Index> user(vertices, no_index);
    for (Index i = 0; i < triangles.size(); ++i) {
      if (!counts(i)) continue;
      for (const Index vertex : triangles[i]) {
        if (user[vertex] != no_index) join(user[vertex], i);
        user[vertex] = i;
      }
    }
  }

  template <class Counts>
  std::vector<Index> numbered(Counts counts) {
    std::vector<Index> numbers(size(), no_shell);
    for (Index i = 0, count = 0; i < size(); ++i) {
      if (counts(i)) numbers[i] = first_of(i) == i ? count++ : numbers[first_of(i)];
    }
    return numbers;
  }
};

// The triangles at each edge.
class EdgeUses {
 public:
  // The edge's higher vertex, and twice the triangle plus one if it walks the edge upward.
  using Use = std::array<Index, 2>;

  EdgeUses(std::size_t vertices, const Closure& closure)
      : vertices_(vertices), uses_(vertices, [&closure](auto add) {
          for (Index i = 0; i < closure.faces.size(); ++i) {
            for (int k = 0; k < 3 && closure.roles[i] != FaceRole::spare; ++k) {
              const Index from = closure.faces[i][k], to = closure.faces[i][next(k)];
              add(std::min(from, to), {std::max(from, to), 2 * i + (from < to ? 1 : 0)});
            }
          }
        }) {}

  template <class Visit>
  void for_each(Visit visit) {
    for (Index vertex = 0; vertex < vertices_; ++vertex) {
      for (std::span<Use> left = uses_.of(vertex); !left.empty();) {
        std::size_t count = 1;
        while (count < left.size() && left[count][0] == left[0][0]) ++count;
        visit(left.first(count));
        left = left.subspan(count);
      }
    }
  }

  // Calls visit(group, uses, upward uses less downward ones) for each group at each edge.
  template <class GroupOf, class Visit>
  void tally(GroupOf group_of, Visit visit) {
    for_each([&](std::span<Use> edge) {
      const auto group = [&](Use use) { return group_of(use[1] / 2); };
      std::ranges::sort(edge, {}, group);
      int count = 0, balance = 0;
      for (std::size_t i = 0; i < edge.size(); ++i) {
        ++count;
        balance += edge[i][1] % 2 == 1 ? 1 : -1;
        if (i + 1 < edge.size() && group(edge[i + 1]) == group(edge[i])) continue;
        visit(group(edge[i]), count, balance);
        count = balance = 0;
      }
    });
  }

 private:
  std::size_t vertices_;
  Lists<Use> uses_;
};

}  // namespace

std::vector<Index> find_pieces(std::span<const Vec3> vertices,
                               std::span<const Triangle> triangles) {
  const auto every = [](Index) { return true; };
  Groups groups(triangles.size());
  groups.join_at_vertices(vertices.size(), welded(vertices, triangles), every);
  return groups.numbered(every);
}

// Edges of exactly two triangles join them into patches. A patch that is closed is a shell. The
// rest are closed together, and as that is a matter of each vertex, so is each connected set of
// them.
Shells find_shells(std::size_t vertices, const Closure& closure) {
  EdgeUses edges(vertices, closure);
  Groups groups(closure.faces.size());
  edges.for_each([&groups](std::span<const EdgeUses::Use> edge) {
    if (edge.size() == 2) groups.join(edge[0][1] / 2, edge[1][1] / 2);
  });
  std::vector<bool> open(closure.faces.size());
  edges.tally(
      [&groups](Index triangle) { return groups.first_of(triangle); },
      [&open](Index patch, int count, int) { open[patch] = open[patch] || count % 2 == 1; });
  groups.join_at_vertices(vertices, closure.faces,
                          [&](Index i) { return open[groups.first_of(i)]; });

  Shells shells{
      groups.numbered([&closure](Index i) { return closure.roles[i] != FaceRole::spare; }), {}};
  for (std::size_t i = 0; i < closure.faces.size(); ++i) {
    const Shell shell = shells.of_triangle[i];
    if (shell == shells.traits.size()) shells.traits.emplace_back();
    if (closure.roles[i] == FaceRole::bounds) shells.traits[shell].two_sided = false;
  }
  edges.tally(
      [&shells](Index triangle) { return shells.of_triangle[triangle]; },
      [&shells](Shell shell, int, int balance) { shells.traits[shell].oriented &= balance == 0; });
  return shells;
}

}  // namespace abut::detail
