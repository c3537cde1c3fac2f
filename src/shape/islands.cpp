#include "shape/islands.hpp"

#include "shape/shells.hpp"

namespace abut::detail {
namespace {

void arrange(std::span<Islands::Island> run, int axis) {
  if (run.size() < 2) return;
  const std::size_t middle = run.size() / 2;
  std::ranges::nth_element(run, run.begin() + std::ssize(run) / 2, {},
                           [axis](const Islands::Island& island) {
                             return std::pair(component(island.point, axis), island.triangle);
                           });
  arrange(run.first(middle), next(axis));
  arrange(run.subspan(middle + 1), next(axis));
}

}  // namespace

Islands::Islands(std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  const std::vector<std::uint32_t> pieces = find_pieces(vertices, triangles);
  for (std::uint32_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i] == islands_.size()) islands_.push_back({vertices[triangles[i][0]], i});
  }
  islands_.shrink_to_fit();
  arrange(islands_, 0);
}

}  // namespace abut::detail
