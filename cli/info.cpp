#include <algorithm>
#include <utility>

#include "assembly.hpp"
#include "boxes.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

// Vertices that no triangle uses are no part of the shape.
Aabb bounds_of(const Model& model) {
  Aabb all = nowhere;
  for (const ModelPart& part : model.parts) {
    const MeshData& data = model.meshes[part.mesh];
    for (const Triangle& triangle : data.triangles) {
      for (const std::uint32_t corner : triangle) {
        const Vec3 p = part.pose.apply(data.vertices[corner]);
        enclose(all, {p, p});
      }
    }
  }
  return all;
}

ModelSummary summarise_scene(const InputFile& input) {
  const Scene scene = open_scene(input.file);
  ModelSummary summary{.file = input.file,
                       .file_format = "scene",
                       .units = scene.units,
                       .closed = std::ranges::all_of(scene.bodies, &SceneBody::closed),
                       .bounds = nowhere,
                       .parts = describe_parts(input, scene)};
  for (const SceneBody& body : scene.bodies) {
    summary.triangles += body.triangles;
    summary.vertices += body.vertices;
    enclose(summary.bounds, body.shape.bounds(body.pose));
  }
  return summary;
}

ModelSummary summarise_model(const InputFile& input) {
  ModelFile source = open_model(input.file);
  ModelSummary summary{.file = source.file,
                       .file_format = source.model.format,
                       .units = source.model.units,
                       .bounds = bounds_of(source.model),
                       .parts = describe_parts(input, source.model)};
  for (const ModelPart& part : source.model.parts) {
    summary.triangles += source.model.meshes[part.mesh].triangles.size();
    summary.vertices += source.model.meshes[part.mesh].vertices.size();
  }
  // Parts that are open one by one, such as the faces of a box, may be closed together.
  summary.closed =
      std::ranges::all_of(summary.parts, &PartSummary::closed) ||
      (summary.parts.size() > 1 && has_inside(merge_parts(std::move(source.model)), source.file));
  return summary;
}

const char* yes_or_no(bool answer) { return answer ? "yes" : "no"; }

void print_summary(const ModelSummary& summary) {
  const Aabb& box = summary.bounds;
  const bool empty = box.lo.x > box.hi.x;
  print_text(aligned({{"file", summary.file},
                      {"format", summary.file_format},
                      {"units", summary.units.empty() ? "not stated" : summary.units},
                      {"triangles", std::to_string(summary.triangles)},
                      {"vertices", std::to_string(summary.vertices)},
                      {"closed", yes_or_no(summary.closed)},
                      {"bounds", empty ? "none" : show(box.lo) + " to " + show(box.hi)},
                      {"size", empty ? "none" : show(box.hi - box.lo)},
                      {"parts", std::to_string(summary.parts.size())}},
                     "<<"));
  if (summary.parts.size() < 2) return;
  std::vector<std::vector<std::string>> rows{{"part", "triangles", "closed"}};
  for (const PartSummary& part : summary.parts) {
    rows.push_back({part.name, std::to_string(part.triangles), yes_or_no(part.closed)});
  }
  print_line("");
  print_text(aligned(std::move(rows), "<><"));
}

}  // namespace

Status run_info(const InfoArguments& arguments) {
  const std::string stem = std::filesystem::path(arguments.file).stem().string();
  const InputFile input{.file = arguments.file, .label = harmless(stem), .alone = true};
  ModelSummary summary =
      is_scene_file(input.file) ? summarise_scene(input) : summarise_model(input);
  make_names_unique(summary.parts);
  if (arguments.json) {
    print_text(to_json(summary));
  } else {
    print_summary(summary);
  }
  return Status::nothing_found;
}

}  // namespace abut::cli
