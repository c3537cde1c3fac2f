// CGAL's streamed segment tree on floats, with the cutoff that the argument gives.

#include <CGAL/box_intersection_d.h>

#include <string>

#include "broad/crowd.hpp"

namespace abut::bench {
namespace {

class CgalCrowd {
 public:
  CgalCrowd(const Crowd& crowd, int cutoff) : cutoff_(cutoff) {
    for (const Aabb& box : crowd.boxes()) {
      auto [lo, hi] = corners_of(box);
      boxes_.emplace_back(lo.data(), hi.data());
    }
  }

  // The search reorders its boxes, so it works on a copy.
  void step(const Crowd& crowd) {
    for (const int i : crowd.moving()) {
      auto [lo, hi] = corners_of(crowd.boxes()[i]);
      boxes_[i] = Box(lo.data(), hi.data());
    }
    copy_ = boxes_;
    pairs_ = 0;
    CGAL::box_self_intersection_d(
        copy_.begin(), copy_.end(), [this](const Box&, const Box&) { ++pairs_; }, cutoff_);
  }
  std::size_t pairs(const Crowd& /*crowd*/) const { return pairs_; }

 private:
  using Box = CGAL::Box_intersection_d::Box_d<float, 3>;

  static std::array<std::array<float, 3>, 2> corners_of(const Aabb& box) {
    const auto narrow = [](Vec3 v) {
      return std::array{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    };
    return {narrow(box.lo), narrow(box.hi)};
  }

  std::vector<Box> boxes_, copy_;
  std::ptrdiff_t cutoff_;
  std::size_t pairs_ = 0;
};

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  return abut::bench::serve_crowd<abut::bench::CgalCrowd>(argc > 1 ? std::stoi(argv[1]) : 10);
}
