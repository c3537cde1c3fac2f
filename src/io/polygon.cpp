#include "io/polygon.hpp"

#include <functional>
#include <queue>
#include <tuple>
#include <vector>

#include "io/corner_tree.hpp"
#include "math/vector.hpp"

// However a polygon is split along diagonals, the triangles over a point, counted with their
// signs, add up to the polygon's winding number there. So if none is reversed, they cover nothing
// outside the polygon; and the reversed ones' area bounds the area that they do cover outside it.
// That sum is checked, so the search for ears needs no exact arithmetic to be trusted.

namespace abut::detail {
namespace {

// Coordinates that went through floats or six printed digits can make neighbouring edges cross by
// a sliver. Reversed area is put down to that up to the polygon's width times this share of its
// largest coordinate.
constexpr double sliver_share = 1e-6;

// A polygon is warped if it leaves its plane by more than this share of its size, which is more
// than the rounding of its coordinates explains.
constexpr double warp_share = 1e-3;

// Combs, spirals and stars of a million corners stay under this many tree nodes a corner.
constexpr std::uint64_t most_steps_a_corner = 2000;

// A polygon moved to the origin and scaled by a power of two to about unit size, so that areas
// neither overflow nor underflow.
class Frame {
 public:
  Frame(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners)
      : vertices_(vertices), corners_(corners), origin_(vertices[corners[0]]) {
    double size = least_size;
    for (const std::uint32_t v : corners) size = std::max(size, max_norm(vertices[v] - origin_));
    scale_ = normaliser(size);
    reach_ = 1 + max_norm(origin_) * scale_;
    Vec3 largest;
    for (std::size_t i = 2; i < corners.size(); ++i) {
      const Vec3 area = cross(local(i - 1), local(i));
      normal_ = normal_ + area;
      if (max_norm(area) > max_norm(largest)) largest = area;
    }
    // The lobes of a figure of eight cancel, and leave only noise.
    if (max_norm(normal_) <= blur() * max_norm(largest)) normal_ = largest;
    const int up = longest_axis(normal_);
    x_axis_ = component(normal_, up) < 0 ? previous(up) : next(up);
    y_axis_ = 3 - up - x_axis_;
  }

  // A corner seen along the axis nearest to the normal, from the side that makes the polygon run
  // anticlockwise.
  Point2 flat(std::size_t i) const {
    const Vec3 p = local(i);
    return {component(p, x_axis_), component(p, y_axis_)};
  }

  // How far the rounding of doubles may have moved a flat corner.
  double blur() const { return 8 * roundoff * reach_; }

  // Twice the reversed area that is forgiven.
  double allowance() const { return 2 * sliver_share * reach_; }

  bool warped() const {
    for (std::size_t i = 1; i < corners_.size(); ++i) {
      if (std::abs(dot(local(i), normal_)) > warp_share * length(normal_)) return true;
    }
    return false;
  }

 private:
  Vec3 local(std::size_t i) const { return (vertices_[corners_[i]] - origin_) * scale_; }

  std::span<const Vec3> vertices_;
  std::span<const std::uint32_t> corners_;
  Vec3 origin_, normal_;
  double scale_ = 1, reach_ = 1;
  int x_axis_ = 0, y_axis_ = 1;
};

// Cuts off the ear with the shortest diagonal, again and again. Small ears make cheap searches.
class EarClipper {
 public:
  EarClipper(std::span<const Point2> points, const Frame& frame, std::span<Triangle> triangles)
      : points_(points),
        blur_(frame.blur()),
        allowance_(frame.allowance()),
        triangles_(triangles),
        tree_(points, blur_) {
    const auto count = static_cast<std::uint32_t>(points.size());
    ring_.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      ring_.push_back({(i + count - 1) % count, (i + 1) % count});
    }
  }

  // Fills in the triangles, as positions in the polygon, whatever the verdict.
  Outline run() {
    const Outline outline = clip_ears();
    while (!done()) clip(ring_[start_].after);
    return outline == Outline::simple && allowance_ < 0 ? Outline::crossed : outline;
  }

 private:
  struct Link {
    std::uint32_t before = 0, after = 0;
    std::uint32_t version = 0;  // Rises when the corner changes, to void its place in the queue.
  };
  using Candidate = std::tuple<double, std::uint32_t, std::uint32_t>;  // rank, corner, version

  bool done() const { return clipped_ == triangles_.size(); }

  std::array<Point2, 3> ear_at(std::uint32_t i) const {
    return {points_[ring_[i].before], points_[i], points_[ring_[i].after]};
  }

