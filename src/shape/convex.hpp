#pragma once

#include <atomic>
#include <memory>

#include "convex/core.hpp"
#include "shape/geometry.hpp"

namespace abut::detail {

class FeatureGraph;

/// A primitive or a hull.
class Convex final : public Geometry {
 public:
  static constexpr Kind own_kind = Kind::convex;

  explicit Convex(const Core& core, std::unique_ptr<const Hull> hull = nullptr);
  ~Convex() override;

  Aabb bounds(const Pose& pose) const override;
  std::size_t bytes() const override;
  Moments moments() const override;
  MeshData tessellate(const TessellateOptions& options) const override;

  const Core& core() const { return core_; }
  bool is_polytope() const {
    return core_.kind == Core::Kind::box || core_.kind == Core::Kind::hull;
  }

  /// For a polytope. It is built on first use.
  const FeatureGraph& feature_graph() const {
    const FeatureGraph* const graph = graph_.load(std::memory_order_acquire);
    return graph != nullptr ? *graph : build_feature_graph();
  }

 private:
  const FeatureGraph& build_feature_graph() const;

  Core core_;
  std::unique_ptr<const Hull> hull_;
  mutable std::atomic<const FeatureGraph*> graph_ = nullptr;  // Owned.
};

/// The twelve outward triangles of a box about the origin.
MeshData box_surface(Vec3 half);

}  // namespace abut::detail
