#include "convex/feature_graph.hpp"

#include <numeric>

#include "convex/polygons.hpp"
#include "convex/quickhull.hpp"

namespace abut::detail {
namespace {

// A box may be flat, a segment or a point, so it goes the way of a hull, but keeps its numbering.
MeshData hull_of_box(const Core& box) {
  std::vector<Vec3> corners(8);
  for (std::uint32_t i = 0; i < 8; ++i) corners[i] = box.support(i, {});
  MeshData hull = quickhull(corners);
  for (Triangle& triangle : hull.triangles) {
    for (std::uint32_t& v : triangle)
      v = static_cast<std::uint32_t>(std::ranges::find(corners, hull.vertices[v]) -
                                     corners.begin());
  }
  return {std::move(corners), std::move(hull.triangles)};
}

}  // namespace

FeatureGraph::FeatureGraph(const Core& core) {
  MeshData surface = core.kind == Core::Kind::hull ? core.hull->surface() : hull_of_box(core);
  // Turning a flat face's corners moves each by a few roundoffs, and so tilts its triangles'
  // planes.
  const double flatness = 32 * roundoff * (core.reach + least_size);
  const std::vector<Polygon> polygons = polygons_of(surface, flatness);
  vertices_ = std::move(surface.vertices);
  for (const auto& [normal, ring] : polygons) {
    if (ring.size() == 2) add_edge(ring[0], ring[1], {});
    if (ring.size() > 2) add_face(normal, ring);
  }
  faces_.shrink_to_fit();
  borders_.shrink_to_fit();
  pair_borders();
  add_spokes();
}

void FeatureGraph::add_edge(std::uint32_t from, std::uint32_t to,
                            std::array<std::uint32_t, 2> borders) {
  const Vec3 step = vertices_[to] - vertices_[from], way = unit(step);
  edges_.push_back({way, dot(way, step), {from, to}, borders});
}

void FeatureGraph::add_face(Vec3 normal, std::span<const std::uint32_t> ring) {
  constexpr double sharp_cosine = 0.866;  // At 30° a corner's borders magnify an error fourfold.
  Face face{normal, -infinity, static_cast<std::uint32_t>(borders_.size()),
            static_cast<std::uint32_t>(ring.size()), false};
  Vec3 in = unit(vertices_[ring[0]] - vertices_[ring.back()]);
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec3 corner = vertices_[ring[i]];
    const Vec3 out = unit(vertices_[ring[(i + 1) % ring.size()]] - corner);
    const Vec3 across = cross(out, normal), outward = across == Vec3{} ? across : unit(across);
    borders_.push_back(
        {outward, dot(outward, corner), ring[i], 0, static_cast<std::uint32_t>(faces_.size())});
    face.offset = std::max(face.offset, dot(normal, corner));
    face.sharp = face.sharp || dot(in, out) < -sharp_cosine;
    in = out;
  }
  faces_.push_back(face);
}

// Faces meet edge to edge, so sorting their borders by their ends puts them in pairs.
void FeatureGraph::pair_borders() {
  std::vector<std::array<std::uint32_t, 3>> ends;
  for (const Face& face : faces_) {
    for (std::uint32_t i = 0; i < face.border_count; ++i) {
      const std::uint32_t from = borders(face)[i].corner;
      const std::uint32_t to = borders(face)[(i + 1) % face.border_count].corner;
      ends.push_back({std::min(from, to), std::max(from, to), face.first_border + i});
    }
  }
  std::ranges::sort(ends);
  edges_.reserve(ends.size() / 2);
  for (std::size_t i = 0; i + 1 < ends.size(); i += 2) {
    borders_[ends[i][2]].edge = borders_[ends[i + 1][2]].edge = static_cast<std::uint32_t>(i / 2);
    add_edge(ends[i][0], ends[i][1], {ends[i][2], ends[i + 1][2]});
  }
}

void FeatureGraph::add_spokes() {
  first_spoke_.assign(vertices_.size() + 1, 0);
  for (const Edge& edge : edges_) {
    for (const std::uint32_t end : edge.ends) ++first_spoke_[end];
  }
  std::partial_sum(first_spoke_.begin(), first_spoke_.end(), first_spoke_.begin());
  spokes_.resize(2 * edges_.size());
  for (std::uint32_t i = 0; i < edges_.size(); ++i) {
    const auto [from, to] = edges_[i].ends;
    spokes_[--first_spoke_[from]] = {edges_[i].way, i, to};
    spokes_[--first_spoke_[to]] = {-edges_[i].way, i, from};
  }
}

std::vector<Vec3> FeatureGraph::corners(FeatureId feature) const {
  const auto [kind, index] = feature;
  if (kind == FeatureKind::vertex && index < vertices_.size()) return {vertices_[index]};
  if (kind == FeatureKind::edge && index < edges_.size())
    return {vertices_[edges_[index].ends[0]], vertices_[edges_[index].ends[1]]};
  std::vector<Vec3> ring;
  if (kind == FeatureKind::face && index < faces_.size()) {
    for (const Border& border : borders(faces_[index])) ring.push_back(vertices_[border.corner]);
  }
  return ring;
}

FeatureId FeatureGraph::locate(Vec3 point, Vec3 outward, double slack) const {
  FeatureId best;
  double least = infinity;
  const auto offer = [&](FeatureKind kind, std::uint32_t index, double miss) {
    if (miss < least) best = {kind, index};
    least = std::min(least, miss);
  };
  for (std::uint32_t i = 0; i < vertices_.size(); ++i) {
    if (is_corner(i)) offer(FeatureKind::vertex, i, max_norm(point - vertices_[i]));
  }
  if (least <= slack) return best;
  for (std::uint32_t i = 0; i < edges_.size(); ++i) {
    const Edge& edge = edges_[i];
    const Vec3 step = point - vertices_[edge.ends[0]];
    offer(FeatureKind::edge, i,
          max_norm(step - edge.way * std::clamp(dot(edge.way, step), 0.0, edge.length)));
  }
  if (least <= slack) return best;
  for (std::uint32_t i = 0; i < faces_.size(); ++i) {
    const Face& face = faces_[i];
    if (faces_.size() == 2 && dot(face.normal, outward) < 0) continue;
    const auto inside = [&](const Border& border) { return border.beyond(point) <= -slack / 2; };
    if (std::ranges::all_of(borders(face), inside))
      offer(FeatureKind::face, i, std::abs(face.height(point)));
  }
  return best;
}

std::size_t FeatureGraph::bytes() const {
  const auto held = [](const auto&... lists) {
    return (... + (lists.capacity() * sizeof(lists[0])));
  };
  return sizeof(FeatureGraph) + held(vertices_, edges_, faces_, borders_, spokes_, first_spoke_);
}

}  // namespace abut::detail
