#include "math/orientation.hpp"
#include "query/mesh_queries.hpp"
#include "query/shape_pair.hpp"
#include "shape/convex.hpp"
#include "shape/halfspace.hpp"
#include "shape/revolved.hpp"

namespace abut::detail {
namespace {

using Segments = std::vector<std::array<Vec3, 2>>;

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
    const Placing seen(leaf.pose, other.pose);
    build(leaf.geometry.tessellate(
        {.region = core != nullptr
                       ? Aabb{}
                       : moved_box(other.geometry.own_bounds(), seen.rotation, seen.offset)}));
  }

  const Mesh& mesh() const { return own_ ? *own_ : leaf_.geometry.as<Mesh>(); }
  double sag() const { return round_ ? round_->sag(level_) : 0; }

  // Where surfaces coincide over an area, the cells near the other would grow without end.
  bool can_refine() const {
    constexpr std::size_t most_cells = 100'000;
    return level_ < last_level_ && cells_.size() <= most_cells;
  }

  void refine(const std::vector<bool>& triangle_is_near) {
    std::vector<Revolved::Cell> finer;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (triangle_is_near[2 * i] || triangle_is_near[2 * i + 1]) round_->split(cells_[i], finer);
    }
    cells_ = std::move(finer);
    build(round_->triangles(cells_, ++level_));
  }

 private:
  void build(MeshData data) {
    own_.emplace(std::move(data.vertices), std::move(data.triangles), MeshOptions{.threads = 1});
  }

  const Leaflet& leaf_;
  std::optional<Mesh> own_;
  std::optional<Revolved> round_;
  std::vector<Revolved::Cell> cells_;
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
  Surface first(a, b, tolerance), second(b, a, tolerance);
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
