#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "abut/io.hpp"
#include "math/vector.hpp"

namespace abut::detail {

/// Builds a mesh from triangles given by position. Corners at exactly the same place become one
/// vertex, with -0 taken as 0, and vertices are numbered in order of first use.
class Welder {
 public:
  /// Makes room for a surface of this many triangles.
  void reserve(std::size_t triangles);

  /// The corners must be finite.
  void add(const Corners& corners) {
    waiting_.push_back(corners);
    if (waiting_.size() == batch) flush();
  }

  /// The mesh so far, with no spare capacity. The welder starts afresh.
  MeshData finish();

 private:
  // A large table misses the cache on every new corner. A batch lets those misses overlap.
  static constexpr std::size_t batch = 32;
  static constexpr std::uint32_t vacant = ~0U;

  // With the hash at hand, neither probing past a slot nor growing the table reads a vertex.
  struct Slot {
    std::uint32_t hash = 0, vertex = vacant;
  };

  void flush();
  void make_room(std::size_t vertices);
  std::uint32_t index_of(Vec3 point, std::uint32_t hash);

  MeshData mesh_;
  std::vector<Slot> slots_;
  std::vector<Corners> waiting_;
};

}  // namespace abut::detail
