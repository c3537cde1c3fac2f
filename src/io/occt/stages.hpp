#pragma once

#include <STEPCAFControl_Reader.hxx>
#include <StepData_StepModel.hxx>
#include <TDocStd_Document.hxx>
#include <TopoDS_Shape.hxx>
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
