#include <unistd.h>

#include <IFSelect_WorkLibrary.hxx>
#include <IGESCAFControl_Reader.hxx>
#include <IGESData_IGESModel.hxx>
#include <Interface_Check.hxx>
#include <Interface_CheckIterator.hxx>
#include <STEPCAFControl_ExternFile.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <StepGeom_GeometricRepresentationItem.hxx>
#include <StepRepr_ItemDefinedTransformation.hxx>
#include <StepShape_FaceSurface.hxx>
#include <StepShape_TopologicalRepresentationItem.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>

#include "io/occt/stages.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

using Numbering = std::function<std::uint64_t(const Handle(Standard_Transient)&)>;

struct CadUnit {
  const char* name;
  double millimetres;
  std::array<std::string_view, 3> spellings;
};

constexpr std::array<CadUnit, 6> cad_units{{{"um", 1e-3, {"micrometre", "um", "micron"}},
                                            {"mm", 1, {"millimetre", "mm", "millimeter"}},
                                            {"cm", 10, {"centimetre", "cm", "centimeter"}},
                                            {"m", 1000, {"metre", "m", "meter"}},
                                            {"in", 25.4, {"inch", "in", "inches"}},
                                            {"ft", 304.8, {"foot", "ft", "feet"}}}};

// OpenCASCADE converts every length to millimetres, which stay if the unit is none of these.
template <class Match>
void choose_unit(CadScene& scene, Match matches) {
  const auto unit = std::ranges::find_if(cad_units, matches);
  if (unit == cad_units.end()) return;
  scene.units = unit->name;
  scene.unit_size = unit->millimetres;
}

std::vector<std::pair<Handle(Standard_Transient), std::string>> failures_in(
    const Interface_CheckIterator& checks) {
  std::vector<std::pair<Handle(Standard_Transient), std::string>> failures;
  for (checks.Start(); checks.More(); checks.Next()) {
    const Handle(Interface_Check)& check = checks.Value();
    if (!check->HasFailed()) continue;
    const bool numbered = checks.Number() > 0 && !checks.Model().IsNull();
    failures.emplace_back(numbered ? checks.Model()->Value(checks.Number()) : check->Entity(),
                          check->CFail(1));
  }
  return failures;
}

void note_transfer_failures(const Transfer_TransientProcess& process, const Numbering& number_of,
                            CadScene& scene) {
  for (const auto& [entity, cause] : failures_in(process.CheckList(true))) {
    scene.warnings.push_back({number_of(entity), "OpenCASCADE could not convert this: " + cause});
  }
}

// Many exporters leave out names and descriptions, which OpenCASCADE counts as failures.
std::string_view serious_failure(const Interface_Check& check) {
  for (int i = 1; i <= check.NbFails(); ++i) {
    const std::string_view cause = check.CFail(i);
    if (!cause.ends_with("not a quoted String")) return cause;
  }
  return {};
}

// A damaged colour or date does no harm, but the translator follows null pointers in geometry.
void reject_damaged_step(const StepData_StepModel& model, CadScene& scene) {
  if (const Handle(Interface_Check)& whole = model.GlobalCheck(); whole->HasFailed()) {
    scene.warnings.push_back({0, std::string("OpenCASCADE reports: ") + whole->CFail(1)});
  }
  for (int i = 1; i <= model.NbEntities(); ++i) {
    const std::string failure(serious_failure(*model.Check(i, true)));
    if (failure.empty()) continue;
    const Handle(Standard_Transient)& entity = model.Value(i);
    const std::string_view type = entity->DynamicType()->Name();
    const auto id = static_cast<std::uint64_t>(model.IdentLabel(entity));
    const std::string cause = "#" + std::to_string(id) + " is damaged: " + failure;
    if (type.starts_with("StepVisual_") || type.starts_with("StepDimTol_")) continue;
    if (entity->IsKind(STANDARD_TYPE(StepGeom_GeometricRepresentationItem)) ||
        entity->IsKind(STANDARD_TYPE(StepShape_TopologicalRepresentationItem)) ||
        entity->IsKind(STANDARD_TYPE(StepRepr_ItemDefinedTransformation))) {
      throw CadFailure(id, cause);
    }
    scene.warnings.push_back({id, cause});
  }
}

// As the reader's ReadStream, but with checks before the session takes the model and walks it.
Handle(StepData_StepModel)
    load_step(const CadRequest& request, XSControl_WorkSession& session, CadScene& scene) {
  std::istringstream stream{std::string(request.text)};
  Handle(Interface_InterfaceModel) parsed;
  const int status =
      session.WorkLibrary()->ReadStream(request.file.c_str(), stream, parsed, session.Protocol());
  auto model = Handle(StepData_StepModel)::DownCast(parsed);
  if (status != 0 || model.IsNull()) {
    throw CadFailure(0, "OpenCASCADE cannot parse it: its header or its sections are damaged");
  }
  reject_damaged_step(*model, scene);
  reject_empty_lists(*model, request.text);
  session.SetModel(model);
  session.SetLoadedFile(request.file.c_str());
  constexpr int begin_transfer = 4;
  session.InitTransferReader(begin_transfer);
  return model;
}

