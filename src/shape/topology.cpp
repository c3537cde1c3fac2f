#include "shape/topology.hpp"

#include <algorithm>
#include <numeric>

#include "convex/triangle_meeting.hpp"
#include "shape/weld.hpp"

namespace abut::detail {
namespace {

// Sorted lists of values, one for each vertex, made in linear time but for sorting each list.
template <class Value>
class Lists {
 public:
  // `enumerate(add)` calls add(vertex, value) for each entry, and is run twice.
  template <class Enumerate>
  Lists(std::size_t vertices, Enumerate enumerate) : start_(vertices + 2) {
    enumerate([this](Index vertex, const Value&) { ++start_[vertex + 2]; });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    values_.resize(start_.back());
    enumerate([this](Index vertex, const Value& value) { values_[start_[vertex + 1]++] = value; });
    for (Index vertex = 0; vertex < vertices; ++vertex) std::ranges::sort(of(vertex));
  }

  std::span<Value> of(Index vertex) {
    return std::span(values_).subspan(start_[vertex], start_[vertex + 1] - start_[vertex]);
  }

 private:
  std::vector<Index> start_;
  std::vector<Value> values_;
};

// How a triangle stands to those before it. Closure is tried with more and more of these.
enum class Repeat : std::uint8_t { first, first_of_its_winding, copy, collapsed };

std::vector<Repeat> find_repeats(std::size_t vertices, std::span<const Triangle> triangles) {
  std::vector<Repeat> repeats(triangles.size(), Repeat::collapsed);
  Lists<std::array<Index, 3>> faces(vertices, [&](auto add) {
    for (Index i = 0; i < triangles.size(); ++i) {
      Triangle t = triangles[i];
      std::ranges::rotate(t, std::ranges::min_element(t));
      if (t[0] == t[1] || t[1] == t[2] || t[2] == t[0]) continue;
      const Index winding = t[1] < t[2] ? 0 : 1;
      add(t[0], {std::min(t[1], t[2]), std::max(t[1], t[2]) * 2 + winding, i});
    }
  });
  for (Index vertex = 0; vertex < vertices; ++vertex) {
    std::array<Index, 3> last{no_index, no_index, no_index};
    for (const auto& face : faces.of(vertex)) {
      const bool same_corners = face[0] == last[0] && face[1] / 2 == last[1] / 2;
      repeats[face[2]] = !same_corners        ? Repeat::first
                         : face[1] != last[1] ? Repeat::first_of_its_winding
                                              : Repeat::copy;
      last = face;
    }
  }
  return repeats;
}

using Edge = std::array<Index, 2>;

std::vector<Edge> odd_edges(std::size_t vertices, std::span<const Triangle> triangles,
                            std::span<const Repeat> repeats, Repeat counted) {
  Lists<Index> edges(vertices, [&](auto add) {
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      for (int k = 0; k < 3 && repeats[i] <= counted; ++k) {
        const auto [low, high] = std::minmax(triangles[i][k], triangles[i][next(k)]);
        add(low, high);
      }
    }
  });
  std::vector<Edge> odd;
  for (Index vertex = 0; vertex < vertices; ++vertex) {
    for (const Index end : edges.of(vertex)) {
      if (!odd.empty() && odd.back() == Edge{vertex, end}) {
        odd.pop_back();
      } else {
        odd.push_back({vertex, end});
      }
    }
  }
  return odd;
}

// The odd edges on one line cancel if and only if an even number of them end at each point of it.
std::optional<Edge> unmatched_edge(std::span<const Vec3> vertices, std::span<const Edge> odd) {
  if (odd.empty()) return std::nullopt;
  Lists<Index> ends(vertices.size(), [&](auto add) {
    for (const auto [from, to] : odd) {
      add(from, to);
      add(to, from);
    }
  });
  for (Index vertex = 0; vertex < vertices.size(); ++vertex) {
    for (std::span<Index> left = ends.of(vertex); !left.empty(); left = left.subspan(2)) {
      const auto partner = std::ranges::find_if(left.subspan(1), [&](Index other) {
        return collinear(vertices[vertex], vertices[left[0]], vertices[other]);
      });
      if (partner == left.end()) return Edge{vertex, left[0]};
      std::swap(*partner, left[1]);
    }
  }
  return std::nullopt;
}

template <class Counts>
std::vector<Index> number_pieces(std::size_t vertices, std::span<const Triangle> triangles,
                                 Counts counts) {
  std::vector<Index> parent(vertices);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&parent](Index vertex) {
    while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
    return vertex;
  };
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (!counts(i)) continue;
    const Triangle roots{root(triangles[i][0]), root(triangles[i][1]), root(triangles[i][2])};
    for (const Index vertex : roots) parent[vertex] = std::ranges::min(roots);
  }
  std::vector<Index> number(vertices, no_index), pieces(triangles.size(), no_shell);
  Index count = 0;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (!counts(i)) continue;
    Index& piece = number[root(triangles[i][0])];
    if (piece == no_index) piece = count++;
    pieces[i] = piece;
  }
  return pieces;
}

}  // namespace

std::vector<Index> find_pieces(std::span<const Vec3> vertices,
                               std::span<const Triangle> triangles) {
  return number_pieces(vertices.size(), welded(vertices, triangles),
                       [](std::size_t) { return true; });
}

// A repeated triangle is usually a slip, and should count once. But two solids that share a face
// each need their own copy of it.
Closure find_closure(std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  const std::vector<Triangle> faces = welded(vertices, triangles);
  const std::vector<Repeat> repeats = find_repeats(vertices.size(), faces);
  Closure closure;
  for (const Repeat counted : {Repeat::first, Repeat::first_of_its_winding, Repeat::copy}) {
    if (counted != Repeat::first && std::ranges::count(repeats, counted) == 0) continue;
    const std::optional<Edge> open =
        unmatched_edge(vertices, odd_edges(vertices.size(), faces, repeats, counted));
    if (!open) {
      const auto counts = [&](std::size_t i) { return repeats[i] <= counted; };
      return {std::nullopt, number_pieces(vertices.size(), faces, counts)};
    }
    closure.open_edge = {vertices[(*open)[0]], vertices[(*open)[1]]};
  }
  return closure;
}

}  // namespace abut::detail
