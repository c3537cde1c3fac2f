#include "query/near_surface.hpp"

#include "convex/difference.hpp"
#include "curved/solid_surface.hpp"
#include "query/mesh_pair.hpp"
#include "shape/csg.hpp"
#include "shape/curved.hpp"

namespace abut::detail {

SpanPieces::SpanPieces(std::span<const Bezier> spans) : columns_(spans[0].columns) {
  for (const Bezier& span : spans) nets_.push_back(span.net);
  measure();
}

// A net strays from the bilinear patch on its corners by the sags along its two axes, and that from
// its triangles by a quarter of its twist.
void SpanPieces::measure() {
  sag_ = 0;
  std::vector<Vec3> points;
  for (const std::vector<Weighted>& net : nets_) {
    points.resize(net.size());
    std::ranges::transform(net, points.begin(), &Weighted::point);
    const Vec3 twist =
        points[0] - points[columns_ - 1] - points[net.size() - columns_] + points.back();
    sag_ = std::max(
        sag_, net_sag(points, columns_, 0) + net_sag(points, columns_, 1) + length(twist) / 4);
  }
}

void SpanPieces::refine(const std::vector<bool>& triangle_is_near) {
  std::vector<std::vector<Weighted>> finer;
  for (std::size_t i = 0; i < nets_.size(); ++i) {
    if (!triangle_is_near[2 * i] && !triangle_is_near[2 * i + 1]) continue;
    std::array halves{nets_[i], nets_[i]};
    halve(nets_[i], columns_, 0, halves[0], halves[1]);
    for (const std::vector<Weighted>& half : halves) {
      finer.insert(finer.end(), 2, half);
      halve(half, columns_, 1, finer[finer.size() - 2], finer.back());
    }
  }
  nets_ = std::move(finer);
  measure();
}

MeshData SpanPieces::triangles() const {
  MeshData data;
  for (const std::vector<Weighted>& net : nets_) {
    const auto first = static_cast<std::uint32_t>(data.vertices.size());
    for (const Weighted& corner :
         {net[0], net[columns_ - 1], net[net.size() - columns_], net.back()})
      data.vertices.push_back(corner.point());
    data.triangles.push_back({first, first + 3, first + 1});
    data.triangles.push_back({first, first + 2, first + 3});
  }
  return data;
}

MeshData solid_surface_near(const Leaflet& solid, const Leaflet& other, const Aabb& region,
                            double tolerance) {
  const Placing placing(other.pose, solid.pose);
  const Curved* const curved = curved_of(other.geometry);
  const bool is_mesh = other.kind() == Mesh::own_kind;
  const bool is_surface = is_mesh || (curved != nullptr && curved->formula() == nullptr);
  const Formula formula = is_surface ? Formula{} : formula_of(other.geometry);
  const Mesh dot({Vec3{}}, {{0, 0, 0}}, {.threads = 1});
  const Shape whole = Access::shape({std::shared_ptr<const Geometry>(), &other.geometry});
  const Pose at_rest;
  const auto is_near = [&](Vec3 centre, double radius) {
    const Pose at(placing.apply(centre));
    radius += 2 * tolerance;
    if (is_mesh) {
      return MeshPair(other.geometry.as<Mesh>(), at_rest, dot, at, nullptr)
          .first_within(radius)
          .has_value();
    }
    // What has no volume is all surface.
    return formula.walls.empty() ? within(whole, at_rest, sphere(0), at, radius)
                                 : formula.holds(at.xyz(), radius) == Truth::maybe;
  };
  return tessellate_solid(*curved_of(solid.geometry)->formula(), region, tolerance, is_near);
}

}  // namespace abut::detail
