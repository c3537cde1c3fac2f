// Jolt's PhysicsSystem on one thread, with its default solver, and nothing that damps or sleeps.

// Jolt needs this before its other headers.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "dynamics/stage.hpp"

namespace abut::bench {
namespace {

constexpr JPH::ObjectLayer resting_layer = 0, moving_layer = 1;

JPH::Vec3 to_jolt(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

class TwoLayers final : public JPH::BroadPhaseLayerInterface {
 public:
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
};

class StageJolt {
 public:
  StageJolt(const Stage& stage, float convex_radius) : rules_(stage.rules) {
    const auto room = static_cast<JPH::uint>(stage.actors.size() + 16);
    system_.Init(room, 0, 4 * room, 2 * room, layers_, any_layer_, any_pair_);
    JPH::PhysicsSettings settings;
    settings.mMinVelocityForRestitution = 0;
    settings.mAllowSleeping = false;
    system_.SetPhysicsSettings(settings);
    system_.SetGravity(to_jolt({0, 0, -rules_.gravity}));

    std::vector<JPH::ShapeRefC> shapes;
    for (const StageShape& shape : stage.shapes) {
      JPH::Array<JPH::Vec3> points;
      for (const Vec3& point : stage.points_of(shape)) points.push_back(to_jolt(point));
      shapes.emplace_back(
          points.empty()
              ? JPH::BoxShapeSettings(JPH::Vec3::sReplicate(0.5), convex_radius).Create().Get()
              : JPH::ConvexHullShapeSettings(points, convex_radius).Create().Get());
    }
    for (const Actor& actor : stage.actors) {
      const auto [w, x, y, z] = actor.rotation;
      JPH::BodyCreationSettings body(
          shapes[actor.shape], to_jolt(actor.xyz),
          JPH::Quat(JPH::Vec4(to_jolt({x, y, z}), static_cast<float>(w))),
          JPH::EMotionType::Dynamic, moving_layer);
      body.mLinearVelocity = to_jolt(actor.velocity);
      body.mAngularVelocity = to_jolt(actor.spin);
      body.mLinearDamping = body.mAngularDamping = 0;
      body.mMaxAngularVelocity = 1e4;
      bodies_.push_back(add(body));
    }
    for (const auto [lo, hi] : stage.slabs()) {
      add({JPH::BoxShapeSettings(to_jolt((hi - lo) / 2), convex_radius).Create().Get(),
           to_jolt((lo + hi) / 2), JPH::Quat::sIdentity(), JPH::EMotionType::Static,
           resting_layer});
    }
    system_.OptimizeBroadPhase();
  }

  void step() {
    if (system_.Update(static_cast<float>(stage_step), 1, &memory_, &jobs_) !=
        JPH::EPhysicsUpdateError::None)
      throw std::runtime_error("Jolt ran out of room for its contacts");
  }

  double kinetic_energy() const {
    double twice = 0;
    for (const JPH::Body* body : bodies_) {
      const JPH::Vec3 spin = body->GetAngularVelocity();
      twice +=
          body->GetLinearVelocity().LengthSq() / body->GetMotionProperties()->GetInverseMass() +
          spin.Dot(body->GetInverseInertia().Inversed3x3().Multiply3x3(spin));
    }
    return twice / 2;
  }

  Vec3 centre(std::size_t actor) const {
    const JPH::Vec3 at = bodies_[actor]->GetPosition();
    return {at.GetX(), at.GetY(), at.GetZ()};
  }

 private:
  const JPH::Body* add(JPH::BodyCreationSettings settings) {
    settings.mFriction = static_cast<float>(rules_.friction);
    settings.mRestitution = static_cast<float>(rules_.restitution);
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    const JPH::Body* const body = bodies.CreateBody(settings);
    bodies.AddBody(body->GetID(), JPH::EActivation::Activate);
    return body;
  }

  StageRules rules_;
  TwoLayers layers_;
  JPH::ObjectVsBroadPhaseLayerFilter any_layer_;
  JPH::ObjectLayerPairFilter any_pair_;
  JPH::TempAllocatorImpl memory_{64 << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  std::vector<const JPH::Body*> bodies_;
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  JPH::RegisterDefaultAllocator();
  static JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  const bool sharp = argc > 1 && std::string_view(argv[1]) == "sharp";
  return abut::bench::serve_stages<abut::bench::StageJolt>(sharp ? 0 : JPH::cDefaultConvexRadius);
}
