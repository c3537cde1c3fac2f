#include <nlohmann/json.hpp>

#include "reports.hpp"

namespace abut::cli {
namespace {

using Json = nlohmann::ordered_json;

// Readers rely on it. It changes only if a field changes its meaning.
constexpr int format_version = 1;

// Adding zero turns -0 into 0.
Json point_json(Vec3 point) { return {point.x + 0.0, point.y + 0.0, point.z + 0.0}; }

Json units_json(const std::string& units) { return units.empty() ? Json() : Json(units); }

Json parts_json(const std::vector<PartSummary>& parts) {
  Json list = Json::array();
  for (const PartSummary& part : parts) {
    list.push_back({{"name", part.name},
                    {"triangles", part.triangles},
                    {"closed", part.closed},
                    {"file", part.file}});
  }
  return list;
}

// A file's name need not be UTF-8.
std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string to_json(const ModelSummary& summary) {
  return one_line({{"format", format_version},
                   {"file", summary.file},
                   {"file_format", summary.file_format},
                   {"units", units_json(summary.units)},
                   {"triangles", summary.triangles},
                   {"vertices", summary.vertices},
                   {"closed", summary.closed},
                   {"bounds", {point_json(summary.bounds.lo), point_json(summary.bounds.hi)}},
                   {"parts", parts_json(summary.parts)}});
}

std::string to_json(const ClashSummary& summary) {
  Json clashes = Json::array();
  for (const Clash& clash : summary.report.clashes) {
    clashes.push_back({{"a", summary.parts[clash.a].name},
                       {"b", summary.parts[clash.b].name},
                       {"class", std::string(to_string(clash.kind))},
                       {"distance", clash.distance},
                       {"depth", clash.depth},
                       {"point", point_json(clash.point)}});
  }
  return one_line({{"format", format_version},
                   {"units", units_json(summary.units)},
                   {"tolerance", summary.report.tolerance},
                   {"parts", parts_json(summary.parts)},
                   {"clashes", std::move(clashes)}});
}

}  // namespace abut::cli
