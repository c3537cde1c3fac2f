// Bullet's GJK and EPA in single precision, with no margin but a capsule's radius.

#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <btBulletCollisionCommon.h>

#include <deque>
#include <memory>

#include "convex/shapes.hpp"

namespace abut::bench {
namespace {

btVector3 to_bullet(Vec3 v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

std::unique_ptr<btConvexShape> bullet_shape(const Body& body) {
  const btVector3 half = to_bullet(body.half);
  if (body.form == Form::box) return std::make_unique<btBoxShape>(half);
  if (body.form == Form::capsule) return std::make_unique<btCapsuleShapeZ>(half.x(), 2 * half.z());
  if (body.form == Form::cylinder) return std::make_unique<btCylinderShapeZ>(half);
  auto hull = std::make_unique<btConvexHullShape>();
  for (const Vec3& v : body.vertices) hull->addPoint(to_bullet(v), false);
  hull->recalcLocalAabb();
  return hull;
}

// Both bodies of a race are the same. The detector has no warm start: it resets its axis.
class ConvexBullet {
 public:
  void build(const Body& body, const Body& /*same*/) {
    shape_ = shapes_.emplace_back(bullet_shape(body)).get();
    if (body.form != Form::capsule) shape_->setMargin(0);
  }
  static std::size_t bytes() { return 0; }

  static btTransform place(const Pose& pose) {
    const std::array<double, 9> m = pose.matrix();
    btMatrix3x3 turn;
    for (int k = 0; k < 9; ++k) turn[k / 3][k % 3] = static_cast<btScalar>(m[k]);
    return btTransform(turn, to_bullet(pose.xyz()));
  }

  double answer(Query query, const btTransform& pose, double /*margin*/,
                TrianglePairs* /*witnesses*/) {
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA.setIdentity();
    input.m_transformB = pose;
    const btScalar margins = 2 * shape_->getMargin();
    if (query == Query::collide) input.m_maximumDistanceSquared = margins * margins;
    btPointCollector nearest;
    btGjkPairDetector(shape_, shape_, &simplex_, &depth_).getClosestPoints(input, nearest, nullptr);
    if (query == Query::collide) return nearest.m_hasResult && nearest.m_distance <= 0 ? 1 : 0;
    return std::abs(nearest.m_distance);
  }

 private:
  std::deque<std::unique_ptr<btConvexShape>> shapes_;
  btConvexShape* shape_ = nullptr;
  btVoronoiSimplexSolver simplex_;
  btGjkEpaPenetrationDepthSolver depth_;
};

}  // namespace
}  // namespace abut::bench

int main() { return abut::bench::serve(abut::bench::ConvexBullet()); }
