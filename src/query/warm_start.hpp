#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "convex/feature_graph.hpp"
#include "query/convex_pair.hpp"
#include "query/mesh_pair.hpp"

namespace abut::detail {

/// What a Cache holds for one ordered pair of shapes.
struct WarmStart {
  /// The cache's state for these shapes, emptied first if it was for others. Null if there is no
  /// cache, or if either shape is a compound.
  static WarmStart* of(Cache* cache, const Shape& a, const Shape& b);

  /// The same for any two shapes that are not empty.
  static WarmStart& claim(Cache& cache, const Shape& a, const Shape& b);

  /// The part of it for two convex shapes.
  static ConvexMemory* of_convex(Cache* cache, const Shape& a, const Shape& b) {
    if (cache == nullptr) return nullptr;
    WarmStart* const state = Access::state(*cache).get();
    const bool fits = state != nullptr && state->shapes[0] == Access::geometry(a).get() &&
                      state->shapes[1] == Access::geometry(b).get();
    return &(fits ? state : of(cache, a, b))->convex;
  }

  /// A lower bound on the distance between the surfaces at `now`. It may be negative.
  double clearance_at(const MeshPair& now) const;

  /// Records that the surfaces are at least `distance` apart at `now`.
  void prove_clearance(const MeshPair& now, double distance);

  /// The furthest that a point of b has moved, as seen from a, since the last call. Infinite on
  /// the first.
  double take_step(const MeshPair& now);

  /// These keep the shapes' addresses from being reused, but not their data from being freed.
  std::array<std::weak_ptr<const Geometry>, 2> held;
  std::array<const Geometry*, 2> shapes{};

  /// Where the walk on one pair of leaves ended.
  struct Track {
    std::uint64_t key = 0;
    FeaturePair features{};
  };
  std::vector<Track> tracks;  ///< For `closest_features`.

  ConvexMemory convex;  ///< For two convex shapes. The rest is for two meshes.

  std::optional<TrianglePair> witness;  ///< The pair that met, was in range or was nearest.
  std::optional<Relation> proved_at, last_seen;
  double clearance = 0;
  int rest = 0, next_rest = 1;  ///< Queries to let pass before looking ahead again.
};

}  // namespace abut::detail
