// FCL with the bounding volume named by the argument. Its traversals are called directly, which
// spares it the dispatch on shape types.

#include <fcl/narrowphase/detail/collision_func_matrix.h>
#include <fcl/narrowphase/detail/distance_func_matrix.h>

#include <string_view>

#include "abut/eigen.hpp"
#include "harness/contender.hpp"
#include "peers/fcl_model.hpp"

namespace abut::bench {
namespace {

template <class Volume>
class Fcl {
 public:
  void build(const MeshData& a, const MeshData& b) {
    a_ = fcl_model<Volume>(a);
    b_ = fcl_model<Volume>(b);
  }
  static std::size_t bytes() { return 0; }

  static fcl::Transform3d place(const Pose& pose) { return to_eigen(pose); }

  double answer(Query query, const fcl::Transform3d& pose, double margin,
                TrianglePairs* witnesses) {
    if (query == Query::collide || query == Query::pairs) {
      const fcl::CollisionRequestd request(query == Query::collide ? 1 : max_triangles);
      contacts_.clear();
      fcl::detail::BVHCollide<Volume>(a_.get(), origin_, b_.get(), pose, request, contacts_);
      for (std::size_t i = 0; witnesses != nullptr && i < contacts_.numContacts(); ++i) {
        note(*witnesses, contacts_.getContact(i));
      }
      return static_cast<double>(contacts_.numContacts());
    }
    if constexpr (std::is_same_v<Volume, fcl::OBBd>) {
      throw std::logic_error("FCL has no distance between oriented boxes");
    } else {
      // FCL has no margin, but a search that starts from one prunes all that is further.
      fcl::DistanceResultd nearest(query == Query::within ? margin : max_coordinate);
      fcl::detail::BVHDistance<Volume>(a_.get(), origin_, b_.get(), pose, fcl::DistanceRequestd(),
                                       nearest);
      if (witnesses != nullptr && nearest.b1 >= 0) note(*witnesses, nearest);
      return query == Query::distance ? nearest.min_distance
                                      : (nearest.min_distance < margin ? 1 : 0);
    }
  }

 private:
  using Model = fcl::BVHModel<Volume>;

  template <class Result>
  static void note(TrianglePairs& witnesses, const Result& result) {
    witnesses.push_back(
        {static_cast<std::uint32_t>(result.b1), static_cast<std::uint32_t>(result.b2)});
  }

  std::unique_ptr<Model> a_, b_;
  fcl::Transform3d origin_ = fcl::Transform3d::Identity();
  fcl::CollisionResultd contacts_;
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  using abut::bench::Fcl;
  using abut::bench::serve;
  const std::string_view volume = argc > 1 ? argv[1] : "";
  if (volume == "OBB") return serve(Fcl<fcl::OBBd>());
  if (volume == "RSS") return serve(Fcl<fcl::RSSd>());
  return serve(Fcl<fcl::OBBRSSd>());
}
