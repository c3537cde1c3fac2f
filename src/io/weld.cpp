#include "io/weld.hpp"

#include <array>
#include <bit>
#include <utility>

#include "math/point_hash.hpp"

namespace abut::detail {

void Welder::reserve(std::size_t triangles) {
  // A closed surface has about half as many vertices as triangles, and an open one a few more.
  const std::size_t vertices = triangles / 2 + triangles / 32;
  mesh_.triangles.reserve(triangles);
  mesh_.vertices.reserve(vertices);
  make_room(vertices);
}

void Welder::make_room(std::size_t vertices) {
  // At most half full, so that probes are short.
  if (slots_.size() >= 2 * vertices) return;
  std::vector<Slot> larger(std::bit_ceil(2 * vertices));
  const std::size_t mask = larger.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.vertex == vacant) continue;
    std::size_t at = slot.hash & mask;
    while (larger[at].vertex != vacant) at = (at + 1) & mask;
    larger[at] = slot;
  }
  slots_ = std::move(larger);
}

std::uint32_t Welder::index_of(Vec3 point, std::uint32_t hash) {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    Slot& slot = slots_[at];
    if (slot.vertex == vacant) {
      slot = {hash, static_cast<std::uint32_t>(mesh_.vertices.size())};
      mesh_.vertices.push_back(point);
      return slot.vertex;
    }
    if (slot.hash == hash && mesh_.vertices[slot.vertex] == point) return slot.vertex;
  }
}

void Welder::flush() {
  make_room(mesh_.vertices.size() + 3 * waiting_.size());
  std::array<std::array<std::uint32_t, 3>, batch> hashes{};
  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    for (int k = 0; k < 3; ++k) {
      // Adding zero turns -0 into 0.
      waiting_[i][k] = waiting_[i][k] + Vec3{};
      hashes[i][k] = hash_of(waiting_[i][k]);
      __builtin_prefetch(&slots_[hashes[i][k] & (slots_.size() - 1)]);
    }
  }
  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    Triangle& triangle = mesh_.triangles.emplace_back();
    for (int k = 0; k < 3; ++k) triangle[k] = index_of(waiting_[i][k], hashes[i][k]);
  }
  waiting_.clear();
}

MeshData Welder::finish() {
  flush();
  // The table goes first, to make room for the copies that shrinking takes.
  slots_ = std::vector<Slot>();
  mesh_.triangles.shrink_to_fit();
  mesh_.vertices.shrink_to_fit();
  return std::exchange(mesh_, {});
}

}  // namespace abut::detail
