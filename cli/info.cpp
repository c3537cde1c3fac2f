#include <algorithm>
#include <limits>
#include <utility>

#include "assembly.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

// Vertices that no triangle uses are no part of the shape.
Aabb bounds_of(const Model& model) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Vec3 lo{infinity, infinity, infinity}, hi = -lo;
  for (const ModelPart& part : model.parts) {
    const MeshData& data = model.meshes[part.mesh];
    for (const Triangle& triangle : data.triangles) {
      for (const std::uint32_t corner : triangle) {
        const Vec3 p = part.pose.apply(data.vertices[corner]);
        lo = {std::min(lo.x, p.x), std::min(lo.y, p.y), std::min(lo.z, p.z)};
        hi = {std::max(hi.x, p.x), std::max(hi.y, p.y), std::max(hi.z, p.z)};
      }
    }
  }
  return {lo, hi};
}

ModelSummary summarise(ModelFile source) {
  ModelSummary summary{.file = source.file,
                       .file_format = source.model.format,
                       .units = source.model.units,
                       .bounds = bounds_of(source.model),
                       .parts = describe_parts({&source, 1})};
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
  print_table({{"file", summary.file},
               {"format", summary.file_format},
               {"units", summary.units.empty() ? "not stated" : summary.units},
               {"triangles", std::to_string(summary.triangles)},
               {"vertices", std::to_string(summary.vertices)},
               {"closed", yes_or_no(summary.closed)},
               {"bounds", show(summary.bounds.lo) + " to " + show(summary.bounds.hi)},
               {"size", show(summary.bounds.hi - summary.bounds.lo)},
               {"parts", std::to_string(summary.parts.size())}},
              "<<");
  if (summary.parts.size() == 1) return;
  std::vector<std::vector<std::string>> rows{{"part", "triangles", "closed"}};
  for (const PartSummary& part : summary.parts) {
    rows.push_back({part.name, std::to_string(part.triangles), yes_or_no(part.closed)});
  }
  print_line("");
  print_table(std::move(rows), "<><");
}

}  // namespace

Status run_info(const InfoArguments& arguments) {
  const ModelSummary summary = summarise(open_model(arguments.file));
  if (arguments.json) {
    print_line(to_json(summary));
  } else {
    print_summary(summary);
  }
  return Status::nothing_found;
}

}  // namespace abut::cli
