#pragma once

#include <map>
#include <memory>
#include <vector>

#include "query/convex_pair.hpp"
#include "shape/geometry.hpp"

namespace abut::detail::arm {

/// `inner` is in the frame of `outer`.
[[gnu::always_inline]] inline Placing chained(const Placing& outer, const Placing& inner) {
  return {outer.rotation * inner.rotation, outer.apply(inner.offset)};
}

inline Placing placing_of(const Pose& pose) { return {rotation_of(pose), pose.xyz()}; }

struct Ball {
  Vec3 centre{};
  double radius = 0;
};

/// A leaf of a shape, inside ever closer convex bounds. All but the core is in its carrier's frame.
struct Chunk {
  const Geometry& geometry() const { return *Access::geometry(shape); }
  bool is_convex() const { return geometry().kind() == Geometry::Kind::convex; }
  Chunk moved(const Placing& placing) const;

  Shape shape;
  Placing pose;
  Ball ball{};                 ///< Its radius is infinite if the leaf has no end.
  std::array<Vec3, 2> ends{};  ///< Of a capsule.
  double girth = 0;            ///< The capsule's radius.
  Shape cover{};               ///< The leaf's hull or box, or the leaf itself if it is convex.
  const Core* core = nullptr;  ///< The cover's, in the leaf's own frame. Null if it has no end.
  std::uint32_t part = 0;      ///< Its place among its hulk's chunks.
  double error = 0;  ///< What an obstacle's own size and place add to the rounding in a gap.
};

/// The chunks that hulks hold for meshes, so that one which is used many times is fitted once.
using Fittings = std::map<const Geometry*, std::weak_ptr<const Chunk>>;

/// What is rigid and has one name: a link, an attached object or an obstacle.
struct Hulk {
  /// The parts are in its frame, which is at `placing` in its carrier's.
  Hulk(std::string own_name, std::span<const Part> parts, const Placing& placing,
       Fittings& fittings);

  std::string name;
  std::vector<Chunk> chunks;
  Ball ball;

 private:
  void add(const Shape& leaf, const Placing& placing, Fittings& fittings);

  std::vector<std::shared_ptr<const Chunk>> fitted_;
};

/// A chunk, and where its carrier is in the world.
struct Posed {
  Placing placing() const { return chained(frame, chunk.pose); }
  Pose pose() const;

  const Chunk& chunk;
  const Placing& frame;
};

// Each of these gives a plane between two chunks, with its normal in the world. The gap allows for
// b's own error but no other, and is minus infinity if nothing is known.

/// By their capsules.
Plane plane_between_rods(const Posed& a, const Posed& b);

/// By a's capsule and b's box, or its plane. b's carrier is the world.
Plane plane_before_obstacle(const Posed& a, const Chunk& b);

/// By their covers, across a given unit vector. A halfspace takes its own instead.
Plane plane_across(const Posed& a, const Posed& b, Vec3 normal);

/// By their covers. It is the best there is, unless that is beyond `enough`. `memory` may be null.
/// Unless `nearest` is, it gets the covers' points, each in its own frame.
Plane plane_between_covers(const Posed& a, const Posed& b, double enough, ConvexMemory* memory,
                           std::array<Vec3, 2>* nearest = nullptr);

/// The triangle of a mesh that a point of its cover is on, to within `error`, or 0 for a convex
/// chunk. Null if there is none, and for other shapes.
std::optional<std::uint32_t> element_at(const Chunk& chunk, Vec3 point, double error);

/// False proves that the covers are further apart than `margin`. Both chunks must have one.
bool covers_within(const Posed& a, const Posed& b, double margin);

}  // namespace abut::detail::arm
