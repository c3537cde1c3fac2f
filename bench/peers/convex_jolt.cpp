// Jolt's GJK and EPA on its shapes' support functions, with no convex radius but a capsule's.

// Jolt needs this before its other headers.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Geometry/EPAPenetrationDepth.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/RegisterTypes.h>

#include "convex/shapes.hpp"

namespace abut::bench {
namespace {

JPH::Vec3 to_jolt(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

JPH::ShapeRefC jolt_shape(const Body& body) {
  const JPH::Vec3 half = to_jolt(body.half);
  if (body.form == Form::box) return new JPH::BoxShape(half, 0);
  if (body.form == Form::capsule) return new JPH::CapsuleShape(half.GetZ(), half.GetX());
  if (body.form == Form::cylinder) return new JPH::CylinderShape(half.GetZ(), half.GetX(), 0);
  JPH::Array<JPH::Vec3> points;
  for (const Vec3& v : body.vertices) points.push_back(to_jolt(v));
  JPH::ConvexHullShapeSettings settings(points, 0);
  settings.mHullTolerance = 1e-6F;
  return settings.Create().Get();
}

// Both bodies of a race are the same.
class ConvexJolt {
 public:
  void build(const Body& body, const Body& /*same*/) {
    using Mode = JPH::ConvexShape::ESupportMode;
    shape_ = jolt_shape(body);
    const auto* convex = static_cast<const JPH::ConvexShape*>(shape_.GetPtr());
    core_ = convex->GetSupportFunction(Mode::ExcludeConvexRadius, buffers_[0], JPH::Vec3::sOne());
    whole_ = convex->GetSupportFunction(Mode::IncludeConvexRadius, buffers_[1], JPH::Vec3::sOne());
    // Jolt's round shapes lie along y, and its hulls about their centre of mass.
    const bool round = body.form == Form::capsule || body.form == Form::cylinder;
    own_ = round ? JPH::Mat44::sRotationX(JPH::JPH_PI / 2)
                 : JPH::Mat44::sTranslation(shape_->GetCenterOfMass());
  }
  static std::size_t bytes() { return 0; }

  JPH::Mat44 place(const Pose& pose) const {
    const std::array<double, 9> m = pose.matrix();
    const auto column = [&m](int k) { return JPH::Vec4(to_jolt({m[k], m[3 + k], m[6 + k]}), 0); };
    return own_.InversedRotationTranslation() *
           JPH::Mat44(column(0), column(1), column(2), to_jolt(pose.xyz())) * own_;
  }

  double answer(Query query, const JPH::Mat44& pose, double /*margin*/,
                TrianglePairs* /*witnesses*/) {
    constexpr auto tolerance = static_cast<float>(convex_tolerance);
    const JPH::TransformedConvexObject other_core(pose, *core_), other_whole(pose, *whole_);
    const float radius = core_->GetConvexRadius();
    if (!warm || axis_.IsNearZero(1e-20F))
      axis_ = query == Query::collide ? -pose.GetTranslation() : pose.GetTranslation();
    JPH::Vec3 on_a, on_b;
    if (query == Query::collide)
      return JPH::GJKClosestPoint().Intersects(*whole_, other_whole, tolerance, axis_) ? 1 : 0;
    if (query == Query::distance) {
      return std::sqrt(JPH::GJKClosestPoint().GetClosestPoints(*core_, other_core, tolerance, 1e9F,
                                                               axis_, on_a, on_b)) -
             2 * radius;
    }
    const bool hit = JPH::EPAPenetrationDepth().GetPenetrationDepth(
        *core_, *whole_, radius, other_core, other_whole, radius, tolerance, tolerance, axis_, on_a,
        on_b);
    return hit ? (on_b - on_a).Length() : 0;
  }

  bool warm = false;

 private:
  std::array<JPH::ConvexShape::SupportBuffer, 2> buffers_;
  JPH::Mat44 own_ = JPH::Mat44::sIdentity();
  JPH::Vec3 axis_ = JPH::Vec3::sZero();
  JPH::ShapeRefC shape_;
  const JPH::ConvexShape::Support *core_ = nullptr, *whole_ = nullptr;
};

}  // namespace
}  // namespace abut::bench

int main() {
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  const int status = abut::bench::serve(abut::bench::ConvexJolt());
  JPH::Factory::sInstance = nullptr;
  return status;
}
