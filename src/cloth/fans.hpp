#pragma once

#include "shape/weld.hpp"
#include "tree/quad.hpp"

// The triangles round a vertex are its fan. If all of a closed fan faces one way throughout a move,
// it goes steadily round that direction. It goes round once, or it would have crossed itself at the
// start. So no two of its triangles can meet, and they need no test.

namespace abut::detail::drape {

/// A point at the two ends of a move, in floats and below 1.
using Track = std::array<Quad<float>, 2>;

/// For each vertex, whether its triangles close round it in one ring and are all wound alike.
std::vector<std::uint8_t> find_closed_fans(std::size_t vertex_count,
                                           std::span<const Triangle> triangles);

class FanTest {
 public:
  /// Clears `calm` for each vertex whose fan is not proved to face one way, with room to spare.
  void run(std::span<const Track> tracks, std::span<const Triangle> triangles,
           std::span<std::uint8_t> calm);

 private:
  // A triangle's area, as a vector, is a quadratic in time. The lanes are its Bernstein
  // coefficients.
  struct Facing {
    Quad<float> x, y, z, least;
  };

  std::vector<Facing> facings_;
  std::vector<Quad<float>> ways_;
};

}  // namespace abut::detail::drape
