#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/line_reader.hpp"

namespace abut::detail {

struct PlyType {
  std::size_t bytes = 0;
  double (*load)(std::string_view, std::endian) = nullptr;
};

struct PlyProperty {
  enum class Role { x, y, z, polygon, strips, other };

  Role role = Role::other;
  PlyType type{};
  std::optional<PlyType> length_type{};  ///< Present for a list.
};

struct PlyElement {
  std::string name{};  ///< In lower case.
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties{};
  Place place{};
};

struct PlyHeader {
  std::optional<std::endian> order{};  ///< Absent for ASCII.
  std::vector<PlyElement> elements{};
  std::uint64_t vertex_count = 0;
};

/// Reads through "end_header". At most one element is "vertex", and it has an x, a y and a z.
PlyHeader read_ply_header(LineReader& lines, Warnings& warnings);

}  // namespace abut::detail
