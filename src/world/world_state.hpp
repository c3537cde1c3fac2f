#pragma once

#include "world/locator.hpp"
#include "world/pair_table.hpp"

namespace abut::detail {

struct WorldState {
  explicit WorldState(const WorldOptions& options) : table(options) {}

  void note_change(std::uint32_t slot) {
    table.note_change(slot);
    locator.note_change(slot);
  }

  Bodies bodies;
  PairTable table;
  Locator locator;
  std::vector<BodyPair> reported;  ///< By the last call of World::changes.
};

}  // namespace abut::detail
