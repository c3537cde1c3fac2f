#include "io/face_list.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/limits.hpp"
#include "io/polygon.hpp"

namespace abut::detail {

void FaceList::add(std::span<const std::uint32_t> corners, const Place& place) {
  if (corners.size() < 3) {
    place.fail(fmt::format("a face needs at least 3 corners, but has {}", corners.size()));
  }
  require_at_most(corners.size(), max_face_corners, "corners in a face", place);
  require_at_most(triangles_.size() + corners.size() - 2, max_triangles, "triangles", place);
  if (corners.size() > 3) {
    polygons_.push_back({static_cast<std::uint32_t>(triangles_.size()),
                         static_cast<std::uint32_t>(corners.size() - 2), place.number});
    place_ = place;
  }
  for (std::size_t i = 2; i < corners.size(); ++i) {
    triangles_.push_back({corners[0], corners[i - 1], corners[i]});
  }
}

MeshData FaceList::finish(std::vector<Vec3> vertices, Warnings& warnings) && {
  std::vector<std::uint32_t> corners;
  for (const Polygon& polygon : polygons_) {
    const std::span fan(&triangles_[polygon.first_triangle], polygon.triangle_count);
    corners = {fan[0][0], fan[0][1]};
    for (const Triangle& triangle : fan) corners.push_back(triangle[2]);
    place_.number = polygon.place_number;
    const Outline outline = triangulate(vertices, corners, fan);
    if (outline == Outline::crossed) {
      place_.fail("the outline of a face crosses itself, so it has no definite inside");
    } else if (outline == Outline::too_hard) {
      place_.fail(fmt::format("a face of {} corners is too tangled to split", corners.size()));
    } else if (outline == Outline::warped) {
      warnings.add(place_, "a face is so twisted that its surface between the edges is a guess");
    }
  }
  polygons_ = std::vector<Polygon>();
  vertices.shrink_to_fit();
  triangles_.shrink_to_fit();
  return {std::move(vertices), std::move(triangles_)};
}

std::uint32_t checked_index(std::int64_t index, std::uint64_t vertex_count, const Place& place) {
  if (index < 0 || static_cast<std::uint64_t>(index) >= vertex_count) {
    place.fail(fmt::format("vertex index {} is out of range: there are {} vertices, counted from 0",
                           index, vertex_count));
  }
  return static_cast<std::uint32_t>(index);
}

void require_at_most(std::uint64_t count, std::uint64_t limit, std::string_view things,
                     const Place& place) {
  if (count > limit)
    place.fail(fmt::format("{} {} are over the limit of {}", count, things, limit));
}

}  // namespace abut::detail
