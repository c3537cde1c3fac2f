#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "abut/clash.hpp"

// What `info` and `clash` find out, and the JSON for it.

namespace abut::cli {

struct PartSummary {
  std::string name{}, file{};
  std::size_t triangles = 0;
  bool closed = false;
};

struct ModelSummary {
  std::string file{}, file_format{};
  std::string units{};  ///< Empty if unknown.
  std::size_t triangles = 0, vertices = 0;
  bool closed = false;
  Aabb bounds{};
  std::vector<PartSummary> parts{};
};

struct ClashSummary {
  std::string units{};  ///< Empty if unknown.
  std::vector<PartSummary> parts{};
  ClashReport report{};
};

std::string to_json(const ModelSummary& summary);
std::string to_json(const ClashSummary& summary);

}  // namespace abut::cli
