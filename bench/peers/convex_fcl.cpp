// FCL's own solver or its wrapper of libccd, as the argument says, called without the dispatch.

#include <fcl/geometry/shape/convex.h>
#include <fcl/narrowphase/detail/gjk_solver_indep.h>
#include <fcl/narrowphase/detail/gjk_solver_libccd.h>

#include <string_view>
#include <variant>

#include "abut/eigen.hpp"
#include "convex/shapes.hpp"

namespace abut::bench {
namespace {

using FclShape =
    std::variant<fcl::Boxd, fcl::Capsuled, fcl::Cylinderd, fcl::Ellipsoidd, fcl::Convexd>;

std::unique_ptr<FclShape> fcl_shape(const Body& body) {
  const auto [x, y, z] = body.half;
  if (body.form == Form::box) return std::make_unique<FclShape>(fcl::Boxd(2 * x, 2 * y, 2 * z));
  if (body.form == Form::capsule) return std::make_unique<FclShape>(fcl::Capsuled(x, 2 * z));
  if (body.form == Form::cylinder) return std::make_unique<FclShape>(fcl::Cylinderd(x, 2 * z));
  if (body.form == Form::ellipsoid) return std::make_unique<FclShape>(fcl::Ellipsoidd(x, y, z));
  const auto points = std::make_shared<std::vector<fcl::Vector3d>>();
  const auto faces = std::make_shared<std::vector<int>>();
  for (const Vec3& v : body.vertices) points->push_back(to_eigen(v));
  for (const Triangle& t : body.triangles) {
    faces->push_back(3);
    faces->insert(faces->end(), t.begin(), t.end());
  }
  return std::make_unique<FclShape>(
      fcl::Convexd(points, static_cast<int>(body.triangles.size()), faces));
}

// Both bodies of a race are the same.
template <class Solver>
struct ConvexFcl {
  void build(const Body& body, const Body& /*same*/) { shape = fcl_shape(body); }
  static std::size_t bytes() { return 0; }

  fcl::Transform3d place(const Pose& pose) {
    solver.enableCachedGuess(warm);
    return to_eigen(pose);
  }

  double answer(Query query, const fcl::Transform3d& pose, double /*margin*/,
                TrianglePairs* /*witnesses*/) {
    return std::visit(
        [&](const auto& s) {
          double value = 0;
          if (query == Query::collide)
            return solver.shapeIntersect(s, origin, s, pose, nullptr) ? 1.0 : 0.0;
          if (query == Query::distance) {
            fcl::Vector3d on_a, on_b;
            solver.shapeDistance(s, origin, s, pose, &value, &on_a, &on_b);
            return value;
          }
          contacts.clear();
          solver.shapeIntersect(s, origin, s, pose, &contacts);
          for (const auto& point : contacts)
            value = std::max(value, std::abs(point.penetration_depth));
          return value;
        },
        *shape);
  }

  std::unique_ptr<FclShape> shape;
  Solver solver;
  fcl::Transform3d origin = fcl::Transform3d::Identity();
  std::vector<fcl::ContactPointd> contacts;
  bool warm = false;
};

}  // namespace
}  // namespace abut::bench

// Both solvers' tolerances are 1e-6 by default.
int main(int argc, char** argv) {
  using abut::bench::ConvexFcl;
  using abut::bench::serve;
  if (argc > 1 && std::string_view(argv[1]) == "libccd")
    return serve(ConvexFcl<fcl::detail::GJKSolver_libccd<double>>());
  return serve(ConvexFcl<fcl::detail::GJKSolver_indep<double>>());
}
