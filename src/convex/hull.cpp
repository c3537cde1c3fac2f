#include "convex/hull.hpp"

#include <numeric>
#include <utility>

#include "convex/quickhull.hpp"
#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// Up to this many vertices, looking at them all beats climbing.
constexpr std::size_t few_vertices = 10;

}  // namespace

void Hull::VertexLists::assign(std::size_t vertices,
                               std::vector<std::array<std::uint32_t, 2>> entries) {
  std::ranges::sort(entries);
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  start.assign(vertices + 1, 0);
  values.reserve(entries.size());
  for (const auto [vertex, value] : entries) {
    ++start[vertex + 1];
    values.push_back(value);
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
}

Hull::Hull(std::span<const Vec3> points) : surface_(quickhull(points)) {
  const std::span<const Vec3> at = vertices();
  Vec3 mean;
  for (const Vec3& vertex : at) {
    bounds_ = including(bounds_, vertex);
    reach_ = std::max(reach_, length(vertex));
    mean = mean + vertex / static_cast<double>(at.size());
  }
  std::vector<std::array<std::uint32_t, 2>> edges;
  for (const Triangle& t : surface_.triangles) {
    normals_.push_back(exact_normal(at[t[0]], at[t[1]], at[t[2]]));
    thin_ =
        thin_ || dot(normals_.back(), at[t[0]] - mean) <= 1e-4 * length(bounds_.hi - bounds_.lo);
    for (int i = 0; i < 3; ++i) edges.push_back({t[i], t[next(i)]});
  }
  neighbours_.assign(at.size(), std::move(edges));
  merge_faces();
  if (at.size() > few_vertices) map_directions();
}

// Faces grow outward from their largest triangles, whose planes are the best known.
void Hull::merge_faces() {
  const std::span<const Vec3> at = vertices();
  const std::vector<Triangle>& triangles = surface_.triangles;
  const double size = length(bounds_.hi - bounds_.lo) + least_size, flatness = 0x1p-22 * size;
  std::vector<std::array<std::uint32_t, 2>> entries;
  std::vector<std::pair<double, std::uint32_t>> seeds;
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    const auto [a, b, c] = triangles[i];
    for (const std::uint32_t vertex : {a, b, c}) entries.push_back({vertex, i});
    seeds.emplace_back(-length(cross((at[b] - at[a]) / size, (at[c] - at[a]) / size)), i);
  }
  VertexLists triangles_at;
  triangles_at.assign(at.size(), std::exchange(entries, {}));
  std::ranges::sort(seeds);
  std::vector<bool> taken(triangles.size());
  std::vector<std::uint32_t> last_seed(at.size(), ~std::uint32_t{0});
  for (const auto& [area, first] : seeds) {
    const Vec3 normal = normals_[first], origin = at[triangles[first][0]];
    if (taken[first] || normal == Vec3{}) continue;
    std::vector<std::uint32_t> corners{triangles[first][0]};
    const auto in_plane = [&](std::uint32_t v) { return dot(normal, origin - at[v]) <= flatness; };
    for (std::size_t i = 0; i < corners.size(); ++i) {
      for (const std::uint32_t other : triangles_at[corners[i]]) {
        const bool joins =
            dot(normals_[other], normal) > 0.5 && std::ranges::all_of(triangles[other], in_plane);
        if (taken[other] || (other != first && !joins)) continue;
        taken[other] = true;
        for (const std::uint32_t vertex : triangles[other]) {
          if (std::exchange(last_seed[vertex], first) != first) corners.push_back(vertex);
        }
      }
    }
    for (const std::uint32_t vertex : corners)
      entries.push_back({vertex, static_cast<std::uint32_t>(faces_.size())});
    faces_.push_back({normal, outline(at, std::move(corners), longest_axis(normal))});
  }
  faces_at_.assign(at.size(), std::move(entries));
}

void Hull::map_directions() {
  constexpr int widest_map = 64;
  map_side_ = std::min(widest_map, static_cast<int>(8 + 2 * std::sqrt(vertices().size())));
  std::uint32_t vertex = 0;
  for (int face = 0; face < 6; ++face) {
    for (int cell = 0; cell < map_side_ * map_side_; ++cell) {
      const auto middle = [this](int i) { return (2 * i + 1.0) / map_side_ - 1; };
      std::array<double, 3> direction{};
      direction[face / 2] = face % 2 == 0 ? 1 : -1;
      direction[next(face / 2)] = middle(cell / map_side_);
      direction[previous(face / 2)] = middle(cell % map_side_);
      vertex = climb(unit({direction[0], direction[1], direction[2]}), vertex);
      guesses_.push_back(vertex);
    }
  }
}

std::uint32_t Hull::scan(Vec3 direction) const {
  std::uint32_t best = 0;
  double top = -infinity;
  for (std::uint32_t i = 0; i < vertices().size(); ++i) {
    const double height = dot(direction, vertices()[i]);
    best = height > top ? i : best;
    top = std::max(top, height);
  }
  return best;
}

// A height errs by 3 roundoffs of the reach, so a neighbour that is 6 lower is truly lower.
std::uint32_t Hull::climb(Vec3 direction, std::uint32_t vertex) const {
  const Vec3* const at = vertices().data();
  double height = dot(direction, at[vertex]);
  for (;;) {
    std::uint32_t best = vertex;
    double top = -infinity;
    for (const std::uint32_t neighbour : neighbours_[vertex]) {
      const double rise = dot(direction, at[neighbour]);
      best = rise > top ? neighbour : best;
      top = std::max(top, rise);
    }
    if (top < height - 7 * roundoff * reach_) return vertex;
    if (top <= height) return cross_plateau(direction, vertex);
    vertex = best;
    height = top;
  }
}

// On a convex surface a path that never descends leads from any vertex to the top. So the top is
// among the vertices that can be reached without surely going lower.
std::uint32_t Hull::cross_plateau(Vec3 direction, std::uint32_t vertex) const {
  const Vec3* const at = vertices().data();
  double top = dot(direction, at[vertex]);
  const double floor = top - 7 * roundoff * reach_;
  std::array<std::uint32_t, 16> plateau;
  plateau[0] = vertex;
  auto end = plateau.begin() + 1;
  for (auto member = plateau.begin(); member != end; ++member) {
    for (const std::uint32_t neighbour : neighbours_[*member]) {
      const double height = dot(direction, at[neighbour]);
      if (height < floor || std::find(plateau.begin(), end, neighbour) != end) continue;
      if (end == plateau.end()) return scan(direction);
      *end++ = neighbour;
      vertex = height > top ? neighbour : vertex;
      top = std::max(top, height);
    }
  }
  return vertex;
}

std::uint32_t Hull::furthest(Vec3 direction, std::uint32_t hint) const {
  if (guesses_.empty()) return scan(direction);
  return climb(direction, hint < vertices().size() ? hint : guess(direction));
}

std::uint32_t Hull::face_toward(Vec3 direction, std::uint32_t vertex) const {
  return std::ranges::max(faces_at_[vertex], {},
                          [&](std::uint32_t face) { return dot(faces_[face].normal, direction); });
}

std::size_t Hull::bytes() const {
  std::size_t numbers = 3 * surface_.triangles.capacity() + guesses_.capacity();
  for (const VertexLists* lists : {&neighbours_, &faces_at_})
    numbers += lists->start.capacity() + lists->values.capacity();
  for (const Face& face : faces_) numbers += face.corners.capacity();
  return (surface_.vertices.capacity() + normals_.capacity()) * sizeof(Vec3) +
         faces_.capacity() * sizeof(Face) + numbers * sizeof(std::uint32_t);
}

}  // namespace abut::detail
