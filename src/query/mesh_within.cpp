#include "query/mesh_queries.hpp"
#include "query/warm_start.hpp"

namespace abut::detail {
namespace {

// Proving a wider gap costs about two plain queries, and settles the next several for nothing.
// Where the gap is too narrow for that, the attempts are spaced out ever further.
bool prove_room_to_move(MeshPair& pair, double margin, double step, WarmStart& warm) {
  constexpr double steps_ahead = 8;
  constexpr int longest_rest = 32;
  if (warm.rest > 0) {
    --warm.rest;
    return false;
  }
  const double room = margin + steps_ahead * step;
  if (room > pair.relation().span) return false;
  Visiting any_doubt([](std::uint32_t, std::uint32_t, bool) { return true; });
  if (visit_near(pair.trees_for_distance(room), room, any_doubt, pair.counters())) {
    warm.rest = warm.next_rest;
    warm.next_rest = std::min(2 * warm.next_rest, longest_rest);
    return false;
  }
  warm.prove_clearance(pair, room);
  warm.next_rest = 1;
  return true;
}

bool surfaces_within(MeshPair& pair, double margin, WarmStart& warm) {
  const double step = warm.take_step(pair);
  if (warm.clearance_at(pair) > margin) return false;
  if (warm.witness) {
    if (pair.within(*warm.witness, margin)) return true;
  } else if (prove_room_to_move(pair, margin, step, warm)) {
    return false;
  }
  warm.witness = pair.first_within(margin);
  return warm.witness.has_value();
}

}  // namespace

bool meshes_within(MeshPair& pair, double margin, WarmStart* warm) {
  if (pair.out_of_reach(margin)) return false;
  if (pair.buried_point()) return true;
  return warm != nullptr ? surfaces_within(pair, margin, *warm)
                         : pair.first_within(margin).has_value();
}

}  // namespace abut::detail
