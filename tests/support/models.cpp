#include "support/models.hpp"

#include "math/vector.hpp"

namespace abut::testing {
namespace {

using Field = std::function<double(Vec3)>;

Sample solid_model(std::string name, Shape shape, const Field& outside) {
  return {std::move(name), std::move(shape), outside,
          [outside](Vec3 p) { return outside(p) <= 0 ? std::optional(p) : std::nullopt; }};
}

double outside_box(Vec3 p, Vec3 half) {
  return std::max({std::abs(p.x) - half.x, std::abs(p.y) - half.y, std::abs(p.z) - half.z});
}

Sample torus_model(Random& random) {
  const double major = random.real(0.4, 1), minor = random.real(0.05, 0.5);
  return solid_model("torus", torus(major, minor),
                     [=](Vec3 p) { return std::hypot(std::hypot(p.x, p.y) - major, p.z) - minor; });
}

Sample primitive_model(Random& random) {
  const Vec3 half{random.real(0.2, 0.9), random.real(0.2, 0.9), random.real(0.2, 0.9)};
  const double r = half.x, h = half.z;
  switch (random.below(7)) {
    case 0:
      return solid_model("sphere", sphere(r), [=](Vec3 p) { return detail::length(p) - r; });
    case 1:
      return solid_model("box", box(half * 2), [=](Vec3 p) { return outside_box(p, half); });
    case 2:
      return solid_model("capsule", capsule(r / 2, 2 * h), [=](Vec3 p) {
        return std::hypot(p.x, p.y, std::max(std::abs(p.z) - h, 0.0)) - r / 2;
      });
    case 3:
      return solid_model("cylinder", cylinder(r, 2 * h), [=](Vec3 p) {
        return std::max(std::hypot(p.x, p.y) - r, std::abs(p.z) - h);
      });
    case 4:
      return solid_model("cone", cone(r, 2 * h), [=](Vec3 p) {
        return std::max(std::hypot(p.x, p.y) - r * (h - p.z) / (2 * h), -h - p.z);
      });
    case 5:
      return solid_model("ellipsoid", ellipsoid(half), [=](Vec3 p) {
        return std::hypot(p.x / half.x, p.y / half.y, p.z / half.z) - 1;
      });
    default:
      return solid_model(
          "octahedron",
          convex({{r, 0, 0}, {-r, 0, 0}, {0, r, 0}, {0, -r, 0}, {0, 0, r}, {0, 0, -r}}),
          [=](Vec3 p) { return detail::sum_norm(p) - r; });
  }
}

Sample implicit_model(Random& random) {
  static const std::vector<std::pair<std::string, Field>> all{
      {"x^2 + y^2 - z - 0.5", [](Vec3 p) { return p.x * p.x + p.y * p.y - p.z - 0.5; }},
      {"z - x*y", [](Vec3 p) { return p.z - p.x * p.y; }},
      {"x^2 + y^2 - z^2 - 0.1", [](Vec3 p) { return p.x * p.x + p.y * p.y - p.z * p.z - 0.1; }},
      {"x^4 + y^4 + z^4 - 0.5",
       [](Vec3 p) { return std::pow(p.x, 4) + std::pow(p.y, 4) + std::pow(p.z, 4) - 0.5; }},
      {"sin(3*x)*cos(3*y) + sin(3*y)*cos(3*z) + sin(3*z)*cos(3*x) + 0.5",
       [](Vec3 q) {
         const auto [x, y, z] = q * 3;
         return std::sin(x) * std::cos(y) + std::sin(y) * std::cos(z) + std::sin(z) * std::cos(x) +
                0.5;
       }},
      {"0.4 - exp(-6*((x-0.4)^2 + y^2 + z^2)) - exp(-6*((x+0.4)^2 + y^2 + z^2))",
       [](Vec3 p) {
         const auto blob = [p](double x) {
           return std::exp(-6 * dot(p - Vec3{x, 0, 0}, p - Vec3{x, 0, 0}));
         };
         return 0.4 - blob(0.4) - blob(-0.4);
       }},
      {"abs(sqrt(x^2 + y^2 + z^2) - 1.1) - 0.15",
       [](Vec3 p) { return std::abs(detail::length(p) - 1.1) - 0.15; }},
      {"z + 0.5*abs(x) - 0.3*log(2 + y)/(1 + x^2)", [](Vec3 p) {
         return p.z + 0.5 * std::abs(p.x) - 0.3 * std::log(2 + p.y) / (1 + p.x * p.x);
       }}};
  const auto& [text, field] = all[random.below(static_cast<int>(all.size()))];
  constexpr Vec3 half{0.9, 0.8, 0.85};
  return solid_model(text, implicit(text, {-half, half}), [field, half](Vec3 p) {
    return outside_box(p, half) > 0.1 ? outside_box(p, half)
                                      : std::max(field(p), outside_box(p, half));
  });
}

Sample tree_model(int depth, Random& random) {
  if (depth == 0) {
    const int kind = random.below(10);
    return kind == 0 ? torus_model(random)
                     : (kind == 1 ? implicit_model(random) : primitive_model(random));
  }
  const auto op = static_cast<CsgOp>(random.below(3));
  std::string name = std::array{"unite(", "intersect(", "subtract("}[static_cast<int>(op)];
  std::vector<Part> children;
  std::vector<Field> fields;
  for (int i = 2 + random.below(2); i > 0; --i) {
    const Sample child = tree_model(random.below(depth), random);
    const Pose pose = random.below(2) == 0 ? random.pose(0.35)
                                           : random.quarter_turns(random.lattice_point(2) / 4);
    const double sign = op == CsgOp::subtract && !children.empty() ? -1 : 1;
    children.push_back({child.shape, pose});
    fields.emplace_back(
        [=, back = pose.inverse()](Vec3 p) { return sign * child.outside(back.apply(p)); });
    name += child.name + (i > 1 ? ", " : ")");
  }
  return solid_model(name, csg(op, children), [=](Vec3 p) {
    double value = fields[0](p);
    for (const Field& field : fields)
      value = op == CsgOp::unite ? std::min(value, field(p)) : std::max(value, field(p));
    return value;
  });
}

// The graph of a function over the square from -1 to 1.
Sample graph_model(std::string name, Shape shape, const Field& height) {
  const auto point_at = [height](Vec3 p) {
    p = {std::clamp(p.x, -1.0, 1.0), std::clamp(p.y, -1.0, 1.0), 0};
    return Vec3{p.x, p.y, height(p)};
  };
  return {std::move(name), std::move(shape),
          [point_at](Vec3 p) { return detail::length(p - point_at(p)); }, point_at};
}

Sample nurbs_model(Random& random) {
  if (random.below(2) == 0) {
    const double w = std::sqrt(0.5), r = random.real(0.3, 1);
    NurbsPatch tube{2, 1, {}, {0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4}, {0, 0, 1, 1}};
    for (int i = 0; i < 9; ++i) {
      const double x = std::array{1, 1, 0, -1, -1, -1, 0, 1, 1}[i],
                   y = std::array{0, 1, 1, 1, 0, -1, -1, -1, 0}[i];
      tube.points.push_back({{r * x, r * y, -0.5}, {r * x, r * y, 0.5}});
      tube.weights.emplace_back(2, i % 2 == 0 ? 1 : w);
    }
    const auto point_at = [r](Vec3 p) {
      const double angle = std::atan2(p.y, p.x);
      return Vec3{r * std::cos(angle), r * std::sin(angle), std::clamp(p.z, -0.5, 0.5)};
    };
    return {"tube", nurbs(tube), [point_at](Vec3 p) { return detail::length(p - point_at(p)); },
            point_at};
  }
  NurbsPatch patch{3, 3, std::vector(4, std::vector<Vec3>(4))};
  for (int i = 0; i < 16; ++i)
    patch.points[i / 4][i % 4] = {(i >> 2) / 1.5 - 1, i % 4 / 1.5 - 1, random.real(-1, 1)};
  return graph_model("bicubic", nurbs(patch), [patch](Vec3 p) {
    const auto bernstein = [](int i, double x) {
      return (i % 3 == 0 ? 1 : 3) * std::pow((1 + x) / 2, i) * std::pow((1 - x) / 2, 3 - i);
    };
    double z = 0;
    for (int i = 0; i < 16; ++i)
      z += patch.points[i / 4][i % 4].z * bernstein(i / 4, p.x) * bernstein(i % 4, p.y);
    return z;
  });
}

// A roof, with its ridge along a line of its grid.
Sample mesh_model() {
  const Field height = [](Vec3 p) { return -0.5 * std::abs(p.x); };
  MeshData data;
  for (std::uint32_t i = 0; i < 81; ++i) {
    const std::uint32_t row = i / 9, column = i % 9;
    const Vec3 p{row / 4.0 - 1, column / 4.0 - 1, 0};
    data.vertices.push_back({p.x, p.y, height(p)});
    if (row < 8 && column < 8)
      data.triangles.insert(data.triangles.end(), {{i, i + 1, i + 10}, {i, i + 10, i + 9}});
  }
  return graph_model("roof", mesh(data.vertices, data.triangles), height);
}

}  // namespace

Sample make_model(int kind, Random& random) {
  if (kind == 0) return torus_model(random);
  if (kind == 2) return implicit_model(random);
  if (kind == 3) return nurbs_model(random);
  if (kind == 4) return primitive_model(random);
  if (kind == 5)
    return solid_model("halfspace", halfspace({0, 0, 1}, -0.5), [](Vec3 p) { return p.z + 0.5; });
  if (kind == 6) return mesh_model();
  for (;;) {
    Sample tree = tree_model(2, random);
    for (int i = 0; i < 200; ++i) {
      if (tree.outside(random.point(1)) < 0) return tree;
    }
  }
}

Shape drilled_block(Vec3 size) {
  return csg(CsgOp::subtract, {{box(size)}, {cylinder(0.5, 2 * size.z)}});
}

Shape paraboloid_patch(double height) {
  NurbsPatch patch{2, 2};
  for (const double x : {-1, 0, 1}) {
    patch.points.emplace_back();
    for (const double y : {-1, 0, 1})
      patch.points.back().push_back({x, y, height * (2 * (x * x + y * y) - 2)});
  }
  return nurbs(patch);
}

}  // namespace abut::testing
