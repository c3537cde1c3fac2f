#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "abut/shape.hpp"

// Reading scene files, as docs/scenes.md describes them. Link abut::io.

namespace abut {

struct SceneBody {
  std::string name{};  ///< Valid UTF-8; empty if the file gives none.
  Shape shape{};       ///< Shared by all bodies that describe it in the same words.
  Pose pose{};         ///< At the start: that of its first keyframe, if it has any.
  std::size_t triangles = 0, vertices = 0;  ///< Of the meshes in it. A primitive has none.
  bool closed = true;                       ///< Whether none of those meshes has a gap.
};

struct Scene {
  std::string units = "m";
  std::vector<SceneBody> bodies{};
  std::vector<std::filesystem::path> files{};  ///< The model files that its shapes came from.
  std::vector<std::string> warnings{};         ///< What was skipped or is in another unit.
  double sag = 0;  ///< The greatest Model::sag of those files, as they were scaled.
};

struct SceneOptions {
  bool solid = false;  ///< Makes every closed mesh solid, whatever the file says.
};

/// Reads the bodies, loading each model file once. The keys for simulation are checked, and not
/// returned. Throws Error with the file, the JSON path and the cause.
Scene read_scene(const std::filesystem::path& file, const SceneOptions& options = {});

}  // namespace abut
