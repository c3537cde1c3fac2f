#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "abut/error.hpp"
#include "curved/skin.hpp"

namespace abut::detail {
namespace {

// At the finest level. With the coarser ones, and once all are cut, they take about a gigabyte.
constexpr double most_tetrahedra = 1e6;

// How a wall's function g lies on a tetrahedron.
struct Lie {
  Interval range;
  double bow = 0;  // How far g may be from linear, as a length. Not finite if g may be undefined.
};

using Tetrahedron = std::array<Vec3, 4>;

Vec3 centre_of(const Tetrahedron& corners) {
  return (corners[0] + corners[1] + corners[2] + corners[3]) / 4;
}

Interval range_over(const Tetrahedron& corners, auto function) {
  const auto [lo, hi] = std::minmax(
      {function(corners[0]), function(corners[1]), function(corners[2]), function(corners[3])});
  return {lo, hi};
}

// A convex function is greatest at a corner, and above its tangent. For any other, this is only
// what samples show.
Lie convex_lie(const Wall& wall, const Tetrahedron& corners) {
  const Vec3 centre = centre_of(corners);
  const Jet jet = wall.at(centre);
  Lie lie{{infinity, -infinity}};
  for (const Vec3& corner : corners) {
    const double value = wall.at(corner).value;
    const double tangent = jet.value + dot(jet.gradient, corner - centre);
    lie = {{std::min(lie.range.lo, tangent), std::max(lie.range.hi, value)},
           std::max(lie.bow, std::abs(value - tangent))};
  }
  return {lie.range, lie.bow / (steepness_of(jet.gradient) + least_size)};
}

Lie expression_lie(const Wall& wall, Tetrahedron corners) {
  Aabb box = empty_box;
  for (Vec3& corner : corners) box = including(box, corner = wall.to_own(corner));
  const Slope slope = wall.function->slope_over(box);
  const Interval rise =
      range_over(corners, [&](Vec3 p) { return dot(slope.gradient, p - slope.centre); });
  return {{std::max(slope.range.lo, slope.rest.lo + rise.lo),
           std::min(slope.range.hi, slope.rest.hi + rise.hi)},
          (slope.rest.hi - slope.rest.lo) / (steepness_of(slope.gradient) + least_size)};
}

// Tetrahedra that meet face to face, as the only change ever made is to split an edge in all that
// have it. First, longest edges are halved (Rivara 1984) until each wall is nearly linear, and
// cells that bounds prove to be clear of the surface are dropped. Then each wall in turn splits the
// edges on which its interpolant changes sign. The faces between material and void are closed
// whatever rounding does, and a skin of no thickness holds no cell.
class Tetrahedra {
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

 public:
  Tetrahedra(Patchwork& work, const Aabb& region, double tolerance, const BallFilter& wanted)
      : work_(work),
        walls_(work.formula.walls),
        terms_(work.formula.terms),
        lies_(walls_.size()),
        wanted_(wanted),
        tolerance_(tolerance),
        size_(max_norm(region.hi - region.lo)) {
    // Odd numbers keep corners off the walls and axes of shapes that have round ones.
    const Vec3 start = region.lo - Vec3{0.0313, 0.0471, 0.0229} * size_;
    for (int i = 0; i < 8; ++i) {
      const Vec3 corner{i % 2 == 1 ? 1.0 : 0, (i & 2) != 0 ? 1.0 : 0, i >= 4 ? 1.0 : 0};
      nodes_.push_back({start + corner * (1.0737 * size_), 2 * size_});
    }
    constexpr std::array<Index, 7> around{1, 3, 2, 6, 4, 5, 1};
    for (int i = 0; i < 6; ++i) add({{0, around[i], around[i + 1], 7}});
  }

  void refine() {
    for (int level = 0; !waiting_.empty(); ++level) {
      std::vector<Index> cells = std::exchange(waiting_, {});
      choose(cells);
      for (const Index cell : cells) {
        if (cells_[cell].level == level) halve(cell);
      }
    }
  }

