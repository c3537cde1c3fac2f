#include "support/motions.hpp"

#include <map>

#include "math/vector.hpp"

namespace abut::testing {
namespace {

Specimen with_tip(std::string name, Shape shape, double reach, std::function<Vec3(Vec3)> tip) {
  const auto extent = [tip](Vec3 d) { return dot(d, tip(d)); };
  return {std::move(name), std::move(shape), reach, extent, {}, std::move(tip)};
}

Figure mesh_figure(std::string name, const Soup& soup, bool solid) {
  const auto tip = [points = soup.vertices](Vec3 d) {
    return std::ranges::max(points, {}, [d](Vec3 p) { return dot(d, p); });
  };
  const double reach = detail::length(std::ranges::max(soup.vertices, {}, detail::length));
  Figure figure{with_tip(std::move(name), solid ? soup.solid() : soup.surface(), reach, tip), soup};
  figure.core = soup.vertices;
  return figure;
}

Soup pebble_soup(double size, Random& random) {
  std::vector<Vec3> points(12);
  for (Vec3& p : points) p = random.direction() * (size * random.real(0.7, 1));
  const MeshData surface = tessellate(convex(points));
  return {surface.vertices, surface.triangles};
}

// The end of the spike, on the x axis, is further from the origin than all the rest.
Figure compound_figure(const std::vector<Figure>& others, double size, Random& random) {
  Soup spike;
  spike.add({3 * size, 0, 0}, {0, size, 0}, {0, 0, size});
  std::vector<std::pair<Specimen, Pose>> pieces{{mesh_figure("spike", spike, false), Pose()}};
  for (const int kind : {1, 2, 4}) pieces.emplace_back(others[kind], random.pose(size / 2));
  std::vector<Part> parts;
  parts.reserve(pieces.size());
  for (const auto& [piece, pose] : pieces) parts.push_back({piece.shape, pose});
  const auto tip = [pieces](Vec3 d) {
    std::vector<Vec3> tips;
    tips.reserve(pieces.size());
    for (const auto& [piece, pose] : pieces)
      tips.push_back(pose.apply(piece.tip(transposed_times(detail::rotation_of(pose), d))));
    return std::ranges::max(tips, {}, [d](Vec3 p) { return dot(d, p); });
  };
  return {with_tip("compound", compound(parts), 3 * size, tip), {}, true};
}

}  // namespace

Pose coasted(const Pose& pose, const Velocity& velocity, double time) {
  const double rate = detail::length(velocity.angular);
  const Vec3 v = rate == 0 ? Vec3{} : velocity.angular * (std::sin(rate * time / 2) / rate);
  const Pose turned = Pose({}, {std::cos(rate * time / 2), v.x, v.y, v.z}) * pose;
  return Pose::from_matrix(pose.xyz() + velocity.linear * time, turned.matrix());
}

std::vector<Figure> every_figure(double size, Random& random) {
  std::vector<Figure> all;
  for (int kind = 0; kind < specimen_kinds; ++kind) {
    all.push_back({make_specimen(kind, size, random.below(2) == 0, random)});
    all.back().curved = all.back().core.empty();
  }
  all.push_back({with_tip("halfspace", halfspace({0, 0, 1}, 0), 0, [](Vec3) { return Vec3{}; })});
  const Soup sheet = sheet_soup(2).moved([size](Vec3 p) { return (p - Vec3{0.3, 0.4, 0}) * size; });
  all.push_back(mesh_figure("sheet", sheet, false));
  all.push_back(mesh_figure("surface mesh", pebble_soup(size, random), false));
  all.push_back(mesh_figure("solid mesh", pebble_soup(size, random), true));
  all.push_back(compound_figure(all, size, random));
  return all;
}

Sweep deforming(const Soup& from, const Soup& to) {
  const Shape shape = from.surface();
  return {.shape = shape, .end_shape = shape.with_vertices(to.vertices)};
}

Soup shaken(const Soup& soup, double reach, Random& random) {
  return soup.moved([&](Vec3 p) { return p + random.point(reach); });
}

Soup welded(const Soup& soup) {
  Soup joined{{}, soup.triangles};
  std::map<std::array<double, 3>, std::uint32_t> index_at;
  for (Triangle& triangle : joined.triangles) {
    for (std::uint32_t& corner : triangle) {
      const Vec3 p = soup.vertices[corner];
      const auto [entry, fresh] =
          index_at.insert({{p.x, p.y, p.z}, static_cast<std::uint32_t>(index_at.size())});
      if (fresh) joined.vertices.push_back(p);
      corner = entry->second;
    }
  }
  return joined;
}

bool identical(const Impact& x, const Impact& y) {
  return x.time == y.time && x.converged == y.converged && x.point == y.point &&
         x.normal == y.normal && x.feature_a == y.feature_a && x.feature_b == y.feature_b &&
         x.corners_a == y.corners_a && x.corners_b == y.corners_b;
}

::testing::AssertionResult hits_at(const std::optional<Impact>& impact, double time,
                                   double earliness) {
  if (!impact) return ::testing::AssertionFailure() << "there is no impact";
  const double early = time - impact->time;
  return ::testing::AssertionResult(impact->converged && early >= -1e-15 && early <= earliness)
         << "it is early by " << early << (impact->converged ? "" : ", and did not converge");
}

::testing::AssertionResult is_clear(const std::optional<Impact>& impact) {
  if (!impact) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "there is an impact at " << impact->time
                                       << (impact->converged ? "" : ", which did not converge");
}

}  // namespace abut::testing
