#pragma once

#include <deque>
#include <memory>

#include "abut/eigen.hpp"
#include "broad/crowd.hpp"

namespace abut::bench {

/// The managers of FCL and of Coal, which differ only in how they report pairs.
template <class Manager, class Object, class Box, class Count>
class ManagedCrowd {
 public:
  explicit ManagedCrowd(const Crowd& crowd) {
    std::vector<Object*> all;
    for (const Aabb& box : crowd.boxes()) {
      all.push_back(&objects_.emplace_back(std::make_shared<Box>(to_eigen(box.hi - box.lo))));
      place(*all.back(), box);
    }
    for (const int i : crowd.moving()) moving_.push_back(all[i]);
    manager_.registerObjects(all);
    manager_.setup();
  }

  void step(const Crowd& crowd) {
    for (const int i : crowd.moving()) place(objects_[i], crowd.boxes()[i]);
    moving_.size() == objects_.size() ? manager_.update() : manager_.update(moving_);
    pairs_ = Count()(manager_);
  }
  std::size_t pairs(const Crowd& /*crowd*/) const { return pairs_; }

 private:
  static void place(Object& object, const Aabb& box) {
    object.setTranslation(to_eigen((box.lo + box.hi) / 2));
    object.computeAABB();
  }

  std::deque<Object> objects_;
  std::vector<Object*> moving_;
  Manager manager_;
  std::size_t pairs_ = 0;
};

}  // namespace abut::bench
