#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "abut/io.hpp"

namespace abut::detail {

/// An `o` or a `g` line. It names the triangles up to the next one of its kind.
struct Heading {
  std::string name{};
  std::size_t first_triangle = 0;
};

/// Divides an OBJ's mesh into parts: by its objects or, if it has none, by its groups when those
/// are separate bodies. A lone part keeps all the vertices; otherwise each has those that it uses.
Model divide_into_parts(MeshData mesh, const std::vector<Heading>& objects,
                        const std::vector<Heading>& groups);

}  // namespace abut::detail
