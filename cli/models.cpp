#include "models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>
#include <optional>
#include <string_view>
#include <utility>

#include "abut/error.hpp"
#include "naming.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

// Every unit is a whole number of micrometres, so a ratio of two is rounded only once.
std::optional<double> micrometres_in(std::string_view units) {
  constexpr std::array<std::pair<std::string_view, double>, 8> known{{{"um", 1},
                                                                      {"mm", 1e3},
                                                                      {"cm", 1e4},
                                                                      {"dm", 1e5},
                                                                      {"m", 1e6},
                                                                      {"km", 1e9},
                                                                      {"in", 25'400},
                                                                      {"ft", 304'800}}};
  for (const auto& [name, size] : known) {
    if (name == units) return size;
  }
  return std::nullopt;
}

void convert(ModelFile& source, const ModelFile& reference) {
  Model& model = source.model;
  const std::string& units = reference.model.units;
  const std::optional<double> from = micrometres_in(model.units), to = micrometres_in(units);
  if (!from || !to) {
    throw Error(fmt::format("{}: its unit, {}, can't be converted to the {} of {}", source.file,
                            model.units, units, reference.file));
  }
  print_warning(fmt::format("{}: converted from {} to {}, the unit of {}", source.file, model.units,
                            units, reference.file));
  // Dividing by 1000 is rounded once, where multiplying by 0.001 is rounded twice.
  const auto converted = [&](Vec3 v) {
    return *from > *to ? v * (*from / *to) : v / (*to / *from);
  };
  for (MeshData& mesh : model.meshes) {
    std::ranges::transform(mesh.vertices, mesh.vertices.begin(), converted);
  }
  for (ModelPart& part : model.parts) {
    part.pose = Pose::from_matrix(converted(part.pose.xyz()), part.pose.matrix());
  }
  model.sag *= *from / *to;
  model.units = units;
}

PlacedModel place(ModelFile source, const PlacedFile& placed, bool solid) {
  if (!source.model.patches.empty()) {
    if (solid)
      print_warning(source.file + ": patches have no inside, so only their surface counts");
    const Shape patches = naming(source.file, [&] {
      return merge_patches(std::move(source.model), placed.scale.value_or(Vec3{1, 1, 1}));
    });
    return {{patches, placed.pose}, true};
  }
  MeshData data = merge_parts(std::move(source.model));
  if (const std::optional<Vec3>& scale = placed.scale) {
    for (Vec3& v : data.vertices) v = {v.x * scale->x, v.y * scale->y, v.z * scale->z};
  }
  if (solid && !has_inside(data, source.file)) {
    print_warning(source.file + ": not closed, so only its surface counts");
    solid = false;
  }
  return {{build_mesh(std::move(data), solid, source.file), placed.pose}};
}

}  // namespace

ModelFile open_model(const std::string& file, const ReadOptions& options) {
  try {
    ModelFile opened{file, read_model(file, options)};
    std::ranges::for_each(opened.model.warnings, print_warning);
    return opened;
  } catch (const std::bad_alloc&) {
    throw Error(file + ": out of memory");
  }
}

std::string unify_units(std::span<ModelFile> models) {
  const auto unstated = [](const ModelFile& source) { return source.model.units.empty(); };
  const auto reference = std::ranges::find_if_not(models, unstated);
  if (reference == models.end()) return {};
  const std::string& units = reference->model.units;
  for (ModelFile& source : models) {
    if (unstated(source)) {
      print_warning(fmt::format("{}: states no unit; taken to be in {}, like {}", source.file,
                                units, reference->file));
    } else if (source.model.units != units) {
      convert(source, *reference);
    }
  }
  return units;
}

bool has_inside(const MeshData& data, const std::string& file) {
  return naming(file, [&] { return is_closed(data.vertices, data.triangles); });
}

Shape build_mesh(MeshData data, bool solid, const std::string& file) {
  return naming(file, [&] {
    return mesh(std::move(data.vertices), std::move(data.triangles), {.solid = solid});
  });
}

Pair load_pair(const PairArguments& arguments) {
  std::array<ModelFile, 2> models{open_model(arguments.a.file), open_model(arguments.b.file)};
  auto& [a, b] = models;
  Pair pair;
  // A scale is most often a conversion by hand, which must not be made a second time.
  if (!arguments.a.scale && !arguments.b.scale) {
    pair.units = unify_units(models);
  } else if (!a.model.units.empty() && !b.model.units.empty() && a.model.units != b.model.units) {
    print_warning(fmt::format("{} is in {} and {} is in {}; only the given scale is applied",
                              a.file, a.model.units, b.file, b.model.units));
  }
  pair.a = place(std::move(a), arguments.a, arguments.solid);
  pair.b = place(std::move(b), arguments.b, arguments.solid);
  return pair;
}

}  // namespace abut::cli
