#include "support/polyhedra.hpp"

#include <set>

#include "math/orientation.hpp"

namespace abut::testing {
namespace {

using Ends = std::array<Vec3, 2>;

std::vector<Ends> edges_of(const MeshData& surface) {
  std::set<std::array<std::uint32_t, 2>> seen;
  std::vector<Ends> edges;
  for (const Triangle& t : surface.triangles) {
    for (int i = 0; i < 3; ++i) {
      const auto [from, to] = std::minmax(t[i], t[(i + 1) % 3]);
      if (seen.insert({from, to}).second)
        edges.push_back({surface.vertices[from], surface.vertices[to]});
    }
  }
  return edges;
}

double distance_to_edge(Vec3 point, const Ends& edge) {
  const Vec3 step = edge[1] - edge[0];
  const double share = step == Vec3{} ? 0 : dot(point - edge[0], step) / dot(step, step);
  return detail::length(point - edge[0] - step * std::clamp(share, 0.0, 1.0));
}

// Every candidate is measured between real points, so a poor one is only too large.
double distance_between_edges(const Ends& p, const Ends& q) {
  const Vec3 u = p[1] - p[0], v = q[1] - q[0], normal = cross(u, v);
  const double share =
      normal == Vec3{} ? 0 : dot(cross(q[0] - p[0], v), normal) / dot(normal, normal);
  return std::min({distance_to_edge(p[0], q), distance_to_edge(p[1], q), distance_to_edge(q[0], p),
                   distance_to_edge(q[1], p),
                   distance_to_edge(p[0] + u * std::clamp(share, 0.0, 1.0), q)});
}

double least_height_over_triangles(const MeshData& points, const MeshData& surface) {
  double least = detail::infinity;
  for (const auto [i, j, k] : surface.triangles) {
    const Vec3 a = surface.vertices[i], u = surface.vertices[j] - a, v = surface.vertices[k] - a;
    const Vec3 normal = cross(u, v);
    if (normal == Vec3{}) continue;
    for (const Vec3& point : points.vertices) {
      const double s = dot(cross(point - a, v), normal) / dot(normal, normal);
      const double t = dot(cross(u, point - a), normal) / dot(normal, normal);
      if (s >= 0 && t >= 0 && s + t <= 1)
        least = std::min(least, detail::length(point - a - u * s - v * t));
    }
  }
  return least;
}

bool reaches_into(const MeshData& visitor, const MeshData& host, double depth) {
  std::vector<std::pair<Vec3, double>> planes;
  for (const auto [a, b, c] : host.triangles) {
    const Vec3 normal = detail::exact_normal(host.vertices[a], host.vertices[b], host.vertices[c]);
    planes.emplace_back(normal, dot(normal, host.vertices[a]) - depth);
  }
  const auto inside = [&planes](Vec3 point) {
    return std::ranges::all_of(planes,
                               [point](const auto& p) { return dot(p.first, point) <= p.second; });
  };
  // Between two neighbouring crossings of the planes, an edge is wholly inside or wholly outside.
  const auto cuts = [&](const Ends& edge) {
    std::vector<double> crossings{0, 1};
    for (const auto& [normal, level] : planes) {
      const double from = dot(normal, edge[0]) - level, to = dot(normal, edge[1]) - level;
      if ((from < 0) != (to < 0)) crossings.push_back(from / (from - to));
    }
    std::ranges::sort(crossings);
    return std::ranges::adjacent_find(crossings, [&](double s, double t) {
             return inside(edge[0] + (edge[1] - edge[0]) * ((s + t) / 2));
           }) != crossings.end();
  };
  const auto centred_inside = [&](const Triangle& t) {
    return inside((visitor.vertices[t[0]] + visitor.vertices[t[1]] + visitor.vertices[t[2]]) / 3);
  };
  return std::ranges::any_of(visitor.vertices, inside) ||
         std::ranges::any_of(edges_of(visitor), cuts) ||
         std::ranges::any_of(visitor.triangles, centred_inside);
}

}  // namespace

std::vector<ConvexEncounter> hard_polyhedral_encounters(int count) {
  const auto is_polyhedron = [](const Specimen& s) { return !s.core.empty() && s.radius == 0; };
  std::vector<ConvexEncounter> found;
  for (std::uint64_t seed = 0; std::ssize(found) < count; ++seed) {
    ConvexEncounter e = hard_convex_encounter(seed);
    if (is_polyhedron(e.a) && is_polyhedron(e.b)) found.push_back(std::move(e));
  }
  return found;
}

MeshData placed_surface(const Shape& shape, const Pose& pose) {
  MeshData surface = tessellate(shape);
  for (Vec3& vertex : surface.vertices) vertex = pose.apply(vertex);
  return surface;
}

double least_feature_distance(const MeshData& a, const MeshData& b) {
  double least = std::min(least_height_over_triangles(a, b), least_height_over_triangles(b, a));
  const std::vector<Ends> of_b = edges_of(b);
  for (const Ends& p : edges_of(a)) {
    for (const Ends& q : of_b) least = std::min(least, distance_between_edges(p, q));
  }
  return least;
}

bool moore_wilhelms_overlap(const MeshData& a, const MeshData& b, double depth) {
  return reaches_into(a, b, depth) || reaches_into(b, a, depth);
}

}  // namespace abut::testing
