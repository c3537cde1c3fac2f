#include <STEPConstruct_Assembly.hxx>
#include <STEPConstruct_Tool.hxx>
#include <StepGeom_CartesianTransformationOperator3d.hxx>
#include <StepGeom_Direction.hxx>
#include <StepRepr_NextAssemblyUsageOccurrence.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_ShapeRepresentationRelationshipWithTransformation.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>
#include <TDataStd_RealArray.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XSControl_WorkSession.hxx>

#include "io/occt/stages.hpp"

// OpenCASCADE 7.6 reads only the rigid part of a CARTESIAN_TRANSFORMATION_OPERATOR_3D: its origin
// and its first and third axes. What remains is a stretch along the part's own axes.

namespace abut::detail {
namespace {

using Operator = StepGeom_CartesianTransformationOperator3d;
using Placing = StepShape_ContextDependentShapeRepresentation;

gp_Dir direction_or(const Handle(StepGeom_Direction) & given, const gp_Dir& otherwise) {
  if (given.IsNull() || given->NbDirectionRatios() != 3) return otherwise;
  return {given->DirectionRatiosValue(1), given->DirectionRatiosValue(2),
          given->DirectionRatiosValue(3)};
}

Vec3 stretch_of(const Operator& given) {
  const double scale = given.HasScale() ? given.Scale() : 1;
  if (given.Axis2().IsNull() || given.Axis3().IsNull()) return {scale, scale, scale};
  const gp_Dir y =
      direction_or(given.Axis3(), gp::DZ()).Crossed(direction_or(given.Axis1(), gp::DX()));
  return {scale, direction_or(given.Axis2(), y).Dot(y) < 0 ? -scale : scale, scale};
}

// The label of the instance that is placed, if the transform leads from it to its assembly.
TDF_Label placed_instance(STEPCAFControl_Reader& reader, const Handle(Placing) & placing,
                          const TDocStd_Document& document) {
  const Handle(XSControl_WorkSession) session = reader.ChangeReader().WS();
  const auto owner = placing->RepresentedProductRelation();
  if (owner.IsNull()) return {};
  const auto use =
      Handle(StepRepr_NextAssemblyUsageOccurrence)::DownCast(owner->Definition().Value());
  if (use.IsNull() || STEPConstruct_Assembly::CheckSRRReversesNAUO(session->Graph(), placing)) {
    return {};
  }
  return STEPCAFControl_Reader::FindInstance(use, XCAFDoc_DocumentTool::ShapeTool(document.Main()),
                                             STEPConstruct_Tool(session),
                                             reader.GetShapeLabelMap());
}

}  // namespace

Stretches take_stretches(const StepData_StepModel& model) {
  Stretches stretches;
  for (int i = 1; i <= model.NbEntities(); ++i) {
    const Handle(Operator) given = Handle(Operator)::DownCast(model.Value(i));
    if (given.IsNull()) continue;
    const Vec3 stretch = stretch_of(*given);
    if (!(stretch.x > 0)) throw CadFailure(model.IdentLabel(given), "a scale must be positive");
    if (stretch.y != 1) stretches.emplace(model.IdentLabel(given), stretch);
    given->UnSetScale();
  }
  return stretches;
}

void attach_stretches(const Stretches& stretches, STEPCAFControl_Reader& reader,
                      const TDocStd_Document& document) {
  const Handle(StepData_StepModel) model = reader.ChangeReader().StepModel();
  Stretches unattached = stretches;
  constexpr const char* refusal = "a scale or a mirror is read only where it places an instance";
  for (int i = 1; !stretches.empty() && i <= model->NbEntities(); ++i) {
    const auto placing = Handle(Placing)::DownCast(model->Value(i));
    if (placing.IsNull()) continue;
    const auto relation = Handle(StepRepr_RepresentationRelationshipWithTransformation)::DownCast(
        placing->RepresentationRelation());
    if (relation.IsNull()) continue;
    const auto found =
        stretches.find(model->IdentLabel(relation->TransformationOperator().Value()));
    if (found == stretches.end()) continue;
    const TDF_Label instance = placed_instance(reader, placing, document);
    if (instance.IsNull()) throw CadFailure(found->first, refusal);
    const Handle(TDataStd_RealArray) factors = TDataStd_RealArray::Set(instance, 0, 2);
    for (int k = 0; k < 3; ++k) factors->SetValue(k, component(found->second, k));
    unattached.erase(found->first);
  }
  if (!unattached.empty()) throw CadFailure(unattached.begin()->first, refusal);
}

Affine stretch_at(const TDF_Label& instance) {
  Handle(TDataStd_RealArray) factors;
  if (!instance.FindAttribute(TDataStd_RealArray::GetID(), factors)) return {};
  return {{{Vec3{factors->Value(0), 0, 0}, Vec3{0, factors->Value(1), 0},
            Vec3{0, 0, factors->Value(2)}}}};
}

}  // namespace abut::detail
