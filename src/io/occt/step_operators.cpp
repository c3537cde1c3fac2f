#include <StepGeom_CartesianPoint.hxx>
#include <StepGeom_CartesianTransformationOperator3d.hxx>
#include <StepGeom_Direction.hxx>
#include <StepToGeom.hxx>
#include <TCollection_HAsciiString.hxx>
#include <gp_Trsf.hxx>

#include "io/occt/stages.hpp"

// OpenCASCADE 7.6 takes every CARTESIAN_TRANSFORMATION_OPERATOR_3D to be right-handed, and divides
// by its scale, origin and all. A mirror is a rotation with a negative scale, so each operator has
// a twin that OpenCASCADE turns into what the original means. The outcome is checked.

namespace abut::detail {
namespace {

using Operator = StepGeom_CartesianTransformationOperator3d;

gp_Dir direction_or(const Handle(StepGeom_Direction) & given, const gp_Dir& otherwise) {
  if (given.IsNull() || given->NbDirectionRatios() != 3) return otherwise;
  return {given->DirectionRatiosValue(1), given->DirectionRatiosValue(2),
          given->DirectionRatiosValue(3)};
}

Handle(StepGeom_Direction) step_direction(const gp_Dir& direction) {
  const Handle(TColStd_HArray1OfReal) ratios = new TColStd_HArray1OfReal(1, 3);
  for (int i = 1; i <= 3; ++i) ratios->SetValue(i, direction.Coord(i));
  Handle(StepGeom_Direction) made = new StepGeom_Direction;
  made->Init(new TCollection_HAsciiString, ratios);
  return made;
}

// Whether OpenCASCADE now reads the operator as x -> origin + scale · axes · x.
bool restate(const Handle(Operator) & given) {
  // The axes are completed as by base_axis in ISO 10303-42.
  const gp_Dir z = direction_or(given->Axis3(), gp::DZ());
  const gp_Dir near_x =
      direction_or(given->Axis1(), z.IsParallel(gp::DX(), 1e-12) ? gp::DY() : gp::DX());
  const gp_Dir y = z.Crossed(near_x), x = y.Crossed(z);
  const bool mirrored = direction_or(given->Axis2(), y).Dot(y) < 0;
  const double scale = given->HasScale() ? given->Scale() : 1;
  if (!mirrored && scale == 1) return true;
  gp_Trsf read;
  if (!(scale > 0) || given->LocalOrigin()->NbCoordinates() != 3) return false;

  const double factor = mirrored ? -scale : scale;
  const Handle(StepGeom_CartesianPoint) origin = given->LocalOrigin();
  const Handle(StepGeom_CartesianPoint) moved = new StepGeom_CartesianPoint;
  moved->Init3D(new TCollection_HAsciiString, origin->CoordinatesValue(1) / factor,
                origin->CoordinatesValue(2) / factor, origin->CoordinatesValue(3) / factor);
  given->Init(new TCollection_HAsciiString, true, step_direction(mirrored ? -x : x), true,
              step_direction(y), moved, true, 1 / factor, true, step_direction(mirrored ? -z : z));
  if (!StepToGeom::MakeTransformation3d(given, read)) return false;
  const gp_Mat meant(x.XYZ() * scale, y.XYZ() * factor, z.XYZ() * scale);
  const gp_Mat fault = read.VectorialPart() - meant;
  return fault.Row(1).Modulus() + fault.Row(2).Modulus() + fault.Row(3).Modulus() < 1e-9 * scale;
}

}  // namespace

void restate_operators(const StepData_StepModel& model) {
  for (int i = 1; i <= model.NbEntities(); ++i) {
    const Handle(Operator) given = Handle(Operator)::DownCast(model.Value(i));
    if (!given.IsNull() && !restate(given)) {
      throw CadFailure(model.IdentLabel(given), "this scaled or mirrored placement can't be read");
    }
  }
}

}  // namespace abut::detail
