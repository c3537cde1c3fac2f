#include "assembly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "abut/error.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace abut::cli {
namespace {

PartSummary named_part(const InputFile& input, const std::string& own, std::size_t index) {
  const std::string name = own.empty() ? fmt::format("part {}", index + 1) : own;
  return {.name = input.alone ? name : fmt::format("{}/{}", input.label, name),
          .file = input.file,
          .named_by_order = own.empty()};
}

void add_model(const InputFile& input, Model model, Assembly& assembly) {
  std::vector<PartSummary> summaries = describe_parts(input, model);
  std::ranges::move(model.warnings, std::back_inserter(assembly.warnings));
  if (!model.patches.empty()) {
    assembly.parts.push_back({merge_patches(std::move(model))});
    assembly.summaries.push_back(std::move(summaries[0]));
    return;
  }
  assembly.sag = std::max(assembly.sag, model.sag);
  std::vector<std::optional<Shape>> shapes(model.meshes.size());
  for (std::size_t i = 0; i < model.parts.size(); ++i) {
    const ModelPart& part = model.parts[i];
    std::optional<Shape>& shape = shapes[part.mesh];
    if (!shape)
      shape = build_mesh(std::move(model.meshes[part.mesh]), summaries[i].closed, input.file);
    assembly.parts.push_back({*shape, part.pose});
    assembly.summaries.push_back(std::move(summaries[i]));
  }
}

void add_scene(const InputFile& input, const Scene& scene, Assembly& assembly) {
  assembly.sag = std::max(assembly.sag, scene.sag);
  for (PartSummary& summary : describe_parts(input, scene))
    assembly.summaries.push_back(std::move(summary));
  for (const SceneBody& body : scene.bodies) assembly.parts.push_back({body.shape, body.pose});
  std::ranges::copy(scene.warnings, std::back_inserter(assembly.warnings));
  for (const auto& file : scene.files) assembly.files_in_scenes.push_back(file.string());
}

}  // namespace

Scene open_scene(const std::string& file) {
  Scene scene = read_scene(file, {.solid = true});
  if (!scene.cloths.empty())
    scene.warnings.push_back(file + ": its cloths are left out, as only simulate takes them");
  std::ranges::for_each(scene.warnings, print_warning);
  return scene;
}

std::vector<PartSummary> describe_parts(const InputFile& input, const Model& model) {
  std::vector<PartSummary> parts;
  std::vector<std::optional<bool>> closed(model.meshes.size());
  for (const ModelPart& part : model.parts) {
    const MeshData& data = model.meshes[part.mesh];
    if (!closed[part.mesh].has_value())
      closed[part.mesh] = model.patches.empty() && has_inside(data, input.file);
    parts.push_back(model.parts.size() == 1 ? PartSummary{input.label, input.file}
                                            : named_part(input, part.name, parts.size()));
    parts.back().triangles = data.triangles.size();
    parts.back().closed = *closed[part.mesh];
  }
  return parts;
}

std::vector<PartSummary> describe_parts(const InputFile& input, const Scene& scene) {
  std::vector<PartSummary> parts;
  for (const SceneBody& body : scene.bodies) {
    parts.push_back(named_part(input, body.name, parts.size()));
    parts.back().triangles = body.triangles;
    parts.back().closed = body.closed;
  }
  return parts;
}

void make_names_unique(std::vector<PartSummary>& parts) {
  // The last number given to each name, or 0 until its first part is met.
  std::unordered_map<std::string, std::size_t> numbers(2 * parts.size());
  for (const PartSummary& part : parts) numbers.emplace(part.name, 0);
  for (PartSummary& part : parts) {
    std::size_t& number = numbers[part.name];
    if (++number == 1) continue;
    while (!numbers.emplace(fmt::format("{}#{}", part.name, number), 0).second) ++number;
    part.name += fmt::format("#{}", number);
    part.named_by_order = true;
  }
}

Assembly load_assembly(std::span<const InputFile> inputs, const ReadOptions& options) {
  std::vector<Scene> scenes;
  std::vector<ModelFile> models;
  // A scene's shapes are built as it is read, so models are converted to its unit. An empty model
  // at the head of the list stands for it.
  for (const InputFile& input : inputs) {
    if (!is_scene_file(input.file)) continue;
    const std::string& units = scenes.emplace_back(open_scene(input.file)).units;
    if (models.empty()) models.push_back({input.file, {.units = units}});
    if (units != models[0].model.units) {
      throw Error(fmt::format("{} is in {} but {} is in {}; scenes must share one unit", input.file,
                              units, models[0].file, models[0].model.units));
    }
  }
  std::size_t next_model = models.size(), next_scene = 0;
  ProgressBar reading("reading");
  for (const InputFile& input : inputs) {
    reading.show(models.size(), inputs.size());
    if (!is_scene_file(input.file)) models.push_back(open_model(input.file, options));
  }
  Assembly assembly{.units = unify_units(models)};
  ProgressBar building("building");
  for (const InputFile& input : inputs) {
    building.show(next_model, models.size());
    if (is_scene_file(input.file)) {
      add_scene(input, scenes[next_scene++], assembly);
    } else {
      add_model(input, std::move(models[next_model++].model), assembly);
    }
  }
  make_names_unique(assembly.summaries);
  return assembly;
}

}  // namespace abut::cli