  void cut() {
    // Planes cut first, so that they stay exact. They go in a scattered order, as each of a row of
    // facets would cross all the slivers that the last had left.
    std::vector<Index> order(walls_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Index i) { return std::pair(!is_flat(i), i * 0x9E3779B9U); });
    turns_.resize(order.size());
    for (Index turn = 0; turn < order.size(); ++turn) turns_[order[turn]] = turn;
    by_turn_.resize(order.size());
    for (Index i = 0; i < cells_.size(); ++i) enlist(i);
    for (std::size_t turn = 0; turn < by_turn_.size(); ++turn) {
      for (std::vector<Index>& cells = by_turn_[turn]; !cells.empty();) {
        const Index cell = cells.back();
        cells.pop_back();
        cut(cell, order[turn]);
        if (static_cast<double>(cells_.size()) > 30 * most_tetrahedra) {
          throw Error("the solid has too many faces that crowd together to be tessellated");
        }
      }
    }
  }

  void collect_faces() {
    constexpr int outward[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    std::vector<Index> numbers(nodes_.size(), none);
    for (const Cell& cell : cells_) {
      for (int i = 0; i < 4 && cell.state == State::material; ++i) {
        if (cell.sides[i] == none) continue;
        Triangle face{};
        for (int k = 0; k < 3; ++k) face[k] = cell.nodes[outward[i][k]];
        if (!borders_void(face)) continue;
        for (Index& corner : face) {
          if (const Node& node = nodes_[corner]; numbers[corner] == none) {
            numbers[corner] = static_cast<Index>(work_.points.size());
            work_.points.push_back({node.at, node.grain == Grain::broken ? 0 : node.span});
          }
          corner = numbers[corner];
        }
        work_.faces.push_back({face, {cell.sides[i] / 2, cell.sides[i] % 2 == 1}});
      }
    }
  }

 private:
  enum class State : std::uint8_t { open, fine, dropped, material, empty };

  // Whether a wall may turn sharply nearby, or even be undefined.
  enum class Grain : std::uint8_t { smooth, rough, broken };

  struct Node {
    Vec3 at;
    double span;
    Grain grain = Grain::smooth;
    Index from = none, to = none;  // The edge that a wall cut here, and how far along it.
    double share = 0;
    Index wall = none;  // Whose `value` is known.
    double value = 0;
    std::vector<Index> cells{};
  };

  struct Cell {
    int place_of(Index node) const {
      return static_cast<int>(std::ranges::find(nodes, node) - nodes.begin());
    }
    bool has(Index node) const { return place_of(node) < 4; }

    std::array<Index, 4> nodes;
    // For the face opposite each node, twice the wall that it lies in, plus 1 if this is outside.
    std::array<Index, 4> sides{none, none, none, none};
    Index formula = 0;  // Where what is left of it starts.
    std::uint8_t level = 0;
    State state = State::open;
  };

  // Why a cell might be halved.
  struct Need {
    double coarseness = 0;  // The bow of walls that meet, over the tolerance.
    double doubt = 0;       // If a feature may hide in it, what that takes from the budget.
    Grain grain = Grain::smooth;
  };

  void add(const Cell& cell) {
    const auto index = static_cast<Index>(cells_.size());
    cells_.push_back(cell);
    for (const Index node : cell.nodes) nodes_[node].cells.push_back(index);
    enlist(index);
  }

  void enlist(Index index) {
    const Cell& cell = cells_[index];
    if (cell.state == State::open) waiting_.push_back(index);
    if (cell.state != State::fine || by_turn_.empty()) return;
    Index turn = none;
    for (const Term& term : formula_of(cell)) {
      if (term.kind == Term::Kind::side) turn = std::min(turn, turns_[term.side.wall]);
    }
    by_turn_[turn].push_back(index);
  }

  bool is_flat(Index wall) const { return walls_[wall].kind == Wall::Kind::plane; }

  Tetrahedron corners_of(const Cell& cell) const {
    const auto [a, b, c, d] = cell.nodes;
    return {nodes_[a].at, nodes_[b].at, nodes_[c].at, nodes_[d].at};
  }

  std::span<const Term> formula_of(const Cell& cell) const {
    return {&terms_[cell.formula], terms_[cell.formula].size};
  }

  template <class Judge>
  Truth shorten(Cell& cell, Judge judge) {
    left_.clear();
    const Truth truth = simplify(formula_of(cell), judge, left_);
    if (truth == Truth::maybe && left_.size() < terms_[cell.formula].size) {
      cell.formula = static_cast<Index>(terms_.size());
      terms_.insert(terms_.end(), left_.begin(), left_.end());
    }
    return truth;
  }

  Truth judge(Side side, const Tetrahedron& corners) {
    const Wall& wall = walls_[side.wall];
    Lie& lie = lies_[side.wall];
    if (is_flat(side.wall)) {
      lie = {range_over(corners, [&](Vec3 p) { return dot(wall.normal, p) - wall.offset; })};
    } else {
      lie = wall.function ? expression_lie(wall, corners) : convex_lie(wall, corners);
    }
    const double margin = wall.function ? 0 : 2 * work_.noise;
    if (lie.range.lo <= margin && lie.range.hi >= -margin) return Truth::maybe;
    return (lie.range.lo > 0) == side.outer ? Truth::yes : Truth::no;
  }

  Need assess(Cell& cell, double width) {
    const Tetrahedron corners = corners_of(cell);
    if (shorten(cell, [&](Side side) { return judge(side, corners); }) != Truth::maybe ||
        (wanted_ && !wanted_(centre_of(corners), 0.7 * width))) {
      cell.state = State::dropped;
      return {};
    }
    // A cut multiplies the cells, so few walls should share one. Many may meet at a point, though.
    Need need{.doubt = left_.size() > (cell.level < 14 ? 12 : 80) && cell.level < 48 ? 1.0 : 0};
    for (const Term& term : left_) {
      if (term.kind != Term::Kind::side || is_flat(term.side.wall)) continue;
      const Wall& wall = walls_[term.side.wall];
      const double bow = lies_[term.side.wall].bow;
      constexpr double most_bow = 0.08;  // Of the width: the normal turns by about 35 degrees.
      if (!(bow <= most_bow * width)) {
        need.grain = std::max(need.grain, bow < infinity ? Grain::rough : Grain::broken);
        // No bound closes in on the border of an expression's domain, so samples must find it.
        const bool is_void = !std::isfinite(wall.at(centre_of(corners)).value);
        const double enough = is_void ? size_ / 16 : std::sqrt(tolerance_ * size_);
        if (bow < infinity || width > enough) need.doubt = wall.function ? 4 : 1;
      } else if (left_.size() > 1) {
        need.coarseness = std::max(need.coarseness, bow / (0.75 * tolerance_));
      } else if (wall.function && bow > tolerance_ && bow > 16 * convex_lie(wall, corners).bow) {
        need.doubt = 4;
      }
    }
    return need;
  }

  // Leaves the cells that are to be halved. Doubt never ends about a singular point, curve or
  // sheet, so it has a budget.
  void choose(std::vector<Index>& cells) {
    const auto [a, b] = longest_edge(cells_[cells[0]], [](Index, Index) { return true; });
    const double width = length(nodes_[a].at - nodes_[b].at);
    std::vector<Need> needs;
    needs.reserve(cells.size());
    double foreseen = 0;
    for (const Index cell : cells) {
      needs.push_back(assess(cells_[cell], width));
      budget_ -= needs.back().doubt;
      foreseen += std::sqrt(needs.back().coarseness);
    }
    // Walls that only come near each other are soon told apart, so the first guesses are not used.
    const bool is_full =
        foreseen > (wanted_ ? 0 : most_tetrahedra) &&
        (cells.size() > (wanted_ ? 300'000 : 100'000) || width < 1024 * work_.noise);
    if (is_full && !wanted_) fail_as_too_fine(tolerance_);
    const bool is_patient = width > std::max(tolerance_ / 8, 1024 * work_.noise) && budget_ > 0;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      Cell& cell = cells_[cells[i]];
      if ((needs[i].coarseness > 1 && !is_full) || (needs[i].doubt > 0 && is_patient)) {
        cells[kept++] = cells[i];
      } else if (cell.state == State::open) {
        cell.state = State::fine;
        for (const Index node : cell.nodes) {
          nodes_[node].grain = std::max(nodes_[node].grain, needs[i].grain);
        }
      }
    }
    cells.resize(kept);
  }

