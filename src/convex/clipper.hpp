#pragma once

#include "convex/patch.hpp"

namespace abut::detail {

/// Sutherland and Hodgman's method. A segment stays a segment.
class Clipper {
 public:
  /// A corner that is up to `slack` outside is kept as it is. One that is up to `snap` outside is
  /// slid in along an edge and keeps its name, so that names don't flicker where outlines agree.
  Clipper(Scratch<PatchCorner>& corners, Scratch<PatchCorner>& spare, double slack, double snap)
      : corners_(&corners), spare_(&spare), slack_(slack), snap_(snap) {}

  const Scratch<PatchCorner>& corners() const { return *corners_; }

  /// Keeps what lies over the reference along `n`: between a segment's ends, or inside a polygon.
  void keep_over(const Scratch<PatchCorner>& reference, Vec3 n) {
    constexpr std::uint32_t reference_edge = 1U << 31;
    const std::size_t count = reference.size();
    const auto edge_at = [&](std::size_t i) {
      return reference[i + 1 == count ? 0 : i + 1].at - reference[i].at;
    };
    double area = 0, longest_square = 0;
    for (std::size_t i = 0; i < count; ++i) {
      area += dot(cross(reference[i].at - reference[0].at, edge_at(i)), n);
      longest_square = std::max(longest_square, dot(edge_at(i), edge_at(i)));
    }
    const Vec3 up = n * std::copysign(1.0, area);
    for (std::uint32_t i = 0; count > 2 && i < count; ++i)
      keep_behind(reference[i].at, cross(edge_at(i), up), reference_edge | i);
    if (std::abs(area) > longest_square / 16) return;
    // These are a segment's ends. They also stop the slack from drawing out a sliver's tips.
    std::size_t longest = 0;
    while (longest + 1 < count && dot(edge_at(longest), edge_at(longest)) < longest_square)
      ++longest;
    const Vec3 edge = edge_at(longest), flat = edge - n * dot(n, edge);
    const Vec3 along = count == 2 || flat == Vec3{} ? edge : flat;
    const auto [first, last] = std::ranges::minmax(
        reference, {}, [along](const PatchCorner& c) { return dot(along, c.at); });
    keep_behind(first.at, -along, ~0U);
    keep_behind(last.at, along, ~1U);
  }

 private:
  void slide_in(Vec3 origin, Vec3 outward, double slack, double snap) {
    Scratch<PatchCorner>& corners = *corners_;
    const std::size_t count = corners.size();
    const auto height_of = [&](Vec3 point) { return dot(outward, point - origin); };
    for (std::size_t i = 0; i < count; ++i) {
      Vec3& corner = corners[i].at;
      const double height = height_of(corner);
      const Vec3 before = corners[(i + count - 1) % count].at, after = corners[(i + 1) % count].at;
      const Vec3 inner = height_of(before) < height_of(after) ? before : after;
      if (height > slack && height <= snap && height_of(inner) < -8 * snap)
        corner = corner + (inner - corner) * (height / (height - height_of(inner)));
    }
  }

  // `outward` may have any length.
  void keep_behind(Vec3 origin, Vec3 outward, std::uint32_t edge) {
    const Scratch<PatchCorner>& corners = *corners_;
    const std::size_t count = corners.size();
    if (count == 0) return;
    const double slack = slack_ * max_norm(outward), snap = snap_ * max_norm(outward);
    bool any_out = false, any_near = false;
    for (const PatchCorner& corner : corners) {
      const double height = dot(outward, corner.at - origin);
      any_out |= height > slack;
      any_near |= (height > slack) & (height <= snap);
    }
    if (!any_out) return;
    if (any_near) slide_in(origin, outward, slack, snap);
    spare_->reset(2 * count + 1);
    double start = dot(outward, corners[0].at - origin);
    for (std::size_t i = 0; i < count; ++i) {
      const PatchCorner &from = corners[i], &to = corners[i + 1 == count ? 0 : i + 1];
      const double end = dot(outward, to.at - origin);
      const bool starts_in = start <= slack, crosses = starts_in != (end <= slack);
      spare_->add_if(starts_in, from);
      // Without a crossing the share may be NaN, and the point is not kept.
      const double share = std::min(std::max(start / (start - end), 0.0), 1.0);
      const std::uint32_t swap = (edge ^ from.edge_out) & -static_cast<std::uint32_t>(starts_in);
      spare_->add_if(crosses & (count != 2 || i == 0),
                     {from.at + (to.at - from.at) * share, edge ^ swap, from.edge_out ^ swap});
      start = end;
    }
    std::swap(corners_, spare_);
  }

  Scratch<PatchCorner>*corners_, *spare_;
  double slack_, snap_;
};

}  // namespace abut::detail
