// Coal's GJK and EPA, plain or with Nesterov's acceleration as the argument says.

#include <coal/collision.h>
#include <coal/distance.h>
#include <coal/shape/convex.h>

#include <optional>
#include <string_view>

#include "abut/eigen.hpp"
#include "convex/shapes.hpp"

namespace abut::bench {
namespace {

std::unique_ptr<coal::ShapeBase> coal_shape(const Body& body) {
  const auto [x, y, z] = body.half;
  if (body.form == Form::box) return std::make_unique<coal::Box>(2 * x, 2 * y, 2 * z);
  if (body.form == Form::capsule) return std::make_unique<coal::Capsule>(x, 2 * z);
  if (body.form == Form::cylinder) return std::make_unique<coal::Cylinder>(x, 2 * z);
  if (body.form == Form::ellipsoid) return std::make_unique<coal::Ellipsoid>(x, y, z);
  const auto points = std::make_shared<std::vector<coal::Vec3s>>();
  const auto faces = std::make_shared<std::vector<coal::Triangle>>();
  for (const Vec3& v : body.vertices) points->push_back(to_eigen(v));
  for (const Triangle& t : body.triangles) faces->emplace_back(t[0], t[1], t[2]);
  return std::make_unique<coal::Convex<coal::Triangle>>(points, points->size(), faces,
                                                        faces->size());
}

class ConvexCoal {
 public:
  explicit ConvexCoal(bool accelerated) {
    collision_.enable_contact = false;
    collision_.distance_upper_bound = 0;
    for (coal::QueryRequest* request : requests()) {
      request->gjk_tolerance = request->epa_tolerance = convex_tolerance;
      if (accelerated) request->gjk_variant = coal::GJKVariant::NesterovAcceleration;
    }
  }

  void build(const Body& a, const Body& b) {
    a_ = coal_shape(a);
    b_ = coal_shape(b);
    a_->computeLocalAABB();
    b_->computeLocalAABB();
    collide_.emplace(a_.get(), b_.get());
    measure_.emplace(a_.get(), b_.get());
    for (coal::QueryRequest* request : requests()) request->cached_support_func_guess.setZero();
  }
  static std::size_t bytes() { return 0; }

  coal::Transform3s place(const Pose& pose) {
    for (coal::QueryRequest* request : requests()) {
      request->gjk_initial_guess =
          warm ? coal::GJKInitialGuess::CachedGuess : coal::GJKInitialGuess::BoundingVolumeGuess;
    }
    return {coal::Matrix3s(to_eigen(pose).linear()), to_eigen(pose.xyz())};
  }

  double answer(Query query, const coal::Transform3s& pose, double /*margin*/,
                TrianglePairs* /*witnesses*/) {
    if (query == Query::collide) {
      contacts_.clear();
      return static_cast<double>((*collide_)(origin_, pose, collision_, contacts_));
    }
    nearest_.clear();
    return std::abs((*measure_)(origin_, pose, distance_, nearest_));
  }

  bool warm = false;

 private:
  std::array<coal::QueryRequest*, 2> requests() { return {&collision_, &distance_}; }

  std::unique_ptr<coal::ShapeBase> a_, b_;
  std::optional<coal::ComputeCollision> collide_;
  std::optional<coal::ComputeDistance> measure_;
  coal::CollisionRequest collision_;
  coal::DistanceRequest distance_;
  coal::CollisionResult contacts_;
  coal::DistanceResult nearest_;
  coal::Transform3s origin_;
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  return abut::bench::serve(
      abut::bench::ConvexCoal(argc > 1 && std::string_view(argv[1]) == "Nesterov"));
}
