// The answer is fixed by at most three fences. Each round takes in the one that is most
// overstepped, which must then be among them, and tries every choice of the others. The move only
// grows.

#include "curved/least_move.hpp"

namespace abut::detail {
namespace {

struct Footing {
  std::array<const Fence*, 3> fences{};
  int count = 0;
  Vec3 move{};
};

double overstep(const Fence& fence, Vec3 move) {
  return dot(fence.normal, move) - fence.level - 0x1p-46 * sum_norm(move);
}

// Finds the shortest vector that lies on all its fences. False if they are parallel.
bool stand(Footing& footing) {
  std::array<Vec3, 3> axes;
  for (int i = 0; i < footing.count; ++i) {
    const Fence& fence = *footing.fences[i];
    Vec3 fresh = fence.normal;
    for (int j = 0; j < 2 * i; ++j) fresh = fresh - axes[j % i] * dot(axes[j % i], fresh);
    const double sine = length(fresh);
    if (sine < 1e-10) return false;
    axes[i] = fresh / sine;
    footing.move =
        footing.move + axes[i] * ((fence.level - dot(fence.normal, footing.move)) / sine);
  }
  return true;
}

std::optional<Footing> with_fence(const Footing& before, const Fence& added) {
  std::optional<Footing> best;
  for (unsigned choice = 0; choice < std::min(1U << before.count, 7U); ++choice) {
    Footing footing{{&added}, 1};
    for (int i = 0; i < before.count; ++i) {
      if ((choice >> i & 1) != 0) footing.fences[footing.count++] = before.fences[i];
    }
    bool fits = stand(footing);
    for (int i = 0; i < before.count; ++i)
      fits = fits && ((choice >> i & 1) != 0 || overstep(*before.fences[i], footing.move) <= 0);
    if (fits && (!best || dot(footing.move, footing.move) < dot(best->move, best->move)))
      best = footing;
  }
  return best;
}

}  // namespace

std::optional<Vec3> least_move(std::span<const Fence> fences) {
  constexpr int most_rounds = 32;
  std::optional<Footing> footing = Footing{};
  for (int round = 0; round < most_rounds && footing; ++round) {
    const Fence* worst = nullptr;
    double most = 0;
    for (const Fence& fence : fences) {
      if (const double over = overstep(fence, footing->move); over > most) {
        most = over;
        worst = &fence;
      }
    }
    if (worst == nullptr) return footing->move;
    footing = with_fence(*footing, *worst);
  }
  return std::nullopt;
}

}  // namespace abut::detail
