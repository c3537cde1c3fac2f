#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/contender.hpp"

namespace abut::bench {

/// Trials that are timed together.
struct Series {
  Query query;
  std::vector<Trial> trials;
};

/// Two meshes and what is asked of them.
struct Match {
  MeshData a, b;
  std::vector<Series> series{};
};

inline constexpr std::array family_names{"rooms", "links", "scans", "shells", "mates"};

/// The meshes of a family other than shells, with no series. None if $ABUT_DATA is unset.
std::optional<Match> read_meshes(const std::string& name);

/// A family's figures are geometric means over its matches. It has none if it needs $ABUT_DATA
/// and that is unset.
std::vector<Match> make_family(const std::string& name);

/// 20 · 4^levels triangles with their vertices on a sphere about the origin.
MeshData icosphere(double radius, int levels);

/// Uniformly random rotations, the same on every run.
std::vector<Pose> random_turns(int count);

}  // namespace abut::bench
