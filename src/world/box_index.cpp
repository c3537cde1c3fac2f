#include "world/box_index.hpp"

namespace abut::detail {
namespace {

// Up to this many boxes, testing every pair takes less time than choosing a lattice does.
constexpr std::size_t few_boxes = 96;

// A tree takes about as long for one box as this many tests of eight.
constexpr double tests_a_box = 24;

constexpr int turns_after_failure = 16;

}  // namespace

std::optional<Lattice> BoxIndex::lattice_for(std::span<const NumberedBox> boxes) {
  if (method_ == Broadphase::grid) return Lattice::of_cubes(boxes);
  if (method_ == Broadphase::tree) return std::nullopt;
  if (method_ == Broadphase::all_pairs) return Lattice();
  if (method_ == Broadphase::automatic && boxes.size() <= few_boxes) return Lattice();
  if (turns_for_tree_ > 0) {
    --turns_for_tree_;
    return std::nullopt;
  }
  return Lattice::of_columns(boxes);
}

double BoxIndex::budget_for(std::size_t boxes) const {
  return method_ == Broadphase::automatic ? tests_a_box * static_cast<double>(boxes) : infinity;
}

void BoxIndex::find_pairs(std::span<const NumberedBox> boxes, NumberPairs& found) {
  if (const std::optional<Lattice> lattice = lattice_for(boxes)) {
    const std::size_t before = found.size();
    if (cells_.find_pairs(boxes, *lattice, budget_for(boxes.size()), found)) return;
    found.resize(before);
    turns_for_tree_ = turns_after_failure;
  }
  tree_.build(boxes);
  pairs_in_tree(tree_, found);
}

// One long box, such as a floor, would be the first to test in every stretch of its columns. So
// large boxes go in the tree.
void BoxIndex::freeze(std::vector<NumberedBox> boxes) {
  const std::optional<Lattice> lattice = lattice_for(boxes);
  frozen_.clear();
  if (!lattice) return tree_.build(boxes);
  const auto large = std::ranges::partition(
      boxes, [&](const NumberedBox& given) { return !lattice->is_large(given.box); });
  large_.assign(large.begin(), large.end());
  tree_.build(large_);
  boxes.erase(large.begin(), large.end());
  frozen_ = std::move(boxes);
  cells_.freeze(frozen_, *lattice);
}

void BoxIndex::find_against(std::span<const NumberedBox> boxes, NumberPairs& found) {
  const std::size_t before = found.size();
  // A few slow visits, as by one very large box, don't pay for a tree.
  const double budget = budget_for(boxes.size() + frozen_.size() / 16);
  if (!frozen_.empty() && !cells_.find_against(boxes, budget, found)) {
    found.resize(before);
    turns_for_tree_ = turns_after_failure;
    frozen_.insert(frozen_.end(), large_.begin(), large_.end());
    tree_.build(frozen_);
    frozen_.clear();
  }
  boxes_against_tree(tree_, boxes, found);
}

}  // namespace abut::detail