  template <class Test>
  std::pair<Index, Index> longest_edge(const Cell& cell, Test qualifies) {
    std::pair<Index, Index> edge{none, none};
    double most = -1;
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < i; ++j) {
        const Vec3 along = nodes_[cell.nodes[i]].at - nodes_[cell.nodes[j]].at;
        if (dot(along, along) <= most || !qualifies(cell.nodes[i], cell.nodes[j])) continue;
        most = dot(along, along);
        edge = {cell.nodes[i], cell.nodes[j]};
      }
    }
    return edge;
  }

  // Coarser cells about the edge are halved first, so that all keep the shapes of a cube's sixths.
  void halve(Index cell) {
    const auto [a, b] = longest_edge(cells_[cell], [](Index, Index) { return true; });
    const auto is_coarser = [&, end = b](Index i) {
      const Cell& other = cells_[i];
      return other.level < cells_[cell].level && other.state != State::dropped && other.has(end);
    };
    for (;;) {
      const auto coarser = std::ranges::find_if(nodes_[a].cells, is_coarser);
      if (coarser == nodes_[a].cells.end()) break;
      halve(*coarser);
    }
    Node &from = nodes_[a], &to = nodes_[b];
    const double span = length(to.at - from.at);
    from.span = std::min(from.span, span);
    to.span = std::min(to.span, span);
    split(a, b, {(from.at + to.at) / 2, span, std::min(from.grain, to.grain)});
  }

  void split(Index a, Index b, Node node) {
    const auto middle = static_cast<Index>(nodes_.size());
    node.cells.reserve(12);
    nodes_.push_back(std::move(node));
    about_.clear();
    std::erase_if(nodes_[b].cells, [&](Index i) {
      if (cells_[i].state == State::dropped) return true;
      if (cells_[i].has(a)) about_.push_back(i);
      return cells_[i].has(a);
    });
    for (const Index i : about_) {
      Cell& near = cells_[i];
      if (by_turn_.empty()) ++near.level;
      Cell far = near;
      const int at_a = near.place_of(a), at_b = near.place_of(b);
      near.nodes[at_b] = far.nodes[at_a] = middle;
      near.sides[at_a] = far.sides[at_b] = none;
      nodes_[middle].cells.push_back(i);
      if (near.state == State::open) waiting_.push_back(i);
      add(far);
    }
  }

  double true_value(Vec3 point, Index wall) const {
    const double value = walls_[wall].at(point).value;
    return std::isfinite(value) ? value : -1;
  }

  // Curved walls are interpolated on the cells as they were before any cut. Two that run side by
  // side then do so still, however thin the material between them.
  double value_at(Index index, Index wall) {
    Node& node = nodes_[index];
    if (node.wall == wall) return node.value;
    double noise = is_flat(wall) ? work_.noise : 0;
    if (is_flat(wall) || node.from == none || node.grain != Grain::smooth) {
      node.value = true_value(node.at, wall);
    } else {
      const double a = value_at(node.from, wall), b = value_at(node.to, wall);
      node.value = a * (1 - node.share) + b * node.share;
      noise = a * b < 0 ? 1e-10 * std::abs(a - b) : 0;
    }
    if (std::abs(node.value) <= noise) node.value = 0;
    node.wall = wall;
    return node.value;
  }

  Node crossing(Index a, Index b, Index wall) const {
    const Node &from = nodes_[a], &to = nodes_[b];
    const Grain grain = std::max(from.grain, to.grain);
    double share = from.value / (from.value - to.value);
    if (grain != Grain::smooth && !is_flat(wall)) {
      share = 0.5;
      for (int i = 2; i < 44; ++i) {
        const double value = true_value(from.at + (to.at - from.at) * share, wall);
        share += std::ldexp((value < 0) == (from.value < 0) ? 1 : -1, -i);
      }
    }
    const double span = from.span + (to.span - from.span) * share;
    return {from.at + (to.at - from.at) * share, span, grain, a, b, share, wall};
  }

  void cut(Index index, Index wall) {
    for (const Index node : cells_[index].nodes) value_at(node, wall);
    const auto sign = [&](Index i) { return (nodes_[i].value > 0) - (nodes_[i].value < 0); };
    for (;;) {
      const auto [a, b] =
          longest_edge(cells_[index], [&](Index i, Index j) { return sign(i) * sign(j) < 0; });
      if (a == none) break;
      split(a, b, crossing(a, b, wall));
    }
    Cell& cell = cells_[index];
    int sum = 0;
    for (const Index node : cell.nodes) sum += sign(node);
    const bool outer = sum >= 0;
    for (int i = 0; i < 4; ++i) {
      if (sign(cell.nodes[i]) == sum) cell.sides[i] = 2 * wall + (outer ? 1 : 0);
    }
    const Tetrahedron corners = corners_of(cell);
    const Truth truth = shorten(cell, [&](Side side) {
      if (side.wall == wall) return side.outer == outer ? Truth::yes : Truth::no;
      return is_flat(side.wall) ? judge(side, corners) : Truth::maybe;
    });
    if (truth == Truth::maybe) return enlist(index);
    cell.state = truth == Truth::yes ? State::material : State::empty;
  }

  bool borders_void(Triangle face) const {
    return std::ranges::any_of(nodes_[face[0]].cells, [&](Index i) {
      return cells_[i].state == State::empty && cells_[i].has(face[1]) && cells_[i].has(face[2]);
    });
  }

  Patchwork& work_;
  const std::vector<Wall>& walls_;
  std::vector<Term> terms_, left_;
  std::vector<Lie> lies_;  // Of each wall, on the cell in hand.
  const BallFilter& wanted_;
  double tolerance_, size_, budget_ = 0.75 * most_tetrahedra;
  std::vector<Node> nodes_;
  std::vector<Cell> cells_;
  std::vector<Index> waiting_, about_, turns_;
  std::vector<std::vector<Index>> by_turn_;  // The cells that each wall is next to cut.
};

