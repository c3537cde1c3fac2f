#pragma once

#include <memory_resource>
#include <optional>

#include "curved/bezier.hpp"
#include "curved/wall.hpp"

namespace abut::detail {

/// A convex set that holds a part of a shape.
struct Cell {
  /// The mean of its corners, if it is a cloud.
  Vec3 middle() const {
    Vec3 sum;
    for (const Vec3& corner : core.cloud) sum = sum + corner;
    return sum / static_cast<double>(core.cloud.size());
  }
  Core core{};
  /// About how far its points may lie from the shape. It only steers a search, and falls with the
  /// square of the cell's width. At zero the cell is itself a part of the shape, and is not
  /// divided.
  double excess = 0;
  /// The outward normal of a face that follows the shape's surface, or zero.
  Vec3 facing{};
  /// Round walls that its part of the shape lies wholly outside of, and wholly inside of.
  const Wall *bore = nullptr, *shaft = nullptr;
  /// Cells with one number share a smooth description of the shape: a span, or a set of walls.
  std::uint32_t sheet = 0;
  std::uint32_t element = 0;  ///< As in Feature.
  bool is_mixed = false;      ///< It has no one description, and must be divided to get them.
  bool is_branch = false;     ///< Of a stored tree, which may be opened however small it is.
  std::optional<std::span<Cell*>> below{};
};

/// A point of a shape's core: the shape less its radius.
struct Site {
  const Cell* cell = nullptr;
  Vec3 point{};
  Vec3 place{};  ///< The coordinates that fix it, as lengths. For a solid they are the point's.
};

/// A point on a shape's surface, and an outward normal there.
struct Facing {
  Site site;
  Vec3 normal;
  bool is_smooth;  ///< Whether there is no other normal.
};

/// A smooth piece of a surface near one of its points, for proving that another crosses it.
struct Chart {
  Tangents tangents;
  double room;  ///< How far the parameters, which are lengths, may move and stay on the piece.
  double bend;  ///< As in Bezier.
};

/// A shape as a tree of cells, which grows as one query asks. All is in the shape's own frame.
class Cells {
 public:
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;
  virtual ~Cells() = default;

  /// Null if the shape is empty.
  Cell* root() const { return root_; }

  /// Cells that together hold all of the shape that `cell` holds. Its excess must not be zero.
  std::span<Cell*> below(Cell& cell) {
    if (!cell.below) {
      made_.clear();
      divide(cell);
      cell.below = keep(std::span<Cell* const>(made_));
    }
    return *cell.below;
  }

  /// A point that is proved to be in the shape, to within `error()`, and close to a point of the
  /// cell. Null if none was found.
  virtual std::optional<Site> settle(const Cell& cell, Vec3 near) const = 0;

  /// The same for a site that `toward` has moved.
  virtual std::optional<Site> confirm(const Site& site) const { return site; }

  /// The point with the coordinates of a site.
  virtual Vec3 point_at(const Site& site) const { return site.place; }

  /// One of Newton's steps from a site's place toward the place that is nearest to `target`.
  virtual Vec3 toward(const Site& site, Vec3 target) const = 0;

  /// The point of the surface that a point of the cell stands for, and of its normals the one that
  /// is most like `normal`. Null if the point is well inside.
  virtual std::optional<Facing> face(const Cell& cell, Vec3 near, Vec3 normal) const = 0;

  /// A radius of a ball about the point that the core is proved to hold, or else zero. It falls
  /// short of the greatest by about `tolerance` at most.
  virtual double room_at(Vec3 /*point*/, double /*tolerance*/) const { return 0; }

  /// True proves that the cell's part of the shape is in one piece.
  virtual bool is_connected(const Cell& cell) const { return cell.excess == 0; }

  /// True proves that the core holds the ball.
  virtual bool holds(Vec3 point, double radius) const { return room_at(point, radius) > radius; }

  /// Null unless the site is on a piece of surface that belongs to the shape.
  virtual std::optional<Chart> chart(const Site& /*site*/) const { return std::nullopt; }

  double radius() const { return radius_; }  ///< That of every cell's core.
  /// Bounds the rounding in the cells and the sites.
  double error() const { return error_; }

 protected:
  Cells() = default;

  /// Calls `add` for each cell below.
  virtual void divide(const Cell& cell) = 0;

  void add(Cell* cell) {
    if (cell != nullptr) made_.push_back(cell);
  }

  /// These last as long as the tree, and are never destroyed.
  template <class T>
  T* make(const T& value) {
    return std::construct_at(reserve<T>(1).data(), value);
  }
  template <class T>
  std::span<T> reserve(std::size_t count) {
    return {std::pmr::polymorphic_allocator<T>(&store_).allocate(count), count};
  }
  template <class T>
  std::span<T> keep(std::span<const T> values) {
    const std::span<T> copy = reserve<T>(values.size());
    std::ranges::uninitialized_copy(values, copy);
    return copy;
  }

  Cell* root_ = nullptr;
  double radius_ = 0, error_ = 0;

 private:
  std::pmr::monotonic_buffer_resource store_{1 << 13};
  std::vector<Cell*> made_;
};

}  // namespace abut::detail
