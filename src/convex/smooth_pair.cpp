#include "convex/smooth_pair.hpp"

namespace abut::detail {
namespace {

constexpr int most_turns = 12;

// The lowest point of the Difference along a direction, which turns until the point lies on it.
class SmoothSearch {
 public:
  explicit SmoothSearch(const Difference& difference)
      : half_a_(difference.a().half * difference.scale()),
        offset_(difference.b_in_a().offset * difference.scale()),
        n_(offset_) {
    const Vec3 half_b = difference.b().half * difference.scale();
    const auto [x, y, z] = transposed(difference.b_in_a().rotation).row;
    axes_b_ = {{x * half_b.x, y * half_b.y, z * half_b.z}};
    ball_ = least_curvature_radius(half_a_) + least_curvature_radius(half_b);
    evaluate();
  }

  // Newton's step. Along n itself the matrix is made stiff, and nothing pushes that way.
  void turn() {
    const Symmetric form_a{componentwise(half_a_, half_a_)};
    const Symmetric stiffness =
        (form_a - Symmetric::square_of(on_a)) * inverse_a_ +
        (Symmetric::square_of(axes_b_) - Symmetric::square_of(from_b_)) * inverse_b_ +
        (Symmetric::square_of(normal) * 2 + Symmetric::scaling(gap)) * inverse_;
    n_ = n_ + stiffness.solve(sideways());
    evaluate();
  }

  Vec3 sideways() const { return lowest - normal * gap; }

  // A ball rolls freely inside a convex body that is nowhere more sharply curved (Blaschke), so the
  // one that touches at `lowest` bounds the signed distance from above.
  double upper() const { return length(lowest + normal * ball_) - ball_; }

  Vec3 normal, on_a, lowest;
  double gap = 0;

 private:
  static double least_curvature_radius(Vec3 half) {
    const double least = std::min({half.x, half.y, half.z});
    return least * least / (max_norm(half) * (1 + 64 * roundoff) + 1e-100);
  }

  // The small terms spare a sphere's core a division by zero, and are far below the error.
  void evaluate() {
    const Vec3 in_a = componentwise(half_a_, n_), in_b = axes_b_ * n_;
    const double square = dot(n_, n_), guard = 0x1p-200 * square;
    inverse_ = 1 / std::sqrt(square);
    inverse_a_ = 1 / std::sqrt(dot(in_a, in_a) + guard);
    inverse_b_ = 1 / std::sqrt(dot(in_b, in_b) + guard);
    normal = n_ * inverse_;
    on_a = componentwise(half_a_, in_a) * inverse_a_;
    from_b_ = transposed_times(axes_b_, in_b) * inverse_b_;
    lowest = offset_ - on_a - from_b_;
    gap = dot(normal, lowest);
  }

  Vec3 half_a_, offset_, n_, from_b_;
  Mat3 axes_b_;
  double ball_ = 0, inverse_ = 0, inverse_a_ = 0, inverse_b_ = 0;
};

// A flat ellipsoid has a rim, where the support point is not a smooth function of the direction.
bool is_well_rounded(const Difference& difference) {
  const auto plump = [](Vec3 half) {
    return std::min({half.x, half.y, half.z}) >= max_norm(half) / 64;
  };
  return plump(difference.a().half) && plump(difference.b().half) &&
         max_norm(difference.b_in_a().offset) * difference.scale() > 0x1p-40;
}

}  // namespace

[[gnu::flatten]] std::optional<bool> smooth_within(const Difference& difference, double limit) {
  if (!is_well_rounded(difference)) return std::nullopt;
  SmoothSearch search(difference);
  for (int turns = 0; turns < most_turns; ++turns, search.turn()) {
    if (search.gap > limit) return false;
    if (search.upper() <= limit) return true;
    if (search.gap < -0.125) break;  // So deep that Newton's method may be led astray.
  }
  return std::nullopt;
}

[[gnu::flatten]] std::optional<CoreGap> smooth_gap(const Difference& difference, double precision) {
  if (!is_well_rounded(difference)) return std::nullopt;
  const double settled = std::max(std::min(precision / 1024, 0x1p-30), difference.error());
  SmoothSearch search(difference);
  for (int turns = 0; turns < most_turns; ++turns, search.turn()) {
    // The points must also be as far apart as the gap says, however small that is.
    const double off = sum_norm(search.sideways()), error = difference.error();
    if (!(off <= settled && off * off <= error * (error + std::abs(search.gap)))) continue;
    const double upper = std::max(search.upper(), search.gap);
    if (upper - search.gap > precision) break;
    return CoreGap{{search.lowest, search.on_a / difference.scale(), {}},
                   {search.normal, search.gap},
                   search.gap,
                   upper};
  }
  return std::nullopt;
}

}  // namespace abut::detail