Formula cut_to(Formula formula, const Aabb& region) {
  formula.terms.insert(formula.terms.begin(), {Term::Kind::all, formula.terms[0].size + 7});
  for (const Vec3& axis : Mat3().row) {
    for (const bool low : {false, true}) {
      const auto wall = static_cast<std::uint32_t>(formula.walls.size());
      formula.walls.push_back(Wall::plane(axis, dot(axis, low ? region.lo : region.hi)));
      formula.terms.push_back({Term::Kind::side, 1, {wall, low}});
    }
  }
  return formula;
}

}  // namespace

void fail_as_too_fine(double tolerance) {
  throw Error(fmt::format("tolerance {} would need more than {} triangles, or {} cells at edges",
                          tolerance, max_triangles, most_tetrahedra));
}

Patchwork find_patchwork(const Formula& formula, const Aabb& region, double tolerance,
                         const BallFilter& wanted) {
  const Vec3 size = region.hi - region.lo;
  if (!(size.x > 0 && size.y > 0 && size.z > 0)) return {};
  Patchwork work{cut_to(formula, region),
                 256 * roundoff * (max_norm(region.lo) + max_norm(region.hi))};
  Tetrahedra cells(work, region, tolerance, wanted);
  cells.refine();
  cells.cut();
  cells.collect_faces();
  return work;
}

}  // namespace abut::detail
