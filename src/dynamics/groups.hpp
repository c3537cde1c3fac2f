#pragma once

#include "dynamics/island.hpp"

namespace abut::detail::rigid {

/// The islands into which touches and hinges divide the bodies that move by dynamics.
class Groups {
 public:
  struct Group {
    std::uint32_t touches_end = 0, hinges_end = 0;
    bool is_awake =
        false;  ///< It has a body that is awake, or is near one that moves or was moved.
    bool is_fresh = false;  ///< It has a pair that the last search added.
    bool has_run = false;
    std::optional<Divergence> failure{};
  };

  void form(std::span<const Solid> solids, std::span<const Motion> motions,
            std::span<const Hinge> hinges, Neighbours& neighbours, const ChangeList& disturbed);

  std::size_t size() const { return groups_.size(); }
  std::size_t tie_count() const { return touches_.size() + hinges_.size(); }
  Group& operator[](std::size_t group) { return groups_[group]; }

  /// None for a body that touches nothing and has no joint.
  std::optional<std::uint32_t> of_body(std::uint32_t slot) const {
    return of_body_[slot] != none ? std::optional(of_body_[slot]) : std::nullopt;
  }

  Ties ties(std::size_t group) const {
    const Group before = group > 0 ? groups_[group - 1] : Group{};
    return {std::span(touches_).first(groups_[group].touches_end).subspan(before.touches_end),
            std::span(hinges_).first(groups_[group].hinges_end).subspan(before.hinges_end)};
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  std::vector<Group> groups_;
  std::vector<std::uint32_t> of_body_, hinges_;
  std::vector<Touch*> touches_;
};

}  // namespace abut::detail::rigid
