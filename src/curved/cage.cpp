#include "curved/cage.hpp"

namespace abut::detail {

void Cage::assign(std::span<const Vec3> corners, std::span<const std::uint32_t> twins) {
  corners_.assign(corners.begin(), corners.end());
  twins_.assign(twins.begin(), twins.end());
}

void Cage::assign(const Aabb& box) {
  const auto edge = [](std::uint32_t corner, std::uint32_t axis) {
    return 3 * corner + (std::popcount(corner) % 2 == 0 ? axis : 2 - axis);
  };
  corners_.resize(8);
  twins_.resize(24);
  for (std::uint32_t i = 0; i < 8; ++i) {
    corners_[i] = corner_of(box, i);
    for (std::uint32_t axis = 0; axis < 3; ++axis)
      twins_[edge(i, axis)] = edge(i ^ 1U << axis, axis);
  }
}

bool Cage::clip(Vec3 normal, double level) {
  const std::size_t count = corners_.size();
  heights_.resize(count);
  renumbered_.resize(count);
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    heights_[i] = dot(normal, corners_[i]) - level;
    renumbered_[i] = kept;
    kept += heights_[i] > 0 ? 0 : 1;
  }
  if (kept == 0 || kept == count) return kept != 0;

  const auto is_cut_off = [this](std::uint32_t edge) { return heights_[edge / 3] > 0; };
  const std::size_t room = kept + 3 * std::min<std::size_t>(kept, count - kept);
  next_corners_.resize(room);
  next_twins_.resize(3 * room);
  cut_at_.resize(3 * count + room);
  // First the new corner on each edge that is cut, and then the edge that each new corner is on.
  std::uint32_t* const sources = cut_at_.data() + 3 * count;
  std::uint32_t made = kept;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (heights_[i] > 0) continue;
    next_corners_[renumbered_[i]] = corners_[i];
    for (std::uint32_t k = 0; k < 3; ++k) {
      const std::uint32_t twin = twins_[3 * i + k], end = twin / 3, own = 3 * renumbered_[i] + k;
      if (!is_cut_off(twin)) {
        next_twins_[own] = 3 * renumbered_[end] + twin % 3;
        continue;
      }
      const double share = heights_[i] / (heights_[i] - heights_[end]);
      next_corners_[made] = corners_[i] + (corners_[end] - corners_[i]) * share;
      next_twins_[own] = 3 * made;
      next_twins_[std::size_t{3} * made] = own;
      sources[made] = 3 * i + k;
      cut_at_[3 * i + k] = made++;
    }
  }
  for (std::uint32_t corner = kept; corner < made; ++corner) {
    std::uint32_t edge = twins_[sources[corner]];
    while (is_cut_off(edge)) edge = twins_[edge % 3 == 2 ? edge - 2 : edge + 1];
    next_twins_[3 * corner + 1] = 3 * cut_at_[edge] + 2;
    next_twins_[3 * cut_at_[edge] + 2] = 3 * corner + 1;
  }
  next_corners_.resize(made);
  next_twins_.resize(std::size_t{3} * made);
  corners_.swap(next_corners_);
  twins_.swap(next_twins_);
  return true;
}

}  // namespace abut::detail
