#pragma once

#include <vector>

#include "convex/core.hpp"

namespace abut::detail {

/// A list whose room is made beforehand, so that adding to it takes no branch. It is kept between
/// queries, so that they don't allocate.
template <class Item>
class Scratch {
 public:
  void reset(std::size_t room) {
    if (items_.size() < room) items_.resize(2 * room);
    end_ = items_.data();
  }
  void add(const Item& item) { *end_++ = item; }
  void add_if(bool wanted, const Item& item) {
    *end_ = item;
    end_ += wanted ? 1 : 0;
  }

  Item* begin() { return items_.data(); }
  Item* end() { return end_; }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return end_; }
  Item& operator[](std::size_t i) { return items_[i]; }
  const Item& operator[](std::size_t i) const { return items_[i]; }
  std::size_t size() const { return end_ - items_.data(); }

 private:
  std::vector<Item> items_;
  Item* end_ = nullptr;
};

/// A corner of a polygon, named by the two edges that meet there.
struct PatchCorner {
  Vec3 at;
  std::uint32_t edge_in, edge_out;
};

/// The flat part of a core that looks most along some direction: a polygon, a segment or nothing.
struct FacePatch {
  void add(Vec3 point) {
    const auto index = static_cast<std::uint32_t>(corners.size());
    corners.add({point, index, index + 1});
  }

  Scratch<PatchCorner> corners;
  Vec3 normal;
  std::uint32_t id = 0;
  bool is_disc = false;
};

/// In the core's frame. `top` is the piece that reaches furthest along `d`, or no_hint.
void find_patch(const Core& core, Vec3 d, std::uint32_t top, FacePatch& patch);

/// A disc is a polygon inside its circle. This adds a corner beyond each of the given points that
/// lies near the rim, so that the polygon holds it if the circle does.
void widen_disc(FacePatch& disc, const Core& core, const Scratch<PatchCorner>& points,
                Scratch<PatchCorner>& spare);

}  // namespace abut::detail
