#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

// A process plant as a scene file, in which every mate and every fault is known from its making.

namespace abut::test {

struct PlantedPair {
  std::string kind{};
  double distance = 0, depth = 0;
};

struct Plant {
  /// What `abut clash` is to be given as --clearance.
  static constexpr double clearance = 0.01;

  std::size_t parts = 0, triangles = 0, faults = 0;
  std::map<std::pair<std::string, std::string>, PlantedPair> pairs{};
};

/// Writes plant.json and its meshes to `folder`: `spools` pipes, each with two flanges, a collar
/// and a beam, and a fault in one of every `fault_spacing`, of each class in turn.
Plant write_plant(const std::filesystem::path& folder, std::size_t spools,
                  std::size_t fault_spacing);

/// The first way in which a JSON report differs from the plant, or nothing.
std::string first_difference(const Plant& plant, const std::filesystem::path& report);

}  // namespace abut::test