  // Only a corner that is not convex can be the first to reach into an ear. A corner with no area
  // goes before all ears, since its edges say nothing of which side is inside.
  void assess(std::uint32_t i) {
    const auto [a, b, c] = ear_at(i);
    const int turn = side_of(a, b, c, blur_);
    tree_.mark(i, turn <= 0);
    const double diagonal = (c.x - a.x) * (c.x - a.x) + (c.y - a.y) * (c.y - a.y);
    ++ring_[i].version;
    if (turn >= 0) queue_.emplace(turn == 0 ? -1 : diagonal, i, ring_[i].version);
  }

  // A corner on the ear's own two edges, as at a keyhole, may belong to the far side of them.
  bool reaches_into(const std::array<Point2, 3>& ear, std::uint32_t i) const {
    const auto [a, b, c] = ear;
    const Point2 p = points_[i];
    const int first = side_of(a, b, p, blur_), second = side_of(b, c, p, blur_);
    const int diagonal = side_of(c, a, p, blur_);
    if (first < 0 || second < 0 || diagonal < 0) return false;
    if (first > 0 && second > 0) return true;
    if (diagonal == 0) return false;
    int along_edges = 0;
    for (const Point2 q : {points_[ring_[i].before], points_[ring_[i].after]}) {
      const int inwards = std::min(first == 0 ? side_of(a, b, q, blur_) : 1,
                                   second == 0 ? side_of(b, c, q, blur_) : 1);
      if (inwards > 0) return true;
      if (inwards == 0) ++along_edges;
    }
    // If the outline comes back along both edges, there may be nothing between the two passes.
    return along_edges == 2 && first == 0 && second == 0;
  }

  bool is_ear(std::uint32_t i) {
    const std::array<Point2, 3> ear = ear_at(i);
    return !tree_.any_in(ear, [&](std::uint32_t other) { return reaches_into(ear, other); });
  }

  void clip(std::uint32_t i) {
    const auto [a, b, c] = ear_at(i);
    if (side_of(a, b, c, blur_) < 0) allowance_ += twice_area(a, b, c);
    const std::uint32_t before = ring_[i].before, after = ring_[i].after;
    triangles_[clipped_++] = {before, i, after};
    ring_[before].after = after;
    ring_[after].before = before;
    ++ring_[i].version;
    tree_.mark(i, false);
    start_ = before;
    assess(before);
    assess(after);
  }

  std::uint32_t thinnest_corner() const {
    std::uint32_t best = start_, i = start_;
    double least = infinity;
    do {
      const auto [a, b, c] = ear_at(i);
      if (const double area = std::abs(twice_area(a, b, c)); area < least) {
        least = area;
        best = i;
      }
      i = ring_[i].after;
    } while (i != start_);
    return best;
  }

  Outline clip_ears() {
    std::uint64_t steps = 0;
    std::size_t clipped_before = triangles_.size();
    while (!done() && allowance_ >= 0) {
      if (steps + tree_.steps() > most_steps_a_corner * points_.size()) return Outline::too_hard;
      if (!queue_.empty()) {
        const auto [rank, i, version] = queue_.top();
        queue_.pop();
        if (version == ring_[i].version && (rank < 0 || is_ear(i))) clip(i);
      } else if (clipped_ == clipped_before) {
        // No ear is left, so edges cross. If it is by a sliver, this removes it.
        clip(thinnest_corner());
      } else {
        clipped_before = clipped_;
        steps += triangles_.size() - clipped_;
        for (std::uint32_t i = ring_[start_].after; i != start_; i = ring_[i].after) assess(i);
        assess(start_);
      }
    }
    return Outline::simple;
  }

  std::span<const Point2> points_;
  double blur_, allowance_;
  std::span<Triangle> triangles_;
  CornerTree tree_;
  std::vector<Link> ring_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  std::uint32_t start_ = 0;
  std::size_t clipped_ = 0;
};

}  // namespace

Outline triangulate(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners,
                    std::span<Triangle> triangles) {
  const Frame frame(vertices, corners);
  bool fan_fits = true;
  for (std::size_t i = 2; i < corners.size() && fan_fits; ++i) {
    triangles[i - 2] = {corners[0], corners[i - 1], corners[i]};
    fan_fits = side_of({}, frame.flat(i - 1), frame.flat(i), frame.blur()) >= 0;
  }
  if (fan_fits) return Outline::simple;

  std::vector<Point2> points(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) points[i] = frame.flat(i);
  const Outline outline = EarClipper(points, frame, triangles).run();
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& corner : triangle) corner = corners[corner];
  }
  return outline == Outline::crossed && frame.warped() ? Outline::warped : outline;
}

}  // namespace abut::detail
