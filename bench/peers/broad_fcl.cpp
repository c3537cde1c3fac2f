// FCL's dynamic tree, of pointers or in an array as the argument says.

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <fcl/geometry/shape/box.h>

#include <string_view>

#include "broad/managed_crowd.hpp"

namespace {

struct CountInFcl {
  std::size_t operator()(const fcl::BroadPhaseCollisionManagerd& manager) const {
    std::size_t pairs = 0;
    manager.collide(&pairs, [](fcl::CollisionObjectd*, fcl::CollisionObjectd*, void* count) {
      ++*static_cast<std::size_t*>(count);
      return false;
    });
    return pairs;
  }
};

template <class Manager>
int serve_fcl() {
  using namespace abut::bench;
  return serve_crowd<ManagedCrowd<Manager, fcl::CollisionObjectd, fcl::Boxd, CountInFcl>>();
}

}  // namespace

int main(int argc, char** argv) {
  return argc > 1 && std::string_view(argv[1]) == "array"
             ? serve_fcl<fcl::DynamicAABBTreeCollisionManager_Array<double>>()
             : serve_fcl<fcl::DynamicAABBTreeCollisionManager<double>>();
}
