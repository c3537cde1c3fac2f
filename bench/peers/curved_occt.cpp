// OpenCASCADE's distances and intersection curves, on one thread, for the tasks that the driver
// sends. Building the shapes and measuring the curves are not timed.

#include <BRepAlgoAPI_Cut.hxx>
#include <BRepBuilderAPI_MakeFace.hxx>
#include <BRepExtrema_DistShapeShape.hxx>
#include <BRepPrimAPI_MakeBox.hxx>
#include <BRepPrimAPI_MakeCylinder.hxx>
#include <GCPnts_AbscissaPoint.hxx>
#include <GeomAPI_IntSS.hxx>
#include <GeomAdaptor_Curve.hxx>
#include <Geom_BezierSurface.hxx>
#include <cstdio>

#include "curved/task.hpp"
#include "harness/channel.hpp"
#include "harness/timing.hpp"

namespace abut::bench {
namespace {

gp_Pnt point_of(Vec3 v) { return {v.x, v.y, v.z}; }

Handle(Geom_Surface) surface_of(const std::array<Vec3, 16>& net) {
  TColgp_Array2OfPnt poles(1, 4, 1, 4);
  for (int i = 0; i < 16; ++i) poles(i / 4 + 1, i % 4 + 1) = point_of(net[i]);
  return new Geom_BezierSurface(poles);
}

TopoDS_Shape rod(double radius, double shift, double tilt) {
  const Vec3 axis{std::sin(tilt), 0, std::cos(tilt)};
  const gp_Ax2 base(point_of(Vec3{shift, 0, 0} - axis * (peg_length / 2)), {axis.x, 0, axis.z});
  return BRepPrimAPI_MakeCylinder(base, radius, peg_length).Shape();
}

CurvedResult time_distance(const TopoDS_Shape& a, const TopoDS_Shape& b) {
  double value = 0;
  const double seconds = time_round([&] {
    const BRepExtrema_DistShapeShape gap(a, b, curved_tolerance, Extrema_ExtFlag_MIN);
    value = gap.IsDone() ? gap.Value() : NAN;
  });
  return {seconds, value};
}

CurvedResult time_task(const CurvedTask& task) {
  if (task.kind == CurvedTask::Kind::peg_distance) {
    BRepPrimAPI_MakeBox block(point_of(block_size / -2), point_of(block_size / 2));
    return time_distance(BRepAlgoAPI_Cut(block.Shape(), rod(hole_radius, 0, 0)).Shape(),
                         rod(peg_radius, task.shift, task.tilt));
  }
  const Handle(Geom_Surface) a = surface_of(task.nets[0]), b = surface_of(task.nets[1]);
  if (task.kind == CurvedTask::Kind::patch_distance) {
    return time_distance(BRepBuilderAPI_MakeFace(a, Precision::Confusion()).Shape(),
                         BRepBuilderAPI_MakeFace(b, Precision::Confusion()).Shape());
  }
  CurvedResult result{time_round([&] { const GeomAPI_IntSS timed(a, b, curved_tolerance); }), 0};
  const GeomAPI_IntSS curves(a, b, curved_tolerance);
  for (int i = 1; i <= curves.NbLines(); ++i)
    result.value += GCPnts_AbscissaPoint::Length(GeomAdaptor_Curve(curves.Line(i)), 1e-9);
  return result;
}

}  // namespace
}  // namespace abut::bench

int main() try {
  abut::bench::Channel driver(STDIN_FILENO);
  while (driver.has_more())
    driver.send(abut::bench::time_task(driver.receive<abut::bench::CurvedTask>()));
  return 0;
} catch (const Standard_Failure& failure) {
  std::fprintf(stderr, "%s\n", failure.GetMessageString());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
