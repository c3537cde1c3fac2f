#pragma once

#include "cloth/guard.hpp"
#include "math/disjoint_sets.hpp"

namespace abut::detail::drape {

/// Groups of particles, and of solids with mass, that keep their places among themselves through a
/// stride. Each call makes a group larger or stiller, so the calls come to an end.
class Zones {
 public:
  Zones(const Fabric& fabric, const Outset& outset, double seconds, std::span<Vec3> places,
        std::span<Solid> solids);

  /// Puts the two sides of each hit in one zone, and moves the zones.
  std::optional<Failure> absorb(std::span<const SelfHit> self_hits,
                                std::span<const SolidHit> solid_hits);

 private:
  struct Zone {
    bool formed = false;
    bool held = false;  // By a pin, or a solid that is still.
    bool stopped = false;
    Index leader = no_index;  // A moving solid that cloth cannot move. It carries the zone.
    double mass = 0;
    Vec3 moment{};  // Mass times travel, as it was before there were zones.
  };

  bool join(Index first, Index second);
  bool attach(Index particle, Index solid);
  void move_members();

  const Fabric& fabric_;
  const Outset& outset_;
  double seconds_;
  std::span<Vec3> places_;
  std::span<Solid> solids_;
  DisjointSets sets_;  // The particles, and then the solids.
  std::vector<Zone> zones_;
};

}  // namespace abut::detail::drape
