#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "abut/io.hpp"
#include "io/place.hpp"

struct aiMesh;  // NOLINT(readability-identifier-naming): Assimp's name.

namespace abut::detail {

/// A file that is fit for Assimp, which trusts its input: the counts, indices and references are
/// checked, and all but the geometry and the nodes is taken out.
struct CheckedScene {
  std::string bytes{};
  const char* extension = "";  ///< Chooses the importer.
  double scale = 1;            ///< Multiplies every length.
  /// Whether the importer's root node is one of the file's. Otherwise its transform only holds
  /// Assimp's idea of units and of which way is up, and is left out.
  bool root_is_placed = false;
  /// The names of the nodes that have geometry, counting instances. In `bytes`, each is called by
  /// its index here, since Assimp alters names and makes up missing ones.
  std::vector<std::string> names{};
  /// The faces of all the meshes, if some indices could not be checked. Assimp drops bad faces.
  std::optional<std::uint64_t> faces{};
};

/// The faces of all the meshes as one, with corners welded by position and multiplied by `scale`.
MeshData weld_assimp_meshes(std::span<aiMesh* const> meshes, double scale, const Place& place,
                            Warnings& warnings);

/// A part for each node that has faces, with corners welded by position.
Model import_with_assimp(const CheckedScene& scene, const Place& file, Warnings& warnings);

}  // namespace abut::detail
