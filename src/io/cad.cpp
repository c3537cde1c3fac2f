#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "io/cad_module.hpp"
#include "io/exchange_file.hpp"
#include "io/iges_lines.hpp"
#include "io/limits.hpp"
#include "io/readers.hpp"
#include "io/weld.hpp"
#include "io/words.hpp"
#include "math/require.hpp"

namespace abut::detail {
namespace {

// A triangle with two corners in one place, as at the pole of a sphere, is left out.
MeshData welded_body(const MeshData& faces, double unit_size, const Place& file) {
  Welder welder;
  welder.reserve(faces.triangles.size());
  for (const Triangle& triangle : faces.triangles) {
    Corners corners;
    for (int i = 0; i < 3; ++i) {
      corners[i] = faces.vertices[triangle[i]] / unit_size;
      if (!in_range(corners[i])) reject_vertex(corners[i], file);
    }
    const auto& [a, b, c] = corners;
    if (a != b && b != c && c != a) welder.add(corners);
  }
  return welder.finish();
}

Model read_cad(CadEntry entry, const CadRequest& request,
               const std::function<Place(std::uint64_t)>& place_of, Warnings& warnings) {
  const Place file{request.file};
  CadScene scene;
  entry(request, scene);
  if (scene.error) place_of(scene.error->entity).fail(scene.error->cause);
  for (const CadNote& note : scene.warnings) warnings.add(place_of(note.entity), note.cause);

  std::vector<MeshData> meshes;
  meshes.reserve(scene.bodies.size());
  for (CadBody& body : scene.bodies) {
    meshes.push_back(welded_body(std::exchange(body.mesh, {}), scene.unit_size, file));
  }
  double sag = 0;
  for (auto& [name, body, transform] : scene.instances) {
    transform.shift = transform.shift / scene.unit_size;
    sag = std::max(sag, scene.bodies[body].sag * length(transform.linear.row[0]));
  }
  Model model = place_meshes(std::move(meshes), scene.instances, file);
  if (model.parts.empty() && !scene.warnings.empty()) {
    place_of(scene.warnings[0].entity).fail("no faces: " + scene.warnings[0].cause);
  }
  model.units = scene.units;
  model.sag = sag / scene.unit_size;
  return model;
}

}  // namespace

Model read_step(const ReadOptions& options, ByteSource& source, Warnings& warnings) {
  const Place file{source.name()};
  const CadEntry entry = load_cad_module(file, "STEP");
  const ExchangeFile step(decoded(source.read_rest(max_scene_bytes)), file);
  step.reject_loops();
  for (const Entity& entity : step.entities()) {
    if (entity.type == "TESSELLATED_SOLID" || entity.type == "TESSELLATED_SHELL") {
      warnings.add(step.place(entity), fmt::format("a {} is not read", entity.type));
    }
  }
  const auto place_of = [&](std::uint64_t id) {
    const Entity* const entity = step.find(id);
    return entity != nullptr ? step.place(*entity) : file;
  };
  return read_cad(entry, {CadFormat::step, source.name(), step.text(), options.sag}, place_of,
                  warnings);
}

Model read_iges(const ReadOptions& options, ByteSource& source, Warnings& warnings) {
  const Place file{source.name()};
  const CadEntry entry = load_cad_module(file, "IGES");
  const IgesLines iges = check_iges(decoded(source.read_rest(max_scene_bytes)), file);
  const auto place_of = [&](std::uint64_t line) {
    return line > 0 ? at_line(file.file, iges.lines_before_directory + line) : file;
  };
  return read_cad(entry, {CadFormat::iges, source.name(), iges.text, options.sag}, place_of,
                  warnings);
}

}  // namespace abut::detail
