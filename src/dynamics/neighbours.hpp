#pragma once

#include "dynamics/touch.hpp"
#include "world/bodies.hpp"
#include "world/broad_phase.hpp"

namespace abut::detail::rigid {

/// How far a body's origin goes, and how much further its turning takes any of its points.
struct Leash {
  bool holds(const Leash& used) const { return used.travel <= travel && used.swing <= swing; }

  double travel = 0, swing = 0;
};

/// The pairs of bodies that may meet within a step, each with its Touch.
///
/// The broad phase has boxes with room for several steps, so on most steps it does nothing.
class Neighbours {
 public:
  struct Pair {
    std::uint64_t slots;  ///< The lower one is in the high half.
    std::uint32_t touch;
    bool fresh;  ///< Whether the last search added it.
  };

  explicit Neighbours(Broadphase method) : broad_(method) {}

  void add(std::uint32_t slot);
  void remove(std::uint32_t slot);

  /// Says where a body starts, and how far it may go before the next call for it. Bodies count as
  /// near from the sum of their skins.
  void place(std::uint32_t slot, const Solid& solid, const Frame& frame, Leash leash, double skin) {
    Region& region = regions_[slot];
    region.leash = leash;
    if (!solid.can_touch()) return;
    const double radius = solid.reach + leash.travel + skin;
    const Aabb box = solid.is_stout ? widened({frame.at, frame.at}, radius)
                                    : snug_box(solid, frame, leash, skin);
    // A slow body may be struck at any time, and a fast one must not claim the whole scene.
    const double size = solid.reach < infinity && solid.kind != Solid::Kind::fixed ? solid.size : 0;
    region.room = std::min(size / 4 + 6 * leash.travel, size + leash.travel);
    cramped_ = cramped_ || !holds(region.roomy, box);
    region.box = box;
    balls_[slot] = {frame.at, radius};
  }

  /// Brings `pairs` up to date. Those that end while they touch are added to `parted`.
  void search(std::span<const Solid> solids, std::span<const Motion> motions, const World& world,
              std::vector<BodyPair>& parted);

  /// The same, if only the leashes of the `grown` bodies have changed. Returns whether it added
  /// any.
  bool search_more(std::span<const Solid> solids, std::span<const Motion> motions,
                   const World& world, const ChangeList& grown);

  /// Sorted.
  std::span<const Pair> pairs() const { return pairs_; }
  Touch& touch(const Pair& pair) { return touches_[pair.touch]; }
  const Touch& touch(const Pair& pair) const { return touches_[pair.touch]; }
  const Leash& leash(std::uint32_t slot) const { return regions_[slot].leash; }

 private:
  struct Ball {
    Vec3 centre;
    double radius = -infinity;
  };

  struct Region {
    Aabb box = empty_box, roomy = empty_box;
    Leash leash;
    double room = 0;
  };

  static Aabb snug_box(const Solid& solid, const Frame& frame, Leash leash, double skin);
  void update_broad_phase();
  template <class Wanted>
  void find(std::span<const Solid> solids, std::span<const Motion> motions, const World& world,
            Wanted wanted);
  bool clears_floor(std::uint32_t floor, const Solid& solid, const Frame& frame,
                    std::uint32_t other) const;
  std::uint32_t start_touch(std::uint64_t slots, std::span<const Solid> solids);

  BroadPhase broad_;
  std::vector<Ball> balls_;  // By slot, like regions_.
  std::vector<Region> regions_;
  bool cramped_ = false;  // Some box has left its roomy one.
  std::vector<std::uint64_t> found_;
  std::vector<Pair> pairs_, merged_;
  std::vector<Touch> touches_;
  std::vector<std::uint32_t> spare_;
};

inline BodyPair ordered(BodyId a, BodyId b) { return {std::min(a, b), std::max(a, b)}; }

}  // namespace abut::detail::rigid
