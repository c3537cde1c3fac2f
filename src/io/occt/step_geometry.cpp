#include <Interface_EntityIterator.hxx>
#include <StepGeom_Axis1Placement.hxx>
#include <StepGeom_Axis2Placement2d.hxx>
#include <StepGeom_Axis2Placement3d.hxx>
#include <StepGeom_CartesianPoint.hxx>
#include <StepGeom_CartesianTransformationOperator3d.hxx>
#include <StepGeom_Direction.hxx>
#include <StepGeom_GeomRepContextAndGlobUnitAssCtxAndGlobUncertaintyAssCtx.hxx>
#include <StepGeom_GeometricRepresentationContext.hxx>
#include <StepGeom_GeometricRepresentationContextAndGlobalUnitAssignedContext.hxx>
#include <StepGeom_Surface.hxx>
#include <StepShape_Face.hxx>
#include <StepShape_ShapeRepresentation.hxx>

#include "io/occt/stages.hpp"

// Given a point or a direction of the wrong dimension, OpenCASCADE 7.6 follows a null pointer, or
// puts a default in its place without a word.

namespace abut::detail {
namespace {

template <class Context>
bool has_two_dimensions(const Handle(StepRepr_RepresentationContext) & given) {
  const auto context = Handle(Context)::DownCast(given);
  return !context.IsNull() && context->CoordinateSpaceDimension() == 2;
}

// How many numbers a point or a direction has.
std::optional<int> dimension_of(const Handle(Standard_Transient) & entity) {
  if (const auto point = Handle(StepGeom_CartesianPoint)::DownCast(entity)) {
    return point->NbCoordinates();
  }
  if (const auto direction = Handle(StepGeom_Direction)::DownCast(entity)) {
    return direction->NbDirectionRatios();
  }
  return std::nullopt;
}

bool is_always_spatial(const Handle(Standard_Transient) & entity) {
  return entity->IsKind(STANDARD_TYPE(StepGeom_Axis2Placement3d)) ||
         entity->IsKind(STANDARD_TYPE(StepGeom_Axis1Placement)) ||
         entity->IsKind(STANDARD_TYPE(StepGeom_CartesianTransformationOperator3d)) ||
         entity->IsKind(STANDARD_TYPE(StepGeom_Surface)) ||
         entity->IsKind(STANDARD_TYPE(StepShape_Face)) || is_spatial_shape(entity);
}

// What keeps an entity from being a piece of 3-D geometry, if anything does.
std::string spatial_fault(const Handle(Standard_Transient) & entity) {
  if (entity->IsKind(STANDARD_TYPE(StepGeom_Axis2Placement2d))) return "is a 2-D placement";
  if (dimension_of(entity).value_or(3) != 3) return "does not have three coordinates";
  if (const auto direction = Handle(StepGeom_Direction)::DownCast(entity)) {
    if (!std::isnormal(ratios_of(*direction).SquareModulus())) {
      return "is a direction whose length is zero or out of range";
    }
  }
  return {};
}

}  // namespace

// A curve in a surface's parameters is in a representation of its own, so it is not reached.
bool is_step_geometry(const Handle(Standard_Transient) & entity) {
  const std::string_view type = entity->DynamicType()->Name();
  return !entity->IsKind(STANDARD_TYPE(StepRepr_Representation)) &&
         (type.starts_with("StepGeom_") || type.starts_with("StepShape_"));
}

gp_XYZ ratios_of(const StepGeom_Direction& direction) {
  return {direction.DirectionRatiosValue(1), direction.DirectionRatiosValue(2),
          direction.DirectionRatiosValue(3)};
}

bool is_spatial_shape(const Handle(Standard_Transient) & entity) {
  const auto shape = Handle(StepShape_ShapeRepresentation)::DownCast(entity);
  if (shape.IsNull()) return false;
  const Handle(StepRepr_RepresentationContext) space = shape->ContextOfItems();
  return !has_two_dimensions<StepGeom_GeometricRepresentationContext>(space) &&
         !has_two_dimensions<StepGeom_GeometricRepresentationContextAndGlobalUnitAssignedContext>(
             space) &&
         !has_two_dimensions<StepGeom_GeomRepContextAndGlobUnitAssCtxAndGlobUncertaintyAssCtx>(
             space);
}

void check_step_geometry(const StepData_StepModel& model, const Interface_Graph& graph) {
  std::vector<bool> reached(model.NbEntities() + 1);
  std::vector<int> pending;
  for (int i = model.NbEntities(); i >= 1; --i) {
    const Handle(Standard_Transient)& entity = model.Value(i);
    reached[i] = is_always_spatial(entity);
    if (reached[i]) pending.push_back(i);
  }
  while (!pending.empty()) {
    const Handle(Standard_Transient)& user = model.Value(pending.back());
    pending.pop_back();
    for (const Interface_EntityIterator each = graph.Shareds(user); each.More(); each.Next()) {
      const Handle(Standard_Transient)& used = each.Value();
      const int number = model.Number(used);
      if (reached[number] || !is_step_geometry(used)) continue;
      if (const std::string fault = spatial_fault(used); !fault.empty()) {
        throw CadFailure(model.IdentLabel(used), step_name(model, used) + " " + fault + ", but " +
                                                     step_name(model, user) + " uses it in 3-D");
      }
      reached[number] = true;
      pending.push_back(number);
    }
  }
}

}  // namespace abut::detail
