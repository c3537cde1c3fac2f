#pragma once

#include "world/box_index.hpp"

namespace abut::detail {

/// The pairs of overlapping boxes, among boxes that come, go and move. Those that rest are frozen
/// in an index of their own, and the pairs among them are kept, so a step costs little for them.
class BroadPhase {
 public:
  explicit BroadPhase(Broadphase method) : loose_index_(method), frozen_index_(method) {}

  /// Adds or moves a box. Numbers should be small, as they index arrays.
  void set(std::uint32_t number, const FlatBox& box) {
    if (number >= flags_.size() || (flags_[number] & loose) == 0) loosen(number);
    loose_[places_[number]].box = box;
    flags_[number] = loose | changed;
  }

  /// Does nothing if there is no such box.
  void remove(std::uint32_t number);

  /// Brings `pairs` up to date.
  void update();

  /// Each pair once, in no order. Those from `first_fresh` on have a box that the last update found
  /// changed, and the rest were there before it.
  const NumberPairs& pairs() const { return pairs_; }
  std::size_t first_fresh() const { return first_fresh_; }

  /// For a caller that keeps its own list. Later updates give only the fresh pairs.
  void forget_pairs() { pairs_.resize(first_fresh_ = 0); }

 private:
  enum Flag : std::uint8_t { changed = 1, loose = 2, frozen = 4 };

  void loosen(std::uint32_t number);
  void freeze_resting();

  std::vector<std::uint8_t> flags_;    // By number.
  std::vector<std::uint32_t> places_;  // By number, for loose boxes: where in `loose_`.
  std::vector<NumberedBox> loose_, frozen_, moving_;
  std::vector<std::uint32_t> removed_;
  BoxIndex loose_index_, frozen_index_;
  std::size_t thawed_ = 0;  // Boxes of `frozen_` that have since moved or gone.
  std::size_t waste_ = 0;   // Resting boxes handled as loose ones, summed since the last freeze.
  NumberPairs pairs_;
  std::size_t first_fresh_ = 0;
};

}  // namespace abut::detail
