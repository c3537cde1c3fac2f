#include "curved/cells.hpp"
#include "math/orientation.hpp"
#include "query/curves.hpp"
#include "query/mesh_queries.hpp"
#include "query/near_surface.hpp"
#include "query/shape_pair.hpp"
#include "shape/convex.hpp"
#include "shape/curved.hpp"
#include "shape/halfspace.hpp"
#include "shape/revolved.hpp"

namespace abut::detail {
namespace {

using Segments = std::vector<std::array<Vec3, 2>>;

// What matters of a leaf, in its own frame. Of a csg with no end, that is where it has features.
Aabb featured_box(const Leaflet& leaf) {
  const Curved* const curved = curved_of(leaf.geometry);
  if (curved == nullptr || is_bounded(curved->own_bounds())) return leaf.geometry.own_bounds();
  const std::unique_ptr<Cells> cells = curved->cells(0);
  return widened({}, cells->root() != nullptr ? cells->root()->core.reach : 0);
}

// A box in the leaf's frame that holds wherever the two surfaces may cross.
Aabb crossing_region(const Leaflet& leaf, const Leaflet& other) {
  const Aabb& own = leaf.geometry.own_bounds();
  const Placing seen(leaf.pose, other.pose);
  if (other.kind() == Halfspace::own_kind ||
      (is_bounded(own) && !is_bounded(other.geometry.own_bounds())))
    return featured_box(leaf);
  const Aabb box = moved_box(featured_box(other), seen.rotation, seen.offset);
  if (leaf.kind() == Halfspace::own_kind) return box;
  if (is_bounded(other.geometry.own_bounds()))
    return {highest(box.lo, own.lo), lowest(box.hi, own.hi)};
  return joined(box, featured_box(leaf));
}

// A leaf's surface as triangles. A round one starts coarse, and is refined only near the other.
class Surface {
 public:
  Surface(const Leaflet& leaf, const Leaflet& other, Tolerance tolerance) : leaf_(leaf) {
    if (leaf.kind() == Mesh::own_kind) return;
    const Core* core =
        leaf.kind() == Convex::own_kind ? &leaf.geometry.as<Convex>().core() : nullptr;
    if (core != nullptr && (core->is_curved() || core->radius > 0)) {
      round_.emplace(*core);
      last_level_ = round_->level_for(tolerance.value_or(1e-6 * core->size()));
      cells_ = round_->cells(0);
      build(round_->triangles(cells_, 0));
      return;
    }
    const Curved* const curved = curved_of(leaf.geometry);
    const Aabb region = core != nullptr ? Aabb{} : crossing_region(leaf, other);
    if (curved == nullptr) {
      build(leaf.geometry.tessellate({.region = region}));
      return;
    }
    const Aabb own = is_bounded(curved->own_bounds()) ? curved->own_bounds() : region;
    const double size = max_norm(own.hi - own.lo);
    tolerance_ = std::max(tolerance.value_or(1e-6 * size), finest_share * size);
    if (curved->formula() == nullptr) {
      build(spans_.emplace(curved->spans()).triangles());
    } else if (curved->formula()->walls.empty()) {
      build(curved->tessellate({tolerance_}));
    } else {
      const double room = max_norm(region.hi - region.lo) / 16 + 4 * tolerance_;
      build(solid_surface_near(leaf, other, widened(region, room), tolerance_));
    }
  }

  bool is_empty() const { return is_empty_; }
  const Mesh& mesh() const { return own_ ? *own_ : leaf_.geometry.as<Mesh>(); }
  double sag() const {
    return round_ ? round_->sag(level_) : (spans_ ? spans_->sag() : tolerance_);
  }

  // Where surfaces coincide over an area, the cells near the other would grow without end.
  bool can_refine() const {
    constexpr std::size_t most_cells = 100'000;
    if (spans_) return spans_->sag() > tolerance_ && spans_->size() <= most_cells;
    return level_ < last_level_ && cells_.size() <= most_cells;
  }

  void refine(const std::vector<bool>& triangle_is_near) {
    if (spans_) {
      spans_->refine(triangle_is_near);
      return build(spans_->triangles());
    }
    std::vector<Revolved::Cell> finer;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (triangle_is_near[2 * i] || triangle_is_near[2 * i + 1]) round_->split(cells_[i], finer);
    }
    cells_ = std::move(finer);
    build(round_->triangles(cells_, ++level_));
  }

 private:
  static constexpr double finest_share =
      1e-10;  // Of a curved leaf's size: a finer mesh is too large.

  void build(MeshData data) {
    is_empty_ = data.triangles.empty();
    if (is_empty_) return;
    own_.emplace(std::move(data.vertices), std::move(data.triangles), MeshOptions{.threads = 1});
  }

