#include "abut/query.hpp"
#include "convex/triangle_meeting.hpp"
#include "math/require.hpp"
#include "query/mesh_pair.hpp"
#include "query/pair_sort.hpp"

namespace abut {
namespace {

using detail::MeshPair;
using detail::TrianglePair;

Intersection report(MeshPair& pair, std::vector<TrianglePair> found, bool with_segments) {
  detail::sort_pairs(found);
  Intersection result{std::move(found)};
  if (!with_segments) return result;
  result.segments.reserve(result.triangle_pairs.size());
  for (const auto [a, b] : result.triangle_pairs) {
    result.segments.push_back(
        shared_segment(pair.frame(), pair.a().corners(a), pair.b().corners(b)));
  }
  return result;
}

// One allocation serves most queries.
void add(std::vector<TrianglePair>& found, TrianglePair pair) {
  constexpr std::size_t first_capacity = 128;
  if (found.empty()) found.reserve(first_capacity);
  found.push_back(pair);
}

}  // namespace

Intersection intersection(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                          const IntersectionOptions& options) {
  detail::require_length(options.tolerance, "tolerance");
  const detail::Mesh *mesh_a = detail::mesh_of(a), *mesh_b = detail::mesh_of(b);
  if (mesh_a == nullptr || mesh_b == nullptr) return {};
  MeshPair pair(*mesh_a, pose_a, *mesh_b, pose_b, options.counters);
  if (pair.out_of_reach(0)) return {};
  std::vector<TrianglePair> found;
  detail::Visiting collect([&](std::uint32_t i, std::uint32_t j, bool proved) {
    if (proved || pair.meet({i, j})) add(found, {i, j});
    return false;
  });
  visit_overlaps(pair.trees_for_contact(), collect, pair.counters());
  return report(pair, std::move(found), options.segments);
}

Intersection self_intersection(const Shape& shape, const Pose& pose,
                               const IntersectionOptions& options) {
  detail::require_length(options.tolerance, "tolerance");
  const detail::Mesh* soup = detail::mesh_of(shape);
  if (soup == nullptr) return {};
  MeshPair pair(*soup, pose, *soup, pose, options.counters);
  std::vector<TrianglePair> found;
  // A proof is of an edge through the inside of a face, which is more than neighbours may share.
  detail::Visiting collect([&](std::uint32_t i, std::uint32_t j, bool proved) {
    pair.counters().exact_tests += proved ? 0 : 1;
    if (proved || triangles_overstep(pair.frame(), soup->corners(i), soup->corners(j))) {
      add(found, {std::min(i, j), std::max(i, j)});
    }
    return false;
  });
  visit_self_overlaps(soup->tree_against_itself(), collect, pair.counters());
  return report(pair, std::move(found), options.segments);
}

}  // namespace abut
