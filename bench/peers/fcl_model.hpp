#pragma once

#include <fcl/geometry/bvh/BVH_model.h>

#include <memory>
#include <vector>

#include "abut/shape.hpp"

namespace abut::bench {

template <class Volume>
std::unique_ptr<fcl::BVHModel<Volume>> fcl_model(const MeshData& data) {
  std::vector<fcl::Vector3d> vertices;
  std::vector<fcl::Triangle> triangles;
  vertices.reserve(data.vertices.size());
  triangles.reserve(data.triangles.size());
  for (const Vec3& v : data.vertices) vertices.emplace_back(v.x, v.y, v.z);
  for (const Triangle& t : data.triangles) triangles.emplace_back(t[0], t[1], t[2]);
  auto model = std::make_unique<fcl::BVHModel<Volume>>();
  model->beginModel(static_cast<int>(triangles.size()), static_cast<int>(vertices.size()));
  model->addSubModel(vertices, triangles);
  model->endModel();
  return model;
}

}  // namespace abut::bench
