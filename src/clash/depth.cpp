#include "clash/depth.hpp"

#include <queue>

#include "query/mesh_pair.hpp"

namespace abut::detail {
namespace {

// Flush faces can never be proved to have no depth by splitting, so the splits are counted.
constexpr int most_splits = 1024;

// Branch and bound over pieces of triangles, in the frame of the mesh that is measured to.
class Search {
 public:
  Search(const Mesh& to, const FurthestOptions& options) : to_(to), options_(options) {}

  bool finished() const { return best_.distance > options_.enough; }
  const Furthest& best() const { return best_; }

  // The distance to the surface, negative outside the region, and the nearest triangle.
  std::pair<double, std::uint32_t> sample(Vec3 point) {
    const Pose place(point);
    MeshPair pair(to_, unmoved_.side[0].pose, dot_mesh(), place, &unused_);
    Visiting go_on([](std::uint32_t, std::uint32_t, bool) { return false; });
    gather_nearest(pair.trees_for_distance(infinity), infinity, go_on, candidates_, unused_);
    std::pair<double, std::uint32_t> nearest{infinity, 0};
    for (std::span<const NearPair> left = candidates_; !left.empty();) {
      const std::size_t count = std::min<std::size_t>(left.size(), tree_width);
      pair.measure(left.first(count), rows_);
      for (std::size_t i = 0; i < count; ++i) {
        nearest = std::min(nearest, {rows_.distance[i], left[i].a});
      }
      left = left.subspan(count);
    }
    // Which side a point on the surface is on matters little, and costs much to find out.
    if (nearest.first <= options_.precision) return nearest;
    if (options_.region != Region::anywhere) {
      const bool inside =
          to_.interior() != nullptr && to_.interior()->contains(unmoved_, point, unused_);
      if (inside != (options_.region == Region::inside)) nearest.first = -nearest.first;
    }
    if (nearest.first > best_.distance) best_ = {nearest.first, point};
    return nearest;
  }

  // The distance changes no faster than the point moves. It is also at most the distance to any
  // one triangle, which is convex and so is greatest at a corner.
  void add(const Corners& piece) {
    const Vec3 centre = (piece[0] + piece[1] + piece[2]) / 3;
    const auto [distance, triangle] = sample(centre);
    const double radius =
        std::max({length(piece[0] - centre), length(piece[1] - centre), length(piece[2] - centre)});
    if (!promising(distance + radius)) return;
    const double bound = std::min(distance + radius, furthest_corner(piece, triangle));
    if (promising(bound)) waiting_.push({bound, piece});
  }

  void refine() {
    for (int split = 0; split < most_splits && !finished(); ++split) {
      if (waiting_.empty() || !promising(waiting_.top().bound)) return;
      Corners t = waiting_.top().corners;
      waiting_.pop();
      for (int turn = 0; turn < 2; ++turn) {
        const double first = length(t[1] - t[0]);
        if (first >= length(t[2] - t[1]) && first >= length(t[0] - t[2])) break;
        t = {t[1], t[2], t[0]};
      }
      const Vec3 middle = (t[0] + t[1]) / 2;
      sample(middle);
      add({t[0], middle, t[2]});
      add({middle, t[1], t[2]});
    }
  }

 private:
  struct Piece {
    double bound;
    Corners corners;
    bool operator<(const Piece& other) const { return bound < other.bound; }
  };

  bool promising(double bound) const { return bound > best_.distance + options_.precision; }

  double furthest_corner(const Corners& points, std::uint32_t triangle) {
    const Corners target = to_.corners(triangle);
    for (int lane = 0; lane < 4; ++lane) {
      for (int i = 0; i < 3; ++i) {
        for (int k = 0; k < 3; ++k) {
          rows_.corner[0][i][k][lane] = component(target[i], k);
          rows_.corner[1][i][k][lane] = component(points[lane % 3], k);
        }
      }
    }
    measure_gaps(unmoved_, 3, rows_);
    return std::max({rows_.distance[0], rows_.distance[1], rows_.distance[2]});
  }

  GapRows rows_{};
  const Mesh& to_;
  FurthestOptions options_;
  PairFrame unmoved_{{}, {}, {}, {}};
  Furthest best_;
  std::priority_queue<Piece> waiting_;
  std::vector<NearPair> candidates_;
  Counters unused_;
};

}  // namespace

Furthest furthest_point(const PosedMesh& from, const PosedMesh& to,
                        const FurthestOptions& options) {
  const bool inside = options.region == Region::inside;
  if (inside && to.mesh.interior() == nullptr) return {};
  const Pose into = from.pose == to.pose ? Pose() : to.pose.inverse() * from.pose;
  Search search(to.mesh, options);
  std::vector<bool> sampled(from.mesh.vertices().size());
  for (const Triangle& triangle : from.mesh.triangles()) {
    Corners corners;
    Aabb box = empty_box;
    for (int i = 0; i < 3; ++i) {
      corners[i] = into.apply(from.mesh.vertices()[triangle[i]]);
      box = including(box, corners[i]);
    }
    if (inside && !overlap(box, to.mesh.own_bounds())) continue;
    for (int i = 0; i < 3; ++i) {
      if (!sampled[triangle[i]]) search.sample(corners[i]);
      sampled[triangle[i]] = true;
    }
    search.add(corners);
    if (search.finished()) break;
  }
  search.refine();
  return {search.best().distance, to.pose.apply(search.best().point)};
}

bool is_enclosed(const PosedMesh& solid, Vec3 point, double step) {
  const PairFrame frame(solid.pose, {}, {}, {});
  Counters unused;
  constexpr int ways = 256;  // Enough to find the way out at the tip of a sharp cavity.
  for (int way = 0; way < ways; ++way) {
    if (!solid.mesh.interior()->contains(frame, point + spread_direction(way, ways) * step, unused))
      return false;
  }
  return true;
}

const Mesh& dot_mesh() {
  static const Mesh point({Vec3{}}, {Triangle{0, 0, 0}}, {});
  return point;
}

}  // namespace abut::detail
