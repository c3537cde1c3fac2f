#include "soup/referee.hpp"

#include <algorithm>
#include <iterator>

#include "support/oracle.hpp"

namespace abut::bench {
namespace {

double allowed_error(const Match& match) {
  const Vec3 corner = match.a.vertices[0];
  return 1e-9 * std::sqrt(dot(corner, corner));
}

mpq_class squared_gap(const Match& match, const Trial& trial, std::array<std::uint32_t, 2> pair) {
  const auto hull = [](const MeshData& data, std::uint32_t index, const Pose& pose) {
    const auto [a, b, c] = data.triangles.at(index);
    return oracle::exact(std::array{data.vertices[a], data.vertices[b], data.vertices[c]}, pose);
  };
  return oracle::squared_distance(hull(match.a, pair[0], {}), hull(match.b, pair[1], trial.pose));
}

}  // namespace

bool values_agree(const Match& match, Query query, const Answer& ours, const Answer& theirs) {
  return std::abs(ours.value - theirs.value) <=
         (query == Query::distance ? allowed_error(match) : 0);
}

Ruling rule(const Match& match, Query query, const Trial& trial, const Answer& ours,
            Answer theirs) {
  if (query == Query::pairs) {
    std::ranges::sort(theirs.witnesses);
    TrianglePairs disputed;
    std::ranges::set_symmetric_difference(ours.witnesses, theirs.witnesses,
                                          std::back_inserter(disputed));
    for (const auto pair : disputed) {
      const bool listed = std::ranges::binary_search(ours.witnesses, pair);
      if (listed != (squared_gap(match, trial, pair) == 0)) return Ruling::abut_wrong;
    }
    return disputed.empty() ? Ruling::agree : Ruling::peer_wrong;
  }
  if (values_agree(match, query, ours, theirs)) return Ruling::agree;

  // Our answer stands if it is true of the nearer of the two pairs.
  mpq_class least = squared_gap(match, trial, ours.witnesses.at(0));
  for (const auto pair : theirs.witnesses) least = std::min(least, squared_gap(match, trial, pair));
  const bool in_range = least <= oracle::square(query == Query::within ? trial.margin : 0);
  const Answer truth{query == Query::distance ? oracle::root(least) : (in_range ? 1 : 0), {}};
  return values_agree(match, query, ours, truth) ? Ruling::peer_wrong : Ruling::abut_wrong;
}

}  // namespace abut::bench
