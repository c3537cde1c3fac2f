#pragma once

#include <StepData_StepModel.hxx>
#include <TDocStd_Document.hxx>
#include <TopoDS_Shape.hxx>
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

/// Restates the placements that scale or mirror, so that OpenCASCADE reads them as STEP means them.
void restate_operators(const StepData_StepModel& model);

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
