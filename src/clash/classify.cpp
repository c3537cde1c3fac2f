#include "clash/classify.hpp"

#include "clash/cut.hpp"

namespace abut::detail {
namespace {

class Classifier {
 public:
  Classifier(const std::array<PosedMesh, 2>& parts, const std::array<Aabb, 2>& boxes,
             double tolerance)
      : parts_(parts), boxes_(boxes) {
    for (int i = 0; i < 2; ++i) {
      const Aabb& own = parts[i].mesh.own_bounds();
      rounding_ +=
          256 * roundoff * (max_norm(own.lo) + max_norm(own.hi) + max_norm(parts[i].pose.xyz()));
    }
    tolerance_ = std::max(tolerance, 16 * rounding_);
  }

  void classify(Clash& clash) const {
    if (fits_box(0) && fits_box(1) && stays_near(0, Region::anywhere, tolerance_) &&
        stays_near(1, Region::anywhere, tolerance_)) {
      clash.kind = ClashClass::duplicate;
      return;
    }
    if (clash.distance > 0) return;
    std::array depth{depth_of(0, tolerance_ / 16), depth_of(1, tolerance_ / 16)};
    // A part that is wholly inside may be thinner than the tolerance, so it is searched finely.
    const auto may_be_foil = [&](int i) {
      return depth[i].distance <= tolerance_ && fits_box(i) &&
             parts_[1 - i].mesh.interior() != nullptr && stays_near(i, Region::outside, rounding_);
    };
    if (may_be_foil(0) || may_be_foil(1)) depth = {depth_of(0, rounding_), depth_of(1, rounding_)};
    const int deeper = depth[1].distance > depth[0].distance ? 1 : 0;
    clash.depth = depth[deeper].distance;
    if (is_contained(0, depth) || is_contained(1, depth)) {
      clash.kind = ClashClass::contained;
      clash.point = depth[deeper].point;
    } else if (clash.depth > tolerance_) {
      clash.kind = ClashClass::interfering;
      clash.point = depth[deeper].point;
    } else if (const std::optional<Vec3> cut = find_cut(parts_[0], parts_[1], tolerance_)) {
      clash.kind = ClashClass::interfering;
      clash.point = *cut;
    }
  }

 private:
  bool fits_box(int i) const { return holds(widened(boxes_[1 - i], tolerance_), boxes_[i]); }

  bool stays_near(int i, Region region, double allowed) const {
    return furthest_point(parts_[i], parts_[1 - i], {region, allowed, allowed}).distance <= allowed;
  }

  Furthest depth_of(int i, double precision) const {
    return furthest_point(parts_[i], parts_[1 - i], {Region::inside, precision, infinity});
  }

  // A part that is no deeper in than the tolerance may be a mate, and gets no allowance. The
  // host's surface may enter its guest only where it is a wall between two of its own bodies.
  bool is_contained(int guest, const std::array<Furthest, 2>& depth) const {
    const double allowed = depth[guest].distance > tolerance_ ? tolerance_ : rounding_;
    const Furthest& entering = depth[1 - guest];
    return depth[guest].distance > allowed && fits_box(guest) &&
           (entering.distance <= allowed ||
            is_enclosed(parts_[1 - guest], entering.point, 16 * rounding_)) &&
           stays_near(guest, Region::outside, allowed);
  }

  std::array<PosedMesh, 2> parts_;
  std::array<Aabb, 2> boxes_;
  double rounding_ = 0, tolerance_;
};

}  // namespace

void classify(const std::array<PosedMesh, 2>& parts, const std::array<Aabb, 2>& boxes,
              double tolerance, Clash& clash) {
  Classifier(parts, boxes, tolerance).classify(clash);
}

}  // namespace abut::detail
