// Bullet's discrete world, with its default solver and tree, and nothing that damps or sleeps.

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <string_view>

#include "dynamics/stage.hpp"

namespace abut::bench {
namespace {

btVector3 as_bullet(Vec3 v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

// Bullet wants a shape about its centre of mass and along its principal axes, and would take a
// hull's inertia from its box.
struct PrincipalShape {
  PrincipalShape(const StageShape& given, std::span<const Vec3> points) {
    const std::array<double, 9>& m = given.inertia;
    btMatrix3x3 tensor(as_bullet({m[0], m[1], m[2]}), as_bullet({m[3], m[4], m[5]}),
                       as_bullet({m[6], m[7], m[8]}));
    tensor.diagonalize(frame.getBasis(), 1e-6F, 50);
    frame.setOrigin(as_bullet(given.centre));
    inertia = {tensor[0][0], tensor[1][1], tensor[2][2]};
    // It adds a margin around a hull, so the corners are drawn in by that much.
    for (const Vec3& point : points) {
      const btVector3 corner = frame.invXform(as_bullet(point));
      hull.addPoint(corner - corner.normalized() * hull.getMargin());
    }
  }

  btCollisionShape* shape() {
    return hull.getNumPoints() > 0 ? static_cast<btCollisionShape*>(&hull) : &cube;
  }

  btTransform frame = btTransform::getIdentity();
  btVector3 inertia;
  btConvexHullShape hull;
  btBoxShape cube{btVector3(0.5, 0.5, 0.5)};
};

class StageBullet {
 public:
  StageBullet(const Stage& stage, bool split_impulse) : rules_(stage.rules) {
    world_.setGravity(as_bullet({0, 0, -rules_.gravity}));
    world_.getSolverInfo().m_restitutionVelocityThreshold = 0;
    world_.getSolverInfo().m_splitImpulse = split_impulse ? 1 : 0;
    world_.setForceUpdateAllAabbs(false);
    for (const StageShape& shape : stage.shapes)
      shapes_.emplace_back(shape, stage.points_of(shape));
    for (const Actor& actor : stage.actors) {
      PrincipalShape& own = shapes_[actor.shape];
      const auto [w, x, y, z] = actor.rotation;
      const btVector3 axis = as_bullet({x, y, z});
      const btTransform pose({axis.x(), axis.y(), axis.z(), static_cast<btScalar>(w)},
                             as_bullet(actor.xyz));
      btRigidBody& body = add({static_cast<btScalar>(stage.shapes[actor.shape].mass), nullptr,
                               own.shape(), own.inertia},
                              pose * own.frame);
      body.setLinearVelocity(as_bullet(actor.velocity));
      body.setAngularVelocity(as_bullet(actor.spin));
      body.setActivationState(DISABLE_DEACTIVATION);
    }
    for (const auto [lo, hi] : stage.slabs()) {
      add({0, nullptr, &slabs_.emplace_back(as_bullet((hi - lo) / 2))},
          btTransform(btMatrix3x3::getIdentity(), as_bullet((lo + hi) / 2)));
    }
  }

  void step() { world_.stepSimulation(static_cast<btScalar>(stage_step), 0); }

  double kinetic_energy() const {
    double twice = 0;
    for (const btRigidBody& body : bodies_) {
      const btVector3 spin = body.getAngularVelocity() * body.getWorldTransform().getBasis();
      twice += body.getMass() * body.getLinearVelocity().length2() +
               spin.dot(body.getLocalInertia() * spin);
    }
    return twice / 2;
  }

  Vec3 centre(std::size_t actor) const {
    const btVector3& at = bodies_[actor].getCenterOfMassPosition();
    return {at.x(), at.y(), at.z()};
  }

 private:
  // A pair takes the product of its bodies' coefficients.
  btRigidBody& add(btRigidBody::btRigidBodyConstructionInfo info, const btTransform& pose) {
    info.m_startWorldTransform = pose;
    info.m_friction = static_cast<btScalar>(std::sqrt(rules_.friction));
    info.m_restitution = static_cast<btScalar>(std::sqrt(rules_.restitution));
    world_.addRigidBody(&bodies_.emplace_back(info));
    return bodies_.back();
  }

  StageRules rules_;
  std::deque<PrincipalShape> shapes_;
  std::deque<btBoxShape> slabs_;
  std::deque<btRigidBody> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  const bool plain = argc > 1 && std::string_view(argv[1]) == "plain";
  return abut::bench::serve_stages<abut::bench::StageBullet>(!plain);
}
