#pragma once

#include <cstddef>
#include <memory>

#include "abut/query.hpp"
#include "abut/shape.hpp"

namespace abut::detail {

/// What a Shape points to. It never changes in any way that a query could see.
class Geometry {
 public:
  Geometry() = default;
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  virtual ~Geometry() = default;

  virtual Aabb bounds(const Pose& pose) const = 0;
  virtual std::size_t bytes() const = 0;
};

/// The library's way into its public handles.
struct Access {
  /// Null for the empty set.
  static const std::shared_ptr<const Geometry>& geometry(const Shape& shape) {
    return shape.geometry_;
  }
  static Shape shape(std::shared_ptr<const Geometry> geometry) {
    Shape result;
    result.geometry_ = std::move(geometry);
    return result;
  }
  static std::unique_ptr<WarmStart>& state(Cache& cache) { return cache.state_; }
};

}  // namespace abut::detail
