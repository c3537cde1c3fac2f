#pragma once

#include <span>
#include <vector>

#include "abut/features.hpp"
#include "convex/core.hpp"

namespace abut::detail {

using FeatureKind = PolyhedronFeature::Kind;

/// A feature of one polytope.
struct FeatureId {
  FeatureKind kind = FeatureKind::none;
  std::uint32_t index = 0;

  friend bool operator==(const FeatureId&, const FeatureId&) = default;
};

using FeaturePair = std::array<FeatureId, 2>;

/// The vertices, edges and faces of a box or a hull, and the planes between their Voronoi regions.
/// It is within 64 roundoffs of the reach of the true surface.
class FeatureGraph {
 public:
  /// An edge as seen from one of its ends.
  struct Spoke {
    Vec3 way;  ///< Of unit length.
    std::uint32_t edge, end;
  };

  /// An edge as seen from one of its faces.
  struct Border {
    double beyond(Vec3 point) const { return dot(outward, point) - offset; }

    Vec3 outward;  ///< Of unit length, in the face's plane.
    double offset;
    std::uint32_t corner, edge, face;
  };

  struct Edge {
    Vec3 way;  ///< Of unit length, from the first end to the second.
    double length;
    std::array<std::uint32_t, 2> ends;
    std::array<std::uint32_t, 2> borders;  ///< Unused if there are no faces.
  };

  struct Face {
    double height(Vec3 point) const { return dot(normal, point) - offset; }

    Vec3 normal;
    double offset;
    std::uint32_t first_border, border_count;
    /// Whether a corner is so acute that a point near all its borders may be far from the face.
    bool sharp;
  };

  /// Vertices are numbered as the core's pieces are.
  explicit FeatureGraph(const Core& core);

  Vec3 vertex(std::uint32_t index) const { return vertices_[index]; }
  const Edge& edge(std::uint32_t index) const { return edges_[index]; }
  const Border& border(std::uint32_t index) const { return borders_[index]; }
  std::span<const Face> faces() const { return faces_; }
  std::span<const Border> borders(const Face& face) const {
    return {borders_.data() + face.first_border, face.border_count};
  }
  std::span<const Spoke> spokes(std::uint32_t vertex) const {
    return {spokes_.data() + first_spoke_[vertex], spokes_.data() + first_spoke_[vertex + 1]};
  }

  /// Whether a vertex is a feature, and not a point within an edge or a face.
  bool is_corner(std::uint32_t vertex) const {
    return edges_.empty() ? vertex == 0 : !spokes(vertex).empty();
  }

  /// One vertex of a feature.
  std::uint32_t corner_of(FeatureId feature) const {
    if (feature.kind == FeatureKind::vertex) return feature.index;
    return feature.kind == FeatureKind::edge ? edges_[feature.index].ends[0]
                                             : borders(faces_[feature.index])[0].corner;
  }

  /// All of them, or none if there is no such feature.
  std::vector<Vec3> corners(FeatureId feature) const;

  /// The feature of least dimension within `slack` of `point`, or else the nearest face. Of a flat
  /// hull's two, it takes the one that looks along `outward`. It examines every feature.
  FeatureId locate(Vec3 point, Vec3 outward, double slack) const;

  std::size_t bytes() const;

 private:
  void add_edge(std::uint32_t from, std::uint32_t to, std::array<std::uint32_t, 2> borders);
  void add_face(Vec3 normal, std::span<const std::uint32_t> ring);
  void pair_borders();
  void add_spokes();

  std::vector<Vec3> vertices_;
  std::vector<Edge> edges_;
  std::vector<Face> faces_;
  std::vector<Border> borders_;
  std::vector<Spoke> spokes_;
  std::vector<std::uint32_t> first_spoke_;
};

}  // namespace abut::detail
