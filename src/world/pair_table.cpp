#include "world/pair_table.hpp"

#include <numeric>

#include "math/parallel.hpp"

namespace abut::detail {
namespace {

std::array<std::uint32_t, 2> both_slots(std::uint64_t slots) {
  return {static_cast<std::uint32_t>(slots >> 32), static_cast<std::uint32_t>(slots)};
}

}  // namespace

void PairTable::move_boxes(const Bodies& bodies) {
  for (const std::uint32_t slot : changes_.slots()) {
    const Body& body = bodies[slot];
    const bool takes_part = (body.group & options_.mask) != 0 && body.mask != 0;
    const std::optional<Aabb> box =
        takes_part ? loose_bounds(body.shape, body.pose, options_.margin / 2) : std::nullopt;
    box ? broad_.set(slot, FlatBox::around(*box, anchor_)) : broad_.remove(slot);
  }
  broad_.update();
}

// Sorts by counting, first on the higher slot and then on the lower, unless there are few.
void PairTable::list_fresh(const Bodies& bodies) {
  const NumberPairs& pairs = broad_.pairs();
  fresh_.clear();
  for (std::size_t i = broad_.first_fresh(); i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    if (bodies.may_pair(a, b))
      fresh_.push_back(std::uint64_t{std::min(a, b)} << 32 | std::max(a, b));
  }
  if (fresh_.size() < bodies.slot_count() / 32) return std::ranges::sort(fresh_), void();
  for (const int side : {1, 0}) {
    unsorted_.swap(fresh_);
    fresh_.resize(unsorted_.size());
    starts_.assign(bodies.slot_count() + 1, 0);
    for (const std::uint64_t slots : unsorted_) ++starts_[both_slots(slots)[side] + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const std::uint64_t slots : unsorted_) fresh_[starts_[both_slots(slots)[side]]++] = slots;
  }
}

// A pair with a changed body stays, with its cache, only if it is among the fresh ones.
void PairTable::merge_fresh() {
  merged_.clear();
  merged_.reserve(candidates_.size() + fresh_.size());
  auto old = candidates_.begin();
  const auto keep_old_before = [&](std::uint64_t limit) {
    for (; old != candidates_.end() && old->slots < limit; ++old) {
      const auto [a, b] = both_slots(old->slots);
      if (!changes_.has(a) && !changes_.has(b)) merged_.push_back(std::move(*old));
    }
  };
  for (const std::uint64_t slots : fresh_) {
    keep_old_before(slots);
    const bool known = old != candidates_.end() && old->slots == slots;
    merged_.push_back({slots, known ? std::move((old++)->cache) : Cache(), Verdict::unknown});
  }
  keep_old_before(~std::uint64_t{0});
  candidates_.swap(merged_);
  merged_.clear();
}

void PairTable::check_unknown(const Bodies& bodies) {
  unknown_.clear();
  for (std::uint32_t i = 0; i < candidates_.size(); ++i) {
    if (candidates_[i].verdict == Verdict::unknown) unknown_.push_back(i);
  }
  const auto check = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      constexpr std::size_t ahead = 4;
      if (i + ahead < end) {
        const Body& later = bodies[both_slots(candidates_[unknown_[i + ahead]].slots)[1]];
        __builtin_prefetch(&later.pose);
        __builtin_prefetch(&later.shape);
      }
      Candidate& pair = candidates_[unknown_[i]];
      const Body &a = bodies[both_slots(pair.slots)[0]], &b = bodies[both_slots(pair.slots)[1]];
      const bool near = within(a.shape, a.pose, b.shape, b.pose, options_.margin,
                               {options_.tolerance, &pair.cache});
      pair.verdict = near ? Verdict::near : Verdict::apart;
    }
  };
  if (threads_ == 1 || unknown_.size() < 2) return check(0, unknown_.size());
  with_threads(threads_, [&] { parallel_for(unknown_.size(), check); });
}

std::vector<BodyPair> PairTable::search(const Bodies& bodies, const SearchOptions& options) {
  const Vec3 anchor = changes_.slots().empty() ? anchor_ : bodies.anchor(anchor_);
  if (anchor != anchor_ || options.margin != options_.margin || options.mask != options_.mask ||
      options.tolerance != options_.tolerance) {
    for (std::uint32_t slot = 0; slot < bodies.slot_count(); ++slot) changes_.note(slot);
    anchor_ = anchor;
    options_ = options;
  }
  if (!changes_.slots().empty()) {
    move_boxes(bodies);
    list_fresh(bodies);
    broad_.forget_pairs();
    merge_fresh();
    changes_.clear();
  }
  check_unknown(bodies);
  std::vector<BodyPair> found;
  found.reserve(candidates_.size());
  for (const Candidate& pair : candidates_) {
    const auto [a, b] = both_slots(pair.slots);
    if (pair.verdict == Verdict::near) found.push_back({bodies.id(a), bodies.id(b)});
  }
  return found;
}

}  // namespace abut::detail
