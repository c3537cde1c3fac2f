// Bullet's dynamic tree, or its sweep and prune if the argument says so. Both keep some pairs that
// don't overlap, and sifting those out is not timed.

#include <BulletCollision/BroadphaseCollision/btAxisSweep3.h>
#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <memory>
#include <string_view>

#include "broad/crowd.hpp"
#include "math/vector.hpp"

namespace abut::bench {
namespace {

btVector3 to_bullet(Vec3 v) {
  return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

std::unique_ptr<btBroadphaseInterface> bullet_phase(const Crowd& crowd, bool sweep) {
  if (!sweep) return std::make_unique<btDbvtBroadphase>();
  const btVector3 far = to_bullet(Vec3{1, 1, 1} * crowd.side());
  return std::make_unique<bt32BitAxisSweep3>(-far, far, crowd.boxes().size() + 1, nullptr, true);
}

class BulletCrowd {
 public:
  BulletCrowd(const Crowd& crowd, bool sweep)
      : boxes_(crowd.boxes()), phase_(bullet_phase(crowd, sweep)) {
    for (Aabb& box : boxes_) {
      proxies_.push_back(phase_->createProxy(to_bullet(box.lo), to_bullet(box.hi),
                                             BOX_SHAPE_PROXYTYPE, &box, 1, -1, nullptr));
    }
    phase_->calculateOverlappingPairs(nullptr);
  }

  void step(const Crowd& crowd) {
    for (const int i : crowd.moving()) {
      const Aabb& box = crowd.boxes()[i];
      phase_->setAabb(proxies_[i], to_bullet(box.lo), to_bullet(box.hi), nullptr);
    }
    phase_->calculateOverlappingPairs(nullptr);
  }

  std::size_t pairs(const Crowd& crowd) {
    std::ranges::copy(crowd.boxes(), boxes_.begin());
    const btBroadphasePairArray& kept =
        phase_->getOverlappingPairCache()->getOverlappingPairArray();
    const auto box_of = [](const btBroadphaseProxy* proxy) {
      return *static_cast<const Aabb*>(proxy->m_clientObject);
    };
    std::size_t count = 0;
    for (int i = 0; i < kept.size(); ++i)
      count += detail::overlap(box_of(kept[i].m_pProxy0), box_of(kept[i].m_pProxy1)) ? 1 : 0;
    return count;
  }

 private:
  std::vector<Aabb> boxes_;
  std::unique_ptr<btBroadphaseInterface> phase_;
  std::vector<btBroadphaseProxy*> proxies_;
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  return abut::bench::serve_crowd<abut::bench::BulletCrowd>(argc > 1 &&
                                                            std::string_view(argv[1]) == "sweep");
}
