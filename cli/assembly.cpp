#include "assembly.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "output.hpp"

namespace abut::cli {
namespace {

std::string name_of(const ModelFile& source, std::size_t index, bool several_files) {
  // Two stems that differ only in bytes that JSON can't hold must not come out the same.
  std::string stem = harmless(std::filesystem::path(source.file).stem().string());
  if (source.model.parts.size() == 1) return stem;
  std::string name = source.model.parts[index].name;
  if (name.empty()) name = fmt::format("part {}", index + 1);
  return several_files ? fmt::format("{}/{}", stem, name) : name;
}

// The first of a name keeps it. Later ones get #2, #3 and so on, passing over names in use.
void make_names_unique(std::vector<PartSummary>& parts) {
  std::set<std::string> taken;
  for (const PartSummary& part : parts) taken.insert(part.name);
  std::map<std::string, std::size_t> last_number;
  for (PartSummary& part : parts) {
    const auto [entry, is_first] = last_number.emplace(part.name, 1);
    if (is_first) continue;
    do {
      part.name = fmt::format("{}#{}", entry->first, ++entry->second);
    } while (!taken.insert(part.name).second);
  }
}

}  // namespace

std::vector<PartSummary> describe_parts(std::span<const ModelFile> models) {
  std::vector<PartSummary> parts;
  for (const ModelFile& source : models) {
    std::vector<std::optional<bool>> closed(source.model.meshes.size());
    for (std::size_t i = 0; i < source.model.parts.size(); ++i) {
      const std::size_t index = source.model.parts[i].mesh;
      const MeshData& data = source.model.meshes[index];
      if (!closed[index].has_value()) closed[index] = has_inside(data, source.file);
      parts.push_back({.name = name_of(source, i, models.size() > 1),
                       .file = source.file,
                       .triangles = data.triangles.size(),
                       .closed = *closed[index]});
    }
  }
  make_names_unique(parts);
  return parts;
}

std::vector<Part> build_parts(std::vector<ModelFile> models,
                              std::span<const PartSummary> summaries) {
  std::vector<Part> parts;
  for (auto& [file, model] : models) {
    std::vector<std::optional<Shape>> shapes(model.meshes.size());
    for (const ModelPart& part : model.parts) {
      std::optional<Shape>& shape = shapes[part.mesh];
      if (!shape) {
        shape =
            build_mesh(std::move(model.meshes[part.mesh]), summaries[parts.size()].closed, file);
      }
      parts.push_back({*shape, part.pose});
    }
  }
  return parts;
}

}  // namespace abut::cli
