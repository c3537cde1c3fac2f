#include <Precision.hxx>
#include <StepGeom_Axis2Placement3d.hxx>
#include <StepGeom_CartesianTransformationOperator3d.hxx>
#include <StepRepr_ItemDefinedTransformation.hxx>
#include <StepRepr_MappedItem.hxx>
#include <StepRepr_PropertyDefinition.hxx>
#include <StepRepr_Representation.hxx>
#include <StepRepr_RepresentationMap.hxx>
#include <StepRepr_RepresentationRelationshipWithTransformation.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>
#include <StepShape_ShapeDefinitionRepresentation.hxx>
#include <set>

#include "io/occt/stages.hpp"

// OpenCASCADE 7.6 takes a transform that it can't make sense of for the identity, and chooses its
// own x axis if the file's is along z. Either would move a part.

namespace abut::detail {
namespace {

using AxesOperator = StepGeom_CartesianTransformationOperator3d;

void require_crossing(const StepData_StepModel& model, const Handle(Standard_Transient) & frame,
                      const Handle(StepGeom_Direction) & z, const Handle(StepGeom_Direction) & x) {
  if (x.IsNull()) return;
  const gp_Dir up = z.IsNull() ? gp::DZ() : gp_Dir(ratios_of(*z));
  if (!up.IsParallel(ratios_of(*x), Precision::Angular())) return;
  throw CadFailure(model.IdentLabel(frame),
                   step_name(model, frame) + " places a part, but its axes are parallel");
}

void require_frame(const StepData_StepModel& model, const Handle(Standard_Transient) & user,
                   const Handle(Standard_Transient) & given) {
  if (const auto frame = Handle(StepGeom_Axis2Placement3d)::DownCast(given)) {
    require_crossing(model, frame, frame->Axis(), frame->RefDirection());
    return;
  }
  if (given.IsNull()) {
    throw CadFailure(model.IdentLabel(user), step_name(model, user) + " has no usable placement");
  }
  throw CadFailure(model.IdentLabel(given), step_name(model, given) +
                                                " is not an AXIS2_PLACEMENT_3D, but " +
                                                step_name(model, user) + " places a part with it");
}

void check_transform(const StepData_StepModel& model,
                     const Handle(StepRepr_RepresentationRelationshipWithTransformation) & link) {
  const Handle(Standard_Transient) transform = link->TransformationOperator().Value();
  if (const auto pair = Handle(StepRepr_ItemDefinedTransformation)::DownCast(transform)) {
    require_frame(model, pair, pair->TransformItem1());
    require_frame(model, pair, pair->TransformItem2());
  } else if (const auto axes = Handle(AxesOperator)::DownCast(transform)) {
    require_crossing(model, axes, axes->Axis3(), axes->Axis1());
  } else {
    throw CadFailure(model.IdentLabel(link), step_name(model, link) + " has no 3-D transformation");
  }
}

void check_mapped_items(const StepData_StepModel& model, const StepRepr_Representation& shape) {
  for (int i = 1; !shape.Items().IsNull() && i <= shape.NbItems(); ++i) {
    const auto item = Handle(StepRepr_MappedItem)::DownCast(shape.ItemsValue(i));
    if (item.IsNull()) continue;
    const Handle(StepRepr_RepresentationMap) source = item->MappingSource();
    if (source.IsNull() || source->MappedRepresentation().IsNull()) {
      throw CadFailure(model.IdentLabel(item), step_name(model, item) + " has no shape to place");
    }
    if (!is_spatial_shape(source->MappedRepresentation())) continue;
    if (const auto axes = Handle(AxesOperator)::DownCast(item->MappingTarget())) {
      require_crossing(model, axes, axes->Axis3(), axes->Axis1());
    } else {
      require_frame(model, source, source->MappingOrigin());
      require_frame(model, item, item->MappingTarget());
    }
  }
}

// The transfer goes from each placement to its two shapes, and from those to their products.
void check_placed_shapes(const StepData_StepModel& model) {
  std::set<Handle(StepRepr_Representation)> placed;
  for (int i = 1; i <= model.NbEntities(); ++i) {
    const auto placing =
        Handle(StepShape_ContextDependentShapeRepresentation)::DownCast(model.Value(i));
    if (placing.IsNull() || placing->RepresentationRelation().IsNull()) continue;
    const auto link = placing->RepresentationRelation();
    if (link->Rep1().IsNull() || link->Rep2().IsNull()) {
      throw CadFailure(model.IdentLabel(link),
                       step_name(model, link) + " does not join two shapes");
    }
    placed.insert({link->Rep1(), link->Rep2()});
  }
  for (int i = 1; i <= model.NbEntities(); ++i) {
    const auto owner = Handle(StepShape_ShapeDefinitionRepresentation)::DownCast(model.Value(i));
    if (owner.IsNull() || !placed.contains(owner->UsedRepresentation())) continue;
    if (!owner->Definition().PropertyDefinition().IsNull()) continue;
    throw CadFailure(model.IdentLabel(owner),
                     step_name(model, owner) + " names no product for its shape");
  }
}

}  // namespace

void check_step_placements(const StepData_StepModel& model) {
  check_placed_shapes(model);
  for (int i = 1; i <= model.NbEntities(); ++i) {
    const Handle(Standard_Transient)& entity = model.Value(i);
    const auto link =
        Handle(StepRepr_RepresentationRelationshipWithTransformation)::DownCast(entity);
    if (!link.IsNull() && is_spatial_shape(link->Rep1()) && is_spatial_shape(link->Rep2())) {
      check_transform(model, link);
    } else if (is_spatial_shape(entity)) {
      check_mapped_items(model, *Handle(StepRepr_Representation)::DownCast(entity));
    }
  }
}

}  // namespace abut::detail
