#pragma once

#include <string_view>
#include <vector>

#include "io/json_field.hpp"
#include "io/json_writer.hpp"
#include "io/mesh_cache.hpp"

namespace abut::detail {

/// Runs one query and adds the fields of its answer. Throws Error with the path of a bad field.
/// Returns the keys that were given but only mean something to another kind of query.
std::vector<std::string_view> answer_query(const JsonField& query, MeshCache& meshes,
                                           JsonWriter& answer);

}  // namespace abut::detail
