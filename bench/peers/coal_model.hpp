#pragma once

#include <coal/BVH/BVH_model.h>

#include <memory>
#include <vector>

#include "abut/shape.hpp"

namespace abut::bench {

inline coal::Vec3s coal_vector(Vec3 v) { return {v.x, v.y, v.z}; }

inline coal::Transform3s coal_pose(const Pose& pose) {
  return {coal::Matrix3s(Eigen::Matrix<double, 3, 3, Eigen::RowMajor>(pose.matrix().data())),
          coal_vector(pose.xyz())};
}

template <class Volume>
std::unique_ptr<coal::BVHModel<Volume>> coal_model(const MeshData& data) {
  std::vector<coal::Vec3s> vertices;
  std::vector<coal::Triangle> triangles;
  vertices.reserve(data.vertices.size());
  triangles.reserve(data.triangles.size());
  for (const Vec3& v : data.vertices) vertices.emplace_back(v.x, v.y, v.z);
  for (const Triangle& t : data.triangles) triangles.emplace_back(t[0], t[1], t[2]);
  auto model = std::make_unique<coal::BVHModel<Volume>>();
  model->beginModel(triangles.size(), vertices.size());
  model->addSubModel(vertices, triangles);
  model->endModel();
  return model;
}

}  // namespace abut::bench
