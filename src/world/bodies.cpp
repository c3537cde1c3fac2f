#include "world/bodies.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "shape/convex.hpp"

namespace abut::detail {

std::uint32_t Bodies::add(Shape shape, const Pose& pose, const BodyOptions& options) {
  if (free_.empty()) {
    constexpr std::size_t most_bodies = std::size_t{1} << 28;
    if (slots_.size() == most_bodies)
      throw Error(fmt::format("a world holds at most {} bodies", most_bodies));
    notes_.resize(slots_.size() + 1);
    slots_.emplace_back();
    free_.push_back(slot_count() - 1);
  }
  const std::uint32_t slot = free_.back();
  set_options(slot, options);
  free_.pop_back();
  Body& body = slots_[slot];
  body.pose = pose;
  body.shape = std::move(shape);
  body.alive = true;
  ++body.generation;
  ++size_;
  return slot;
}

void Bodies::remove(std::uint32_t slot) {
  while (!notes_[slot].ignored.empty()) set_ignored(slot, notes_[slot].ignored.back(), false);
  // A slot whose generations have run out is not used again.
  if (slots_[slot].generation != ~std::uint32_t{0}) free_.push_back(slot);
  slots_[slot] = {.pose = {}, .shape = {}, .generation = slots_[slot].generation};
  notes_[slot] = {};
  --size_;
}

void Bodies::set_options(std::uint32_t slot, const BodyOptions& options) {
  notes_[slot].name = options.name;
  slots_[slot].group = options.group;
  slots_[slot].mask = options.mask;
  slots_[slot].fixed = options.fixed;
}

void Bodies::set_ignored(std::uint32_t a, std::uint32_t b, bool ignored) {
  if (is_ignored(a, b) == ignored) return;
  for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
    std::vector<std::uint32_t>& list = notes_[own].ignored;
    const auto place = std::ranges::lower_bound(list, other);
    ignored ? list.insert(place, other) : list.erase(place);
    slots_[own].ignores = !list.empty();
  }
}

void Bodies::reject(BodyId given) const {
  const auto number = static_cast<std::uint64_t>(given);
  const auto generation = static_cast<std::uint32_t>(number);
  const std::uint32_t slot = slot_in(given);
  const bool was_here =
      slot < slots_.size() && generation > 0 && generation <= slots_[slot].generation;
  throw Error(fmt::format("body {} {}", number, was_here ? "was removed" : "is not in this world"));
}

Vec3 Bodies::anchor(Vec3 current) const {
  constexpr std::size_t most = 9, stride = 2'654'435'761;  // A prime, against regular orders.
  std::array<std::array<double, most>, 4> sample;          // The middles, and the widths.
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(slots_.size(), 8 * most) && count < most; ++i) {
    const Body& body = slots_[i * stride % slots_.size()];
    const std::optional<Aabb> box = loose_bounds(body.shape, body.pose, 0);
    if (!box || !is_bounded(*box)) continue;
    for (int axis = 0; axis < 3; ++axis)
      sample[axis][count] = component(box->lo + box->hi, axis) / 2;
    sample[3][count++] = max_norm(box->hi - box->lo);
  }
  if (count == 0) return current;
  for (auto& row : sample) std::ranges::sort(std::span(row).first(count));
  const auto at = [&](std::size_t i) { return Vec3{sample[0][i], sample[1][i], sample[2][i]}; };
  const double spread = max_norm(at(count * 3 / 4) - at(count / 4)), width = sample[3][count / 2];
  const Vec3 middle = at(count / 2);
  return max_norm(middle - current) > std::max(4096 * width, 16 * spread) ? middle : current;
}

std::optional<Aabb> loose_bounds(const Shape& shape, const Pose& pose, double margin) {
  const Geometry* const geometry = Access::geometry(shape).get();
  if (geometry == nullptr) return std::nullopt;
  // Well above the rounding here, and the gaps that a query may take for touching.
  constexpr double padding = 0x1p-34;
  const Aabb& own = geometry->own_bounds();
  const double size = sum_norm(pose.xyz()) + margin + least_size;
  Aabb turned;
  if (geometry->kind() == Convex::own_kind) {
    const Core& core = geometry->as<Convex>().core();
    const Aabb box =
        moved_box({core.centre - core.half, core.centre + core.half}, rotation_of(pose), {});
    const Vec3 reach{core.reach, core.reach, core.reach};
    turned = widened({highest(box.lo, -reach), lowest(box.hi, reach)}, core.radius);
  } else if (is_bounded(own)) {
    turned = moved_box(own, rotation_of(pose), {});
  } else {
    // A halfspace has an end on one side at most, and the rest stay infinite.
    const Aabb box = geometry->bounds(pose);
    const auto pad = [&](Vec3 end) {
      return absolute(end) * padding + Vec3{1, 1, 1} * (margin + padding * size);
    };
    return Aabb{box.lo - pad(box.lo), box.hi + pad(box.hi)};
  }
  return widened({turned.lo + pose.xyz(), turned.hi + pose.xyz()},
                 margin + padding * (size + sum_norm(own.lo) + sum_norm(own.hi)));
}

}  // namespace abut::detail
