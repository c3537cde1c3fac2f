#pragma once

#include <memory>

#include "curved/bezier.hpp"

namespace abut::detail::tracing {

/// The directions within `angle` of a unit axis. The default holds them all.
struct Cone {
  /// Around some vectors, of which those that are zero don't count.
  static Cone around(std::span<const Vec3> vectors);

  Vec3 axis{};
  double angle = std::numbers::pi;
};

/// Whether no direction of one cone is within `margin` of being parallel to one of the other.
bool never_parallel(const Cone& a, const Cone& b, double margin);

/// Whether no direction of one cone is square to one of the other.
bool never_square(const Cone& a, const Cone& b);

/// A part of a span: a rectangle of its parameters, or an edge, along which one of them is fixed.
/// It keeps the halves and edges that have been asked for.
class Scrap {
 public:
  explicit Scrap(const Bezier& span);

  Scrap& half(int axis, int which);
  /// Where the parameter `axis` is least (end 0) or greatest (end 1).
  Scrap& edge(int axis, int end);
  /// Frees the halves and edges.
  void forget() { below_ = {}; }

  /// Whether a plane keeps the two more than `slack` apart. It tries enough for flat ones.
  bool is_apart(const Scrap& other, double slack) const;

  std::array<double, 2> at(double u, double v) const {
    return {std::lerp(from[0], to[0], u), std::lerp(from[1], to[1], v)};
  }

  /// Grows with the memory that it takes, and the time to halve it.
  std::size_t cost() const { return net_.size() + normals_.size(); }

  std::array<double, 2> from{0, 0}, to{1, 1};
  int fixed_axis = -1;       ///< For an edge.
  std::vector<Vec3> points;  ///< Its control points, whose hull holds it.
  Aabb box = empty_box;
  double size = 0;  ///< Of the box.
  double sag = 0;   ///< How far it is from a flat quadrilateral or a segment.
  int bent_axis = 0, long_axis = 0;
  Cone cone;  ///< Of its normals, or of an edge's tangents.

 private:
  Scrap() = default;
  Scrap blank() const;
  void measure();

  std::vector<Weighted> net_;
  // The Bernstein form of a multiple of du × dv. A `weight` is the rounding error of its vector.
  std::vector<Weighted> normals_;
  int columns_ = 0, normal_columns_ = 0;
  double error_ = 0;
  std::array<Vec3, 4> chords_{};                 // Of its sides. An edge has only the first.
  std::array<std::unique_ptr<Scrap>, 8> below_;  // Four halves, then four edges.
};

}  // namespace abut::detail::tracing
