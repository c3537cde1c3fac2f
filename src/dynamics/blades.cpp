#include "dynamics/blades.hpp"

#include <tuple>

#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// Directions are of unit length, in the shape's own frame.
class BladeMaker {
 public:
  BladeMaker(const Core& core, const Placing& placing, std::vector<Blade>& blades)
      : core_(core), placing_(placing), blades_(blades) {}

  void add(Vec3 normal, double level) const {
    const Vec3 turned = placing_.rotation * normal;
    blades_.push_back({turned, level + dot(turned, placing_.offset)});
  }

  void add_tangent(Vec3 n) const {
    add(n, dot(n, core_.support(core_.furthest_piece(n, no_hint), n)) + core_.radius);
  }

  void add_ends(Vec3 axis) const {
    add_tangent(axis);
    add_tangent(-axis);
  }

  // Three rings of twelve, on the unit ball that `radii` stretch.
  void add_dome(Vec3 toward, double depth, Vec3 radii) const {
    constexpr double half_root_3 = std::numbers::sqrt3 / 2;
    const Vec3 lean = componentwise(radii, toward), pole = unit(lean);
    const Vec3 u = perpendicular(pole), v = cross(pole, u);
    const double rim = angle_of_cap(depth, length(lean));
    for (int ring = 1; ring <= 3; ++ring) {
      const double angle = rim * ring / 3.5, up = std::cos(angle);
      double x = std::sin(angle), y = 0;
      for (int turn = 0; turn < 12; ++turn) {
        const Vec3 n = pole * up + u * x + v * y;
        add_tangent(unit({n.x / radii.x, n.y / radii.y, n.z / radii.z}));
        std::tie(x, y) = std::pair(x * half_root_3 - y / 2, x / 2 + y * half_root_3);
      }
    }
  }

  // Twenty around the axis, twelve of them over the arc that is within the depth. `slope` is the z
  // of a normal whose other part has unit length.
  void add_barrel(Vec3 toward, double depth, double radius, double slope) const {
    constexpr double pi = std::numbers::pi;
    const double sideways = std::hypot(toward.x, toward.y);
    const Vec3 u = sideways > 0 ? Vec3{toward.x, toward.y, 0} / sideways : Vec3{1, 0, 0};
    const Vec3 v{-u.y, u.x, 0}, up{0, 0, slope};
    const double arc = std::min(angle_of_cap(depth, radius * sideways), 0.6 * pi);
    add_tangent(unit(up + u));
    for (int i = 1; i < 10; ++i) {
      const double angle = i <= 6 ? arc * i / 6 : arc + (pi - arc) * (i - 6) / 4;
      const Vec3 middle = up + u * std::cos(angle), aside = v * std::sin(angle);
      add_tangent(unit(middle + aside));
      add_tangent(unit(middle - aside));
    }
    add_tangent(unit(up - u));
  }

 private:
  static double angle_of_cap(double depth, double radius) {
    return depth < 2 * radius ? 2 * std::asin(std::sqrt(depth / (2 * radius))) : std::numbers::pi;
  }

  const Core& core_;
  const Placing& placing_;
  std::vector<Blade>& blades_;
};

}  // namespace

void add_blades(const Core& core, const Placing& placing, Vec3 toward, double depth,
                std::vector<Blade>& blades) {
  const BladeMaker maker(core, placing, blades);
  const Vec3 own = transposed_times(placing.rotation, toward);
  const Vec3 ball{core.radius, core.radius, core.radius};
  maker.add_tangent(own);
  switch (core.kind) {
    case Core::Kind::hull: {
      const auto& [at, triangles] = core.hull->surface();
      const std::span<const Vec3> normals = core.hull->triangle_normals();
      for (std::size_t i = 0; i < triangles.size(); ++i)
        maker.add(normals[i], dot(normals[i], at[triangles[i][0]]));
      return;
    }
    case Core::Kind::box:
      for (const Vec3 axis : Mat3().row) maker.add_ends(axis);
      return;
    case Core::Kind::cylinder:
      maker.add_ends({0, 0, 1});
      return maker.add_barrel(own, depth, core.half.x, 0);
    case Core::Kind::cone:
      maker.add_tangent({0, 0, -1});
      return maker.add_barrel(own, depth, core.half.x, core.half.x / (2 * core.half.z));
    case Core::Kind::segment:
      maker.add_barrel(own, depth, core.radius, 0);
      return maker.add_dome(own, depth, ball);
    default:
      return maker.add_dome(own, depth, core.kind == Core::Kind::ellipsoid ? core.half : ball);
  }
}

}  // namespace abut::detail
