#pragma once

#include "broad/crowd.hpp"
#include "world/broad_phase.hpp"

namespace abut::bench {

/// The broad phase of a World alone: boxes in and pairs out, as for the peers.
class AbutCrowd {
 public:
  AbutCrowd(const Crowd& crowd, Broadphase method) : broad_(method) {
    for (std::uint32_t i = 0; i < crowd.boxes().size(); ++i) set(crowd, i);
    broad_.update();
  }

  void step(const Crowd& crowd) {
    for (const int i : crowd.moving()) set(crowd, i);
    broad_.update();
  }
  std::size_t pairs(const Crowd& /*crowd*/) const { return broad_.pairs().size(); }

 private:
  void set(const Crowd& crowd, std::uint32_t i) {
    broad_.set(i, detail::FlatBox::around(crowd.boxes()[i], anchor_));
  }

  detail::BroadPhase broad_;
  Vec3 anchor_;
};

}  // namespace abut::bench
