#include <fmt/core.h>

#include <array>
#include <map>

#include "io/ifc_item.hpp"
#include "io/ifc_placement.hpp"
#include "io/limits.hpp"
#include "io/readers.hpp"
#include "io/weld.hpp"
#include "io/words.hpp"

// An IFC file's elements, names, units and placements. Their solids are left to Assimp.

namespace abut::detail {
namespace {

// The attributes of IfcProduct, which are the same in every version.
constexpr std::size_t ifc_name = 2, ifc_object_placement = 5, ifc_representation = 6;

// In metres or radians.
double ifc_unit_size(const ExchangeFile& ifc, const Entity* unit) {
  constexpr std::array<std::pair<std::string_view, double>, 8> prefixes{{{"$", 1},
                                                                         {".MICRO.", 1e-6},
                                                                         {".MILLI.", 1e-3},
                                                                         {".CENTI.", 1e-2},
                                                                         {".DECI.", 0.1},
                                                                         {".DECA.", 10},
                                                                         {".HECTO.", 100},
                                                                         {".KILO.", 1e3}}};
  double size = 1;
  while (unit->type.starts_with("IFCCONVERSIONBASEDUNIT")) {
    const Entity& measure = ifc.required(*unit, 3);
    size *= ifc.number(measure, 0);
    unit = &ifc.required(measure, 1);
  }
  for (const auto& [prefix, factor] : prefixes) {
    if (unit->type == "IFCSIUNIT" && ifc.argument(*unit, 2) == prefix && size > 0)
      return size * factor;
  }
  ifc.place(*unit).fail(fmt::format("#{} is not a unit of any known size", unit->id));
}

std::optional<double> ifc_project_unit(const ExchangeFile& ifc, std::string_view kind) {
  const auto project = std::ranges::find(ifc.entities(), "IFCPROJECT", &Entity::type);
  const Entity* const units = project == ifc.entities().end() ? nullptr : ifc.optional(*project, 8);
  if (units == nullptr) return std::nullopt;
  for (const std::uint64_t id : ifc.references(*units)) {
    const std::vector<std::string_view> values = list_items(ifc.find(id)->arguments);
    if (values.size() > 1 && values[1] == kind) return ifc_unit_size(ifc, ifc.find(id));
  }
  return std::nullopt;
}

// The name of a unit, and what to multiply the file's lengths by. An unusual one becomes metres.
std::pair<std::string, double> ifc_named_unit(std::optional<double> metres) {
  constexpr std::array<std::pair<const char*, double>, 5> named{
      {{"um", 1e-6}, {"mm", 1e-3}, {"cm", 1e-2}, {"in", 0.0254}, {"ft", 0.3048}}};
  if (!metres) return {"", 1};
  for (const auto& [name, size] : named) {
    if (std::abs(*metres / size - 1) < 1e-9) return {name, 1};
  }
  return {"m", *metres};
}

bool is_ifc_matter(std::string_view type) {
  constexpr std::array<std::string_view, 9> immaterial{
      "IFCOPENINGELEMENT", "IFCOPENINGSTANDARDCASE", "IFCVOIDINGFEATURE",
      "IFCSPACE",          "IFCSPATIALZONE",         "IFCANNOTATION",
      "IFCGRID",           "IFCVIRTUALELEMENT",      "IFCDISTRIBUTIONPORT"};
  return std::ranges::find(immaterial, type) == immaterial.end();
}

Affine ifc_inverse(const Affine& transform) {
  const auto& [a, b, c] = transform.linear.row;
  const double volume = dot(cross(a, b), c);
  const Mat3 back =
      transposed(Mat3{{cross(b, c) / volume, cross(c, a) / volume, cross(a, b) / volume}});
  return {back, -(back * transform.shift)};
}

class IfcReader {
 public:
  IfcReader(const ExchangeFile& ifc, std::optional<double> sag, Warnings& warnings)
      : ifc_(ifc),
        warnings_(warnings),
        mesher_(ifc, ifc_project_unit(ifc, ".PLANEANGLEUNIT.").value_or(1), sag) {
    for (const Entity& entity : ifc.entities()) {
      if (entity.type != "IFCRELVOIDSELEMENT") continue;
      openings_[ifc.required(entity, 4).id].push_back(&ifc.required(entity, 5));
    }
  }

