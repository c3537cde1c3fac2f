#include <TDF_LabelSequence.hxx>
#include <TDataStd_Name.hxx>
#include <TopExp_Explorer.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <map>

#include "io/limits.hpp"
#include "io/occt/stages.hpp"

namespace abut::detail {
namespace {

Affine affine_of(const TopLoc_Location& location) {
  const gp_Trsf& t = location.Transformation();
  const auto row = [&](int i) { return Vec3{t.Value(i, 1), t.Value(i, 2), t.Value(i, 3)}; };
  return {{{row(1), row(2), row(3)}}, {t.Value(1, 4), t.Value(2, 4), t.Value(3, 4)}};
}

// XCAF calls an unnamed instance "=>[0:1:1:5]", and an unnamed shape by its kind.
std::string label_name(const TDF_Label& label) {
  Handle(TDataStd_Name) attribute;
  if (!label.FindAttribute(TDataStd_Name::GetID(), attribute)) return {};
  TCollection_AsciiString utf8(attribute->Get());
  utf8.LeftAdjust();
  utf8.RightAdjust();
  std::string name = utf8.ToCString();
  if (name.starts_with("=>") || name == "COMPOUND" || name == "ASSEMBLY") return {};
  if (name == "SOLID") return "solid";
  if (name == "SHELL") return "shell";
  return name.substr(0, max_name_bytes);
}

std::string instance_name(const std::string& product, const std::string& instance) {
  if (instance.find(product) != std::string::npos) return instance;
  return instance.empty() ? product : product + ":" + instance;
}

std::string joined_path(const std::string& path, const std::string& name) {
  return path.empty() || name.empty() ? path + name : path + "/" + name;
}

class Flattener {
 public:
  explicit Flattener(CadScene& scene) : scene_(scene) {}

  void add_all(const TDF_LabelSequence& labels, const std::string& path, const Affine& parent,
               std::size_t depth) {
    std::vector<TopoDS_Shape> loose_faces;
    for (int i = 1; i <= labels.Size(); ++i) {
      const TDF_Label& label = labels(i);
      if (depth > max_node_depth || ++nodes_ > max_nodes) {
        throw CadFailure(0, "the assembly has more than " + std::to_string(max_nodes) +
                                " instances, or is nested more than " +
                                std::to_string(max_node_depth) + " deep");
      }
      TDF_Label product = label;
      const bool is_instance = XCAFDoc_ShapeTool::GetReferredShape(label, product);
      const std::string name = joined_path(
          path, instance_name(label_name(product), is_instance ? label_name(label) : ""));
      const Affine placed =
          is_instance
              ? parent * affine_of(XCAFDoc_ShapeTool::GetLocation(label)) * stretch_at(label)
              : parent;
      const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(product);
      TDF_LabelSequence components;
      if (XCAFDoc_ShapeTool::GetComponents(product, components) && !components.IsEmpty()) {
        add_all(components, name, placed, depth + 1);
      } else if (shape.IsNull() || !TopExp_Explorer(shape, TopAbs_FACE).More()) {
        scene_.warnings.push_back({0, "part \"" + name + "\" has no faces, and is left out"});
      } else if (shape.ShapeType() == TopAbs_FACE && labels.Size() > 1) {
        loose_faces.push_back(XCAFDoc_ShapeTool::GetShape(label));
      } else {
        add_part(shape, name, placed, depth == 0);
      }
    }
    if (!loose_faces.empty()) add_part(compound_of(loose_faces), path, parent, true);
  }

  std::vector<ExactBody> finish() && { return std::move(bodies_); }

 private:
  struct Piece {
    std::string suffix;
    std::size_t body;
    Affine in_part;
  };

  // The solids of an assembly's part stay together, since nobody can move one without the others.
  // Outside an assembly, they are all the parts that there are. A sheet would cost the solids
  // their inside, so it is always set apart.
  std::vector<Piece> divide(const TopoDS_Shape& shape, const std::string& name, bool each_apart) {
    SortedBodies sorted = sort_bodies(shape);
    const bool mixed = !sorted.closed.empty() && !sorted.open.empty();
    std::vector<Piece> pieces;
    const auto add = [&](std::vector<TopoDS_Shape> shapes, const std::string& kind, bool named) {
      if (!each_apart && shapes.size() > 1) shapes = {compound_of(shapes)};
      for (std::size_t i = 0; i < shapes.size(); ++i) {
        std::string suffix = named ? kind : "";
        if (shapes.size() > 1) suffix = kind + " " + std::to_string(i + 1);
        const auto [entry, is_new] = body_of_.try_emplace(shapes[i].TShape(), bodies_.size());
        if (is_new) bodies_.push_back({shapes[i].Located({}), joined_path(name, suffix)});
        pieces.push_back({suffix, entry->second, affine_of(shapes[i].Location())});
      }
    };
    add(std::move(sorted.closed), "solid", false);
    add(std::move(sorted.open), "shell", mixed);
    return pieces;
  }

  void add_part(const TopoDS_Shape& shape, const std::string& name, const Affine& placed,
                bool each_apart) {
    const auto [entry, is_new] = pieces_of_.try_emplace(shape.TShape());
    if (is_new) entry->second = divide(shape.Located({}), name, each_apart);
    for (const auto& [suffix, body, in_part] : entry->second) {
      scene_.instances.push_back(
          {joined_path(name, suffix), body, placed * affine_of(shape.Location()) * in_part});
    }
  }

  CadScene& scene_;
  std::size_t nodes_ = 0;
  std::vector<ExactBody> bodies_;
  std::map<Handle(TopoDS_TShape), std::size_t> body_of_;
  std::map<Handle(TopoDS_TShape), std::vector<Piece>> pieces_of_;
};

}  // namespace

std::vector<ExactBody> flatten_assembly(const TDocStd_Document& document, CadScene& scene) {
  TDF_LabelSequence roots;
  XCAFDoc_DocumentTool::ShapeTool(document.Main())->GetFreeShapes(roots);
  Flattener flattener(scene);
  flattener.add_all(roots, "", {}, 0);
  return std::move(flattener).finish();
}

}  // namespace abut::detail
