// Coal with the bounding volume named by the argument.

#include <coal/collision.h>
#include <coal/distance.h>

#include <optional>
#include <string_view>

#include "harness/contender.hpp"
#include "peers/coal_model.hpp"

namespace abut::bench {
namespace {

template <class Volume>
class Coal {
 public:
  Coal() {
    collision_.enable_contact = false;
    collision_.break_distance = 0;
    distance_.enable_signed_distance = false;
  }

  void build(const MeshData& a, const MeshData& b) {
    a_ = coal_model<Volume>(a);
    b_ = coal_model<Volume>(b);
    collide_.emplace(a_.get(), b_.get());
    if constexpr (!std::is_same_v<Volume, coal::OBB>) measure_.emplace(a_.get(), b_.get());
  }
  static std::size_t bytes() { return 0; }

  static coal::Transform3s place(const Pose& pose) { return coal_pose(pose); }

  double answer(Query query, const coal::Transform3s& pose, double margin, TrianglePairs*) {
    // Coal has two ways to test a margin. Each gets the volume that suits it, and the faster
    // counts.
    if (query == Query::distance || (query == Query::within && std::is_same_v<Volume, coal::RSS>)) {
      coal::DistanceResult nearest(query == Query::within ? margin : max_coordinate);
      (*measure_)(origin_, pose, distance_, nearest);
      return query == Query::distance ? nearest.min_distance
                                      : (nearest.min_distance < margin ? 1 : 0);
    }
    collision_.num_max_contacts = query == Query::pairs ? max_triangles : 1;
    collision_.security_margin = collision_.distance_upper_bound =
        query == Query::within ? margin : 0;
    contacts_.clear();
    return static_cast<double>((*collide_)(origin_, pose, collision_, contacts_));
  }

 private:
  std::unique_ptr<coal::BVHModel<Volume>> a_, b_;
  std::optional<coal::ComputeCollision> collide_;
  std::optional<coal::ComputeDistance> measure_;
  coal::CollisionRequest collision_;
  coal::DistanceRequest distance_;
  coal::CollisionResult contacts_;
  coal::Transform3s origin_;
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  using abut::bench::Coal;
  using abut::bench::serve;
  const std::string_view volume = argc > 1 ? argv[1] : "";
  if (volume == "OBB") return serve(Coal<coal::OBB>());
  if (volume == "RSS") return serve(Coal<coal::RSS>());
  return serve(Coal<coal::OBBRSS>());
}
