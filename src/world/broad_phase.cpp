#include "world/broad_phase.hpp"

namespace abut::detail {

void BroadPhase::loosen(std::uint32_t number) {
  if (number >= flags_.size()) {
    flags_.resize(number + 1);
    places_.resize(number + 1);
  }
  thawed_ += (flags_[number] & frozen) != 0 ? 1 : 0;
  places_[number] = static_cast<std::uint32_t>(loose_.size());
  loose_.push_back({{}, number});
}

void BroadPhase::remove(std::uint32_t number) {
  if (number >= flags_.size() || (flags_[number] & (loose | frozen)) == 0) return;
  if ((flags_[number] & loose) != 0) {
    places_[loose_.back().number] = places_[number];
    loose_[places_[number]] = loose_.back();
    loose_.pop_back();
  } else {
    ++thawed_;
  }
  flags_[number] = changed;
  removed_.push_back(number);
}

void BroadPhase::freeze_resting() {
  std::erase_if(frozen_, [this](const NumberedBox& b) { return flags_[b.number] != frozen; });
  std::uint32_t kept = 0;
  for (const NumberedBox& given : loose_) {
    if ((flags_[given.number] & changed) != 0) {
      places_[given.number] = kept;
      loose_[kept++] = given;
    } else {
      flags_[given.number] = frozen;
      frozen_.push_back(given);
    }
  }
  loose_.resize(kept);
  frozen_index_.freeze(frozen_);
  thawed_ = waste_ = 0;
}

void BroadPhase::update() {
  const std::uint8_t* const flags = flags_.data();
  const auto either_changed = [flags](std::uint32_t a, std::uint32_t b) {
    return ((flags[a] | flags[b]) & changed) != 0;
  };
  const auto is_moving = [flags](const NumberedBox& b) { return (flags[b.number] & changed) != 0; };
  const auto moving = static_cast<std::size_t>(std::ranges::count_if(loose_, is_moving));
  const std::size_t still_frozen = frozen_.size() - thawed_;
  if (moving + 1 >= loose_.size() + still_frozen) {
    pairs_.resize(0);
  } else if (moving > 0 || !removed_.empty()) {
    pairs_.keep(0, [&](std::uint32_t a, std::uint32_t b) { return !either_changed(a, b); });
  }
  first_fresh_ = pairs_.size();
  if (moving > 0) {
    // Freezing costs about as much for each box as one step does for a loose one.
    waste_ += loose_.size() - moving + std::min(thawed_, moving) / 4;
    if (waste_ > still_frozen + loose_.size() - moving) freeze_resting();
    loose_index_.find_pairs(loose_, pairs_);
    if (moving < loose_.size()) {
      pairs_.keep(first_fresh_, either_changed);
      moving_.clear();
      std::ranges::copy_if(loose_, std::back_inserter(moving_), is_moving);
    }
    const std::size_t among_loose = pairs_.size();
    frozen_index_.find_against(moving < loose_.size() ? moving_ : loose_, pairs_);
    if (thawed_ > 0)
      pairs_.keep(among_loose,
                  [flags](std::uint32_t, std::uint32_t b) { return flags[b] == frozen; });
    for (const NumberedBox& given : loose_) flags_[given.number] = loose;
  }
  for (const std::uint32_t number : removed_) flags_[number] &= ~changed;
  removed_.clear();
}

}  // namespace abut::detail