  Model read(const Place& file) && {
    for (const Entity& entity : ifc_.entities()) {
      if (is_ifc_matter(entity.type) && shape_of(entity) != nullptr) add_element(entity);
    }
    if (instances_.empty() && !first_fault_.empty()) faulty_.fail("no faces: " + first_fault_);
    const auto [units, scale] = ifc_named_unit(ifc_project_unit(ifc_, ".LENGTHUNIT."));
    for (MeshData& mesh : meshes_) {
      for (Vec3& vertex : mesh.vertices) vertex = vertex * scale;
    }
    for (MeshInstance& instance : instances_) {
      instance.mesh_in_world.shift = instance.mesh_in_world.shift * scale;
    }
    Model model = place_meshes(std::move(meshes_), instances_, file);
    model.units = units;
    model.sag = sag_ * scale;
    return model;
  }

 private:
  const Entity* shape_of(const Entity& entity) const {
    const auto is_shape = [&](std::uint64_t id) {
      return ifc_.find(id)->type == "IFCPRODUCTDEFINITIONSHAPE";
    };
    if (std::ranges::none_of(ifc_.references(entity), is_shape)) return nullptr;
    const std::vector<std::string_view> values = list_items(entity.arguments);
    if (values.size() <= ifc_representation || !values[ifc_representation].starts_with('#'))
      return nullptr;
    return ifc_.optional(entity, ifc_representation);
  }

  std::string name_of(const Entity& element) const {
    const std::string name = exchange_string(ifc_.argument(element, ifc_name));
    if (!name.empty()) return name.substr(0, max_name_bytes);
    return fmt::format("{} {}", element.type, exchange_string(ifc_.argument(element, 0)));
  }

  void warn(const Entity& element, std::string_view cause) {
    const std::string text = fmt::format("element \"{}\": {}", name_of(element), cause);
    warnings_.add(ifc_.place(element), text);
    if (!first_fault_.empty()) return;
    first_fault_ = text;
    faulty_ = ifc_.place(element);
  }

  void gather(const Entity& representation, const Affine& placement, std::size_t depth,
              std::vector<IfcItem>& items) {
    for (const std::string_view value : list_items(ifc_.argument(representation, 3))) {
      const Entity& item = ifc_.target(representation, value);
      if (item.type != "IFCMAPPEDITEM") {
        items.push_back({&item, placement});
        continue;
      }
      budget_.enter(depth, ifc_.place(item));
      const Entity& map = ifc_.required(item, 0);
      gather(ifc_.required(map, 1),
             placement * ifc_operator(ifc_, ifc_.required(item, 1)) *
                 ifc_axes(ifc_, ifc_.required(map, 0)),
             depth + 1, items);
    }
  }

  // The items of the body, in the world. Axes, footprints and bounding boxes are not matter.
  std::vector<IfcItem> body_of(const Entity& element) {
    std::vector<IfcItem> items;
    const auto placement = ifc_placement(ifc_, ifc_.optional(element, ifc_object_placement));
    const Entity* const shape = shape_of(element);
    if (!placement) {
      warn(element, "it is placed on a grid or an alignment, and is left out");
      return items;
    }
    for (const std::string_view wanted : {"body", "body-fallback", "facetation", "surface", ""}) {
      if (shape == nullptr || !items.empty()) break;
      for (const std::string_view value : list_items(ifc_.argument(*shape, 2))) {
        const Entity& representation = ifc_.target(*shape, value);
        if (is_keyword(exchange_string(ifc_.argument(representation, 1)), wanted)) {
          gather(representation, *placement, 0, items);
        }
      }
    }
    if (items.empty()) warn(element, "it has no body, and is left out");
    return items;
  }

