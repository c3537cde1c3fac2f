// FCL's continuous query: its default request, or with the argument "advancement" its conservative
// advancement. Either is told when the motion turns, which by default it would ignore.
//
// These are the functions that continuousCollide and collide dispatch to. Their tables hold every
// pair of types, and take three minutes to compile.

#include <fcl/narrowphase/continuous_collision.h>

#include <string_view>

#include "abut/eigen.hpp"
#include "impact/course.hpp"
#include "peers/fcl_model.hpp"

template <>
std::size_t fcl::collide(const CollisionGeometryd* o1, const Transform3d& tf1,
                         const CollisionGeometryd* o2, const Transform3d& tf2,
                         const CollisionRequestd& request, CollisionResultd& result);

namespace abut::bench {
namespace {

using Solver = fcl::detail::GJKSolver_libccd<double>;
using Geometry = fcl::CollisionGeometryd;

// A body, and FCL's functions for two of its type.
struct Entry {
  std::unique_ptr<Geometry> geometry;
  fcl::detail::CollisionFunctionMatrix<Solver>::CollisionFunc collide;
  fcl::detail::ConservativeAdvancementFunctionMatrix<Solver>::ConservativeAdvancementFunc advance;
};

template <class Primitive>
Entry primitive_entry(const Primitive& primitive) {
  return {std::make_unique<Primitive>(primitive),
          fcl::detail::ShapeShapeCollide<Primitive, Primitive, Solver>,
          fcl::detail::ShapeConservativeAdvancement<Primitive, Primitive, Solver>};
}

Entry entry_of(const Body& body) {
  const auto [x, y, z] = body.half;
  if (body.form == Form::box) return primitive_entry(fcl::Boxd(2 * x, 2 * y, 2 * z));
  if (body.form == Form::capsule) return primitive_entry(fcl::Capsuled(x, 2 * z));
  if (body.form == Form::cylinder) return primitive_entry(fcl::Cylinderd(x, 2 * z));
  return {fcl_model<fcl::OBBRSSd>(body), fcl::detail::BVHCollide<fcl::OBBRSSd, Solver>,
          fcl::detail::BVHConservativeAdvancement<fcl::OBBRSSd, Solver>};
}

// For the one type of body that this process is given.
decltype(Entry::collide) collide_bodies = nullptr;

// FCL's own choice of constructor leaves the centre of a turn uninitialised.
fcl::MotionBasePtr<double> motion_of(const fcl::Transform3d& start, const fcl::Transform3d& end,
                                     fcl::CCDMotionType type) {
  if (type != fcl::CCDM_LINEAR) return fcl::getMotionBase(start, end, type);
  return std::make_shared<fcl::InterpMotion<double>>(
      start.linear(), start.translation(), end.linear(), end.translation(), fcl::Vector3d::Zero());
}

Verdict sweep(const Entry& a, const Entry& b, const fcl::Transform3d& start,
              const fcl::Transform3d& end, const fcl::ContinuousCollisionRequestd& request) {
  const fcl::Transform3d origin = fcl::Transform3d::Identity();
  const auto still = motion_of(origin, origin, request.ccd_motion_type);
  const auto motion = motion_of(start, end, request.ccd_motion_type);
  fcl::ContinuousCollisionResultd result;
  if (request.ccd_solver_type == fcl::CCDC_NAIVE) {
    fcl::continuousCollideNaive(a.geometry.get(), still.get(), b.geometry.get(), motion.get(),
                                request, result);
  } else {
    const Solver solver;
    a.advance(a.geometry.get(), still.get(), b.geometry.get(), motion.get(), &solver, request,
              result);
  }
  return {result.is_collide, result.time_of_contact};
}

void answer_courses(fcl::CCDSolverType solver) {
  Channel driver(STDIN_FILENO);
  const Entry a = entry_of(receive_body(driver)), b = entry_of(receive_body(driver));
  collide_bodies = a.collide;
  fcl::ContinuousCollisionRequestd request;
  request.ccd_solver_type = solver;
  if (driver.receive<bool>()) request.ccd_motion_type = fcl::CCDM_LINEAR;
  double spent = 0;
  for (const Course& course : driver.receive_all<Course>()) {
    const fcl::Transform3d start = to_eigen(course.start), end = to_eigen(course.end);
    Verdict verdict;
    double least = peer_stall_seconds;
    for (int round = 0; round < rounds && (round == 0 || least < peer_seconds / 500); ++round) {
      alarm(peer_stall_seconds);
      const double before = wall_seconds();
      verdict = sweep(a, b, start, end, request);
      least = std::min(least, wall_seconds() - before);
    }
    driver.send(verdict);
    driver.send(least);
    spent += least;
    if (spent > peer_seconds) break;
  }
}

}  // namespace
}  // namespace abut::bench

template <>
std::size_t fcl::collide(const CollisionGeometryd* o1, const Transform3d& tf1,
                         const CollisionGeometryd* o2, const Transform3d& tf2,
                         const CollisionRequestd& request, CollisionResultd& result) {
  const abut::bench::Solver solver;
  return abut::bench::collide_bodies(o1, tf1, o2, tf2, &solver, request, result);
}

int main(int argc, char** argv) try {
  const bool advancement = argc > 1 && std::string_view(argv[1]) == "advancement";
  abut::bench::answer_courses(advancement ? fcl::CCDC_CONSERVATIVE_ADVANCEMENT : fcl::CCDC_NAIVE);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