void choose_step_unit(STEPControl_Reader& reader, CadScene& scene) {
  TColStd_SequenceOfAsciiString lengths, angles, solid_angles;
  reader.FileUnits(lengths, angles, solid_angles);
  if (lengths.IsEmpty()) {
    scene.warnings.push_back({0, "it states no unit of length; taken to be in mm"});
  }
  if (lengths.Size() != 1) return;
  choose_unit(scene, [&](const CadUnit& unit) {
    return std::ranges::any_of(unit.spellings, [&](std::string_view spelling) {
      return is_keyword(lengths.First().ToCString(), spelling);
    });
  });
}

// The IGES reader takes only a file's name, and the text may have come from a pipe.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view text) {
    std::error_code fault;
    name_ = (std::filesystem::temp_directory_path(fault) / "abut-XXXXXX").string();
    const int descriptor = fault ? -1 : mkstemp(name_.data());
    if (descriptor >= 0) {
      close(descriptor);
      if ((std::ofstream(name_, std::ios::binary) << text).flush()) return;
      unlink(name_.c_str());
    }
    throw CadFailure(0, "cannot write a temporary copy of it; check TMPDIR");
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(name_.c_str()); }

  const char* name() const { return name_.c_str(); }

 private:
  std::string name_;
};

}  // namespace

void translate_step(const CadRequest& request, Handle(TDocStd_Document) & document,
                    CadScene& scene) {
  STEPCAFControl_Reader reader;
  reader.SetColorMode(false);
  reader.SetLayerMode(false);
  reader.SetPropsMode(false);
  reader.SetSHUOMode(false);
  reader.SetGDTMode(false);
  reader.SetMatMode(false);
  reader.SetViewMode(false);
  STEPControl_Reader& plain = reader.ChangeReader();
  const Handle(StepData_StepModel) model = load_step(request, *plain.WS(), scene);
  check_step_geometry(*model, plain.WS()->Graph());
  check_step_placements(*model);
  reject_cyclic_assembly(*model);
  const Stretches stretches = take_stretches(*model);
  const bool transferred = reader.Transfer(document);
  attach_stretches(stretches, reader, *document);
  if (transferred) choose_step_unit(plain, scene);  // Units are found only through shapes.

  using Files = std::remove_cvref_t<decltype(reader.ExternFiles())>;
  for (Files::Iterator each(reader.ExternFiles()); each.More(); each.Next()) {
    const Handle(STEPCAFControl_ExternFile)& other = each.Value();
    if (other->GetTransferStatus()) continue;
    scene.warnings.push_back(
        {0, std::string("a part is left out, as its file is missing or damaged: ") +
                other->GetName()->ToCString()});
  }
  const Handle(Transfer_TransientProcess) process =
      plain.WS()->TransferReader()->TransientProcess();
  if (process.IsNull()) return;
  audit_step_usages(*model, process, scene);
  const Numbering number_of = [&](const Handle(Standard_Transient) & entity) {
    return entity.IsNull() ? 0 : model->IdentLabel(entity);
  };
  for (int i = 1; i <= model->NbEntities(); ++i) {
    const Handle(Standard_Transient)& entity = model->Value(i);
    if (entity->IsKind(STANDARD_TYPE(StepShape_FaceSurface)) &&
        TransferBRep::ShapeResult(process, entity).IsNull()) {
      scene.warnings.push_back(
          {number_of(entity),
           transferred ? "a face could not be read, or belongs to no part, and is left out"
                       : "a face could not be read"});
    }
  }
  note_transfer_failures(*process, number_of, scene);
}

void translate_iges(const CadRequest& request, Handle(TDocStd_Document) & document,
                    CadScene& scene) {
  IGESCAFControl_Reader reader;
  reader.SetColorMode(false);
  reader.SetLayerMode(false);
  if (reader.ReadFile(ScratchFile(request.text).name()) != IFSelect_RetDone) {
    throw CadFailure(0, "OpenCASCADE cannot parse it as IGES");
  }
  const Handle(IGESData_IGESModel) model = reader.IGESModel();
  const Numbering number_of = [&](const Handle(Standard_Transient) & entity) {
    return entity.IsNull() ? 0 : std::max(2 * model->Number(entity) - 1, 0);
  };
  for (int i = 1; i <= model->NbEntities(); ++i) {
    const Handle(Interface_Check)& check = model->Check(i, true);
    if (!check->HasFailed()) continue;
    scene.warnings.push_back(
        {number_of(model->Value(i)), std::string("an entity is damaged: ") + check->CFail(1)});
  }
  scale_subfigures(reader);
  reader.Transfer(document);
  // The header's unit is a multiple of the one that the transfer converts to.
  const double size = model->GlobalSection().UnitValue();
  choose_unit(scene,
              [&](const CadUnit& unit) { return std::abs(size / unit.millimetres - 1) < 1e-9; });
  const Handle(Transfer_TransientProcess) process =
      reader.WS()->TransferReader()->TransientProcess();
  if (!process.IsNull()) note_transfer_failures(*process, number_of, scene);
}

}  // namespace abut::detail