  // An item without openings is meshed once, however many elements have it.
  std::optional<std::size_t> mesh_of(const Entity& element, const IfcItem& item,
                                     std::vector<IfcItem> openings) {
    const Affine into_item = ifc_inverse(item.placement);
    for (IfcItem& opening : openings) opening.placement = into_item * opening.placement;
    const auto is_distorted = [](const IfcItem& o) { return !is_rigid(o.placement.linear); };
    if (std::erase_if(openings, is_distorted) > 0) {
      warn(element, "a scaled or mirrored opening is not cut out of it");
    }
    Meshed own;
    Meshed& meshed = openings.empty() ? shared_[item.entity->id] : own;
    if (!meshed.mesh) {
      IfcFacets facets = mesher_.facets(*item.entity, openings, warnings_);
      meshed = {meshes_.size(), facets.sag, std::move(facets.fault)};
      meshes_.push_back(std::move(facets.mesh));
    }
    if (!meshed.fault.empty()) warn(element, meshed.fault);
    for (const Vec3& axis : transposed(item.placement.linear).row) {
      sag_ = std::max(sag_, meshed.sag * length(axis));
    }
    return meshes_[*meshed.mesh].triangles.empty() ? std::nullopt : meshed.mesh;
  }

  void add_element(const Entity& element) {
    budget_.enter(0, ifc_.place(element));
    std::vector<IfcItem> openings;
    for (const Entity* opening : openings_[element.id]) {
      std::ranges::copy(body_of(*opening), std::back_inserter(openings));
    }
    std::vector<MeshInstance> pieces;
    for (const IfcItem& item : body_of(element)) {
      if (const auto mesh = mesh_of(element, item, openings)) {
        pieces.push_back({"", *mesh, item.placement});
      }
    }
    if (pieces.empty()) return;
    instances_.push_back(
        {name_of(element), joined(pieces, ifc_.place(element)), pieces[0].mesh_in_world});
  }

  // All the pieces as one mesh, in the frame of the first.
  std::size_t joined(const std::vector<MeshInstance>& pieces, const Place& place) {
    if (pieces.size() == 1) return pieces[0].mesh;
    const Affine into_first = ifc_inverse(pieces[0].mesh_in_world);
    std::vector<std::size_t> key;
    bool together = true;
    for (const auto& [name, mesh, placement] : pieces) {
      key.push_back(mesh);
      together = together && placement.shift == pieces[0].mesh_in_world.shift &&
                 placement.linear.row == pieces[0].mesh_in_world.linear.row;
    }
    if (together) {
      const auto [entry, is_new] = joined_.try_emplace(key, meshes_.size());
      if (!is_new) return entry->second;
    }
    Welder welder;
    for (const auto& [name, mesh, placement] : pieces) {
      const Affine move = together ? Affine{} : into_first * placement;
      const MeshData piece = transformed(meshes_[mesh], move, place);
      for (const auto& [a, b, c] : piece.triangles) {
        welder.add({piece.vertices[a], piece.vertices[b], piece.vertices[c]});
      }
    }
    meshes_.push_back(welder.finish());
    return meshes_.size() - 1;
  }

  struct Meshed {
    std::optional<std::size_t> mesh{};
    double sag = 0;
    std::string fault{};
  };

  const ExchangeFile& ifc_;
  Warnings& warnings_;
  IfcMesher mesher_;
  NodeBudget budget_;
  std::map<std::uint64_t, std::vector<const Entity*>> openings_;
  std::map<std::uint64_t, Meshed> shared_;
  std::map<std::vector<std::size_t>, std::size_t> joined_;
  std::vector<MeshData> meshes_;
  std::vector<MeshInstance> instances_;
  double sag_ = 0;
  std::string first_fault_;
  Place faulty_;
};

}  // namespace

Model read_ifc(const ReadOptions& options, ByteSource& source, Warnings& warnings) {
  const Place file{source.name()};
  const ExchangeFile ifc(decoded(source.read_rest(max_scene_bytes)), file);
  ifc.reject_loops();
  return IfcReader(ifc, options.sag, warnings).read(file);
}

}  // namespace abut::detail
