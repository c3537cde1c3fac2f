#pragma once

#include <Interface_Graph.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <StepData_StepModel.hxx>
#include <StepGeom_Direction.hxx>
#include <TDocStd_Document.hxx>
#include <TopoDS_Shape.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_Reader.hxx>
#include <map>
#include <stdexcept>

#include "io/cad_module.hpp"

// The stages from a file's text to triangles. Lengths are in millimetres throughout.

namespace abut::detail {

/// Ends the reading of a file.
struct CadFailure : std::runtime_error {
  CadFailure(std::uint64_t at, const std::string& cause) : runtime_error(cause), entity(at) {}
  std::uint64_t entity;  ///< As in CadNote.
};

/// Fills the document, and gives the scene its units and a warning for whatever is left out.
void translate_step(const CadRequest& request, Handle(TDocStd_Document) & document,
                    CadScene& scene);
void translate_iges(const CadRequest& request, Handle(TDocStd_Document) & document,
                    CadScene& scene);

/// As the file has it, such as "#12".
inline std::string step_name(const StepData_StepModel& model,
                             const Handle(Standard_Transient) & entity) {
  return std::string("#").append(std::to_string(model.IdentLabel(entity)));
}

/// Whether this is a shape representation that is not stated to be 2-D.
bool is_spatial_shape(const Handle(Standard_Transient) & entity);

/// Whether this is geometry or topology, as opposed to a representation, a product or a style.
bool is_step_geometry(const Handle(Standard_Transient) & entity);

/// Refuses geometry that has an empty list. The text is the model's, without comments.
void reject_empty_lists(const StepData_StepModel& model, std::string_view text);

/// The direction must have three.
gp_XYZ ratios_of(const StepGeom_Direction& direction);

/// Refuses points, directions and placements that don't suit the 3-D geometry that uses them.
void check_step_geometry(const StepData_StepModel& model, const Interface_Graph& graph);

/// Refuses transforms that don't say where their part goes. The geometry must have been checked.
void check_step_placements(const StepData_StepModel& model);

/// Refuses an assembly that contains itself, at any depth.
void reject_cyclic_assembly(const StepData_StepModel& model);

/// Warns of each usage of a part, and each placement, that the transfer did not carry out.
void audit_step_usages(const StepData_StepModel& model,
                       const Handle(Transfer_TransientProcess) & process, CadScene& scene);

/// The scale along each axis of the STEP operators that scale or mirror, by their numbers.
using Stretches = std::map<int, Vec3>;

/// These are taken before the transfer, and after it are attached to the instances that they place.
Stretches take_stretches(const StepData_StepModel& model);
void attach_stretches(const Stretches& stretches, STEPCAFControl_Reader& reader,
                      const TDocStd_Document& document);

/// What to apply to an instance before its location.
Affine stretch_at(const TDF_Label& instance);

/// Prepares the scaled subfigures of an IGES file for the transfer.
void scale_subfigures(XSControl_Reader& reader);

/// The exact shape of a CadBody, and the name of its first instance.
struct ExactBody {
  TopoDS_Shape shape;
  std::string name;
};

/// Fills in the scene's instances, and returns the bodies that they refer to.
std::vector<ExactBody> flatten_assembly(const TDocStd_Document& document, CadScene& scene);

struct SortedBodies {
  std::vector<TopoDS_Shape> closed, open;
};

/// The solids and sheets of a shape, with loose faces sewn together.
SortedBodies sort_bodies(const TopoDS_Shape& shape);

TopoDS_Shape compound_of(const std::vector<TopoDS_Shape>& shapes);
double diagonal_of(const TopoDS_Shape& shape);

/// Fills in the scene's bodies. Without `sag`, it is chosen from the size of the largest.
void facet_bodies(const std::vector<ExactBody>& bodies, std::optional<double> sag, CadScene& scene);

}  // namespace abut::detail
