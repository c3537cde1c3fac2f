#include "cloth/fans.hpp"

#include "shape/vertex_lists.hpp"

namespace abut::detail::drape {
namespace {

Quad<float> cross_lanes(Quad<float> a, Quad<float> b) {
  const auto turned = [](Quad<float> v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); };
  return turned(a * turned(b) - turned(a) * b);
}

float sum_of_three(Quad<float> v) { return v[0] + v[1] + v[2]; }

}  // namespace

std::vector<std::uint8_t> find_closed_fans(std::size_t vertex_count,
                                           std::span<const Triangle> triangles) {
  using Side = std::array<Index, 2>;
  Lists<Side> rims(vertex_count, [&](auto add) {
    for (const Triangle& t : triangles) {
      for (int k = 0; k < 3; ++k) add(t[k], Side{t[next(k)], t[previous(k)]});
    }
  });
  std::vector<std::uint8_t> closed(vertex_count);
  for (Index vertex = 0; vertex < vertex_count; ++vertex) {
    const auto rim = rims.of(vertex);
    auto side = rim.begin();
    for (std::size_t taken = 1; side != rim.end() && taken <= rim.size(); ++taken) {
      side = std::ranges::find(rim, (*side)[1], [](const Side& each) { return each[0]; });
      if (side != rim.begin()) continue;
      closed[vertex] = taken == rim.size() ? 1 : 0;
      break;
    }
  }
  return closed;
}

void FanTest::run(std::span<const Track> tracks, std::span<const Triangle> triangles,
                  std::span<std::uint8_t> calm) {
  facings_.resize(triangles.size());
  ways_.assign(tracks.size(), Quad<float>{});
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const auto [i, j, k] = triangles[t];
    const Quad<float> u0 = tracks[j][0] - tracks[i][0], v0 = tracks[k][0] - tracks[i][0];
    const Quad<float> u1 = tracks[j][1] - tracks[i][1], v1 = tracks[k][1] - tracks[i][1];
    const Quad<float> first = cross_lanes(u0, v0), last = cross_lanes(u1, v1);
    const Quad<float> middle = (cross_lanes(u0, v1) + cross_lanes(u1, v0)) * 0.5F;
    // A triangle that is steep or thin may be near its neighbours, and then wants their touches.
    // Rounding the corners moves an area by under 2^-21 of the sum of the sides, which is under
    // 2^-5 of the sum of their squares plus 2^-37.
    constexpr float room = 0.04F;
    const float least = room * sum_of_three(u0 * u0 + v0 * v0 + u1 * u1 + v1 * v1) + 0x1p-32F;
    const auto lanes = [&](int axis) {
      return Quad<float>{first[axis], middle[axis], last[axis], last[axis]};
    };
    facings_[t] = {lanes(0), lanes(1), lanes(2), splat(least)};
    for (const Index corner : triangles[t]) ways_[corner] += middle;
  }
  for (Quad<float>& way : ways_) way *= 1 / std::sqrt(sum_of_three(way * way) + 0x1p-100F);
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const auto& [x, y, z, least] = facings_[t];
    for (const Index corner : triangles[t]) {
      const Quad<float> way = ways_[corner];
      const auto away = std::bit_cast<std::array<std::uint64_t, 2>>(
          x * way[0] + y * way[1] + z * way[2] <= least);
      if ((away[0] | away[1]) != 0) calm[corner] = 0;
    }
  }
}

}  // namespace abut::detail::drape
