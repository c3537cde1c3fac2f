#include "shape/topology.hpp"

#include <algorithm>

#include "convex/triangle_meeting.hpp"
#include "shape/vertex_lists.hpp"

namespace abut::detail {
namespace {

// How a triangle stands to those before it. Closure is tried with more and more of these.
enum class Repeat : std::uint8_t { first, first_of_its_winding, copy, collapsed };

struct Repeats {
  std::vector<Repeat> kinds;
  std::vector<Index> backs;  // For the first of a second winding, the first of the other.
};

Repeats find_repeats(std::size_t vertices, std::span<const Triangle> triangles) {
  std::vector<Repeat> repeats(triangles.size(), Repeat::collapsed);
  std::vector<Index> backs(triangles.size(), no_index);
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
    Index original = no_index;
    for (const auto& face : faces.of(vertex)) {
      const bool same_corners = face[0] == last[0] && face[1] / 2 == last[1] / 2;
      repeats[face[2]] = !same_corners        ? Repeat::first
                         : face[1] != last[1] ? Repeat::first_of_its_winding
                                              : Repeat::copy;
      if (repeats[face[2]] == Repeat::first) original = face[2];
      if (repeats[face[2]] == Repeat::first_of_its_winding) backs[face[2]] = original;
      last = face;
    }
  }
  return {std::move(repeats), std::move(backs)};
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

}  // namespace

// A repeated triangle is usually a slip, and should count once. But two solids that share a face
// each need their own copy of it.
Closure find_closure(std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  std::vector<Triangle> faces = welded(vertices, triangles);
  const auto [repeats, backs] = find_repeats(vertices.size(), faces);
  Closure closure;
  for (const Repeat counted : {Repeat::first, Repeat::first_of_its_winding, Repeat::copy}) {
    if (counted != Repeat::first && std::ranges::count(repeats, counted) == 0) continue;
    const std::optional<Edge> open =
        unmatched_edge(vertices, odd_edges(vertices.size(), faces, repeats, counted));
    if (!open) {
      std::vector<FaceRole> roles(faces.size(), FaceRole::spare);
      for (std::size_t i = 0; i < faces.size(); ++i) {
        if (repeats[i] <= counted) roles[i] = FaceRole::bounds;
      }
      for (std::size_t i = 0; i < faces.size(); ++i) {
        if (roles[i] == FaceRole::spare && backs[i] != no_index)
          roles[backs[i]] = FaceRole::bounds_both_ways;
      }
      return {std::nullopt, std::move(faces), std::move(roles)};
    }
    closure.open_edge = {vertices[(*open)[0]], vertices[(*open)[1]]};
  }
  return closure;
}

}  // namespace abut::detail
