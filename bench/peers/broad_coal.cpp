// Coal's dynamic tree, of pointers or in an array as the argument says.

#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <coal/shape/geometric_shapes.h>

#include <string_view>

#include "broad/managed_crowd.hpp"

namespace {

struct CountInCoal : coal::CollisionCallBackBase {
  bool collide(coal::CollisionObject* /*a*/, coal::CollisionObject* /*b*/) override {
    ++pairs;
    return false;
  }
  std::size_t operator()(const coal::BroadPhaseCollisionManager& manager) {
    manager.collide(this);
    return pairs;
  }

  std::size_t pairs = 0;
};

template <class Manager>
int serve_coal() {
  using namespace abut::bench;
  return serve_crowd<ManagedCrowd<Manager, coal::CollisionObject, coal::Box, CountInCoal>>();
}

}  // namespace

int main(int argc, char** argv) {
  return argc > 1 && std::string_view(argv[1]) == "array"
             ? serve_coal<coal::DynamicAABBTreeArrayCollisionManager>()
             : serve_coal<coal::DynamicAABBTreeCollisionManager>();
}