  const Leaflet& leaf_;
  std::optional<Mesh> own_;
  std::optional<Revolved> round_;
  std::vector<Revolved::Cell> cells_;
  std::optional<SpanPieces> spans_;
  double tolerance_ = 0;
  bool is_empty_ = false;
  int level_ = 0, last_level_ = 0;
};

// Two planes meet in a line without end, which a segment of length 2 stands for.
void cross_planes(const ShapePair& shapes, const Leaflet& a, const Leaflet& b, Segments& segments) {
  const Vec3 along = cross(rotation_of(a.pose) * a.geometry.as<Halfspace>().normal(),
                           rotation_of(b.pose) * b.geometry.as<Halfspace>().normal());
  if (max_norm(along) <= 64 * roundoff) return;
  visit_pieces(a, b, shapes.search(0), [&](const PiecePair& pair) {
    const Vec3 point = pair.frame().apply(pair.separation({}).point_a);
    segments.push_back({point - unit(along), point + unit(along)});
    return 0.0;
  });
}

void cross_leaves(const ShapePair& shapes, const Leaflet& a, const Leaflet& b, Tolerance tolerance,
                  Segments& segments) {
  if (b.kind() == Halfspace::own_kind) return cross_planes(shapes, a, b, segments);
  if (const std::optional<Curves> traced = traced_curves(a, b, tolerance, shapes.counters())) {
    for (const Curve& curve : traced->curves) {
      const std::vector<Vec3>& points = curve.points;
      if (points.size() == 1) segments.push_back({points[0], points[0]});
      for (std::size_t i = 1; i < points.size(); ++i) {
        if (points[i - 1] != points[i]) segments.push_back({points[i - 1], points[i]});
      }
    }
    return;
  }
  Surface first(a, b, tolerance), second(b, a, tolerance);
  if (first.is_empty() || second.is_empty()) return;
  while (first.can_refine() || second.can_refine()) {
    MeshPair pair(first.mesh(), a.pose, second.mesh(), b.pose, &shapes.counters());
    std::vector<bool> near_a(pair.a().triangles().size()), near_b(pair.b().triangles().size());
    bool any = false;
    Visiting mark([&](std::uint32_t i, std::uint32_t j, bool) {
      near_a[i] = near_b[j] = any = true;
      return false;
    });
    const double reach = first.sag() + second.sag();
    visit_near(pair.trees_for_distance(reach), reach, mark, shapes.counters());
    if (!any) return;
    if (first.can_refine() && (first.sag() >= second.sag() || !second.can_refine())) {
      first.refine(near_a);
    } else {
      second.refine(near_b);
    }
  }
  MeshPair pair(first.mesh(), a.pose, second.mesh(), b.pose, &shapes.counters());
  const Segments found = mesh_intersection(pair, true).segments;
  segments.insert(segments.end(), found.begin(), found.end());
}

// A curve along an edge is found from the triangles on both sides of it, and a corner from more.
Intersection without_repeats(Segments segments) {
  const auto key = [](Vec3 p) { return std::array{p.x, p.y, p.z}; };
  for (auto& [from, to] : segments) {
    if (key(to) < key(from)) std::swap(from, to);
  }
  std::ranges::sort(segments, {},
                    [&](const std::array<Vec3, 2>& s) { return std::pair(key(s[0]), key(s[1])); });
  segments.erase(std::unique(segments.begin(), segments.end()), segments.end());
  return {{}, std::move(segments)};
}

Intersection cross_shapes(const ShapePair& shapes, const IntersectionOptions& options,
                          bool with_itself) {
  Segments segments;
  shapes.for_leaves(0, [&](const Leaflet& first, const Leaflet& second, bool swapped) {
    const bool wanted =
        !with_itself || (swapped ? second.part < first.part : first.part < second.part);
    if (wanted && options.segments)
      cross_leaves(shapes, first, second, options.tolerance, segments);
    return 0.0;
  });
  return without_repeats(std::move(segments));
}

}  // namespace
}  // namespace abut::detail

namespace abut {

Intersection intersection(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                          const IntersectionOptions& options) {
  const detail::ShapePair shapes(a, pose_a, b, pose_b, options);
  const detail::Mesh *mesh_a = detail::mesh_of(a), *mesh_b = detail::mesh_of(b);
  if (mesh_a == nullptr || mesh_b == nullptr) return detail::cross_shapes(shapes, options, false);
  detail::MeshPair pair(*mesh_a, pose_a, *mesh_b, pose_b, options.counters);
  return detail::mesh_intersection(pair, options.segments);
}

Intersection self_intersection(const Shape& shape, const Pose& pose,
                               const IntersectionOptions& options) {
  const detail::ShapePair shapes(shape, pose, shape, pose, options);
  const detail::Mesh* soup = detail::mesh_of(shape);
  if (soup == nullptr) return detail::cross_shapes(shapes, options, true);
  detail::MeshPair pair(*soup, pose, *soup, pose, options.counters);
  return detail::mesh_self_intersection(pair, options.segments);
}

}  // namespace abut
