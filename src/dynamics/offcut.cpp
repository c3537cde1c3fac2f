#include "dynamics/offcut.hpp"

namespace abut::detail {

// Corner 2i is on the ring, and 2i + 1 is above it.
void Offcut::sweep(std::span<const Vec3> ring, Vec3 step) {
  const auto count = static_cast<std::uint32_t>(ring.size());
  corners_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t later = 8 * ((i + 1) % count), earlier = 8 * ((i + count - 1) % count);
    corners_.push_back({ring[i], 0, {8 * i + 4, later + 2, earlier + 1}, 0});
    corners_.push_back({ring[i] + step, 0, {8 * i, earlier + 6, later + 5}, 0});
  }
}

void Offcut::fill(const Aabb& box) {
  const auto [lo, hi] = box;
  sweep(std::array{lo, Vec3{hi.x, lo.y, lo.z}, Vec3{hi.x, hi.y, lo.z}, Vec3{lo.x, hi.y, lo.z}},
        {0, 0, hi.z - lo.z});
}

void Offcut::cut(std::span<const Blade> blades) {
  for (const Blade& blade : blades) cut(blade);
}

void Offcut::cut(const Blade& blade) {
  double top = 0;
  for (Corner& corner : corners_) {
    corner.height = dot(blade.normal, corner.at) - blade.level;
    top = std::max(top, corner.height);
  }
  // A plane that is given twice would only add corners.
  if (top <= 8 * roundoff * std::abs(blade.level)) return;

  const auto old_count = static_cast<std::uint32_t>(corners_.size());
  for (std::uint32_t kept = 0; kept < old_count; ++kept) {
    for (std::uint32_t edge = 4 * kept; edge < 4 * kept + 3 && corners_[kept].height <= 0; ++edge) {
      const Corner &from = corners_[kept], &to = corners_[twin(edge) / 4];
      if (to.height <= 0) continue;
      const Vec3 at = from.at + (to.at - from.at) * (from.height / (from.height - to.height));
      twin(edge) = 4 * static_cast<std::uint32_t>(corners_.size());
      corners_.push_back({at, 0, {edge, 0, 0}, 0});
    }
  }
  // What is left of a face runs from one new corner to another, and a new edge closes it.
  for (std::uint32_t start = 4 * old_count; start < 4 * corners_.size(); start += 4) {
    std::uint32_t edge = after(start);
    while (edge < 4 * old_count) edge = after(edge);
    twin(edge) = start + 2;
    twin(start + 2) = edge;
  }
  drop_corners_above();
}

void Offcut::drop_corners_above() {
  for (std::size_t i = corners_.size(); i-- > 0;) {
    if (corners_[i].height <= 0) continue;
    corners_[i] = corners_.back();
    corners_.pop_back();
    if (i == corners_.size()) continue;
    for (auto edge = static_cast<std::uint32_t>(4 * i); edge < 4 * i + 3; ++edge)
      twin(twin(edge)) = edge;
  }
}

void Offcut::add_to(VolumeSum& sum, Vec3 view) {
  if (corners_.empty()) return;
  const Vec3 apex = corners_[0].at;
  double six_volumes = 0, four_shadows = 0;
  Vec3 moment;
  for (Corner& corner : corners_) corner.mark = 0;
  for (std::uint32_t first = 0; first < 4 * corners_.size(); ++first) {
    if (first % 4 == 3 || (corners_[first / 4].mark >> first % 4 & 1) != 0) continue;
    const Vec3 a = corners_[first / 4].at - apex;
    for (std::uint32_t edge = after(first); edge != first; edge = after(edge)) {
      corners_[edge / 4].mark |= 1U << edge % 4;
      const Vec3 b = corners_[edge / 4].at - apex, c = corners_[twin(edge) / 4].at - apex;
      const Vec3 area = cross(b - a, c - a);
      six_volumes += dot(a, area);
      moment = moment + (a + b + c) * dot(a, area);
      four_shadows += std::abs(dot(area, view));
    }
  }
  if (six_volumes == 0) return;
  // The sign is that of the first ring's winding.
  const double volume = std::abs(six_volumes) / 6;
  sum.volume += volume;
  sum.moment = sum.moment + (apex + moment / (4 * six_volumes)) * volume;
  sum.shadow += four_shadows / 4;
}

}  // namespace abut::detail
