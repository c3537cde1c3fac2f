#include <BRepBndLib.hxx>
#include <BRepBuilderAPI_Sewing.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS_Compound.hxx>

#include "io/occt/stages.hpp"

namespace abut::detail {
namespace {

std::vector<TopoDS_Shape> pieces_of(const TopoDS_Shape& shape, TopAbs_ShapeEnum kind,
                                    TopAbs_ShapeEnum not_within) {
  std::vector<TopoDS_Shape> pieces;
  for (TopExp_Explorer piece(shape, kind, not_within); piece.More(); piece.Next()) {
    pieces.push_back(piece.Current());
  }
  return pieces;
}

TopoDS_Shape sewn(const TopoDS_Shape& sheets) {
  // Exporters fit each face's outline separately, to about this share of the part's size.
  constexpr double seam_share = 1e-5;
  BRepBuilderAPI_Sewing sewing(std::max(seam_share * diagonal_of(sheets), Precision::Confusion()));
  sewing.Add(sheets);
  sewing.Perform();
  const TopoDS_Shape& result = sewing.SewedShape();
  return result.IsNull() ? sheets : result;
}

}  // namespace

TopoDS_Shape compound_of(const std::vector<TopoDS_Shape>& shapes) {
  const BRep_Builder builder;
  TopoDS_Compound compound;
  builder.MakeCompound(compound);
  for (const TopoDS_Shape& shape : shapes) builder.Add(compound, shape);
  return compound;
}

double diagonal_of(const TopoDS_Shape& shape) {
  Bnd_Box box;
  BRepBndLib::Add(shape, box, false);
  if (box.IsOpen()) box = box.FinitePart();
  return box.IsVoid() ? 0 : std::sqrt(box.SquareExtent());
}

SortedBodies sort_bodies(const TopoDS_Shape& shape) {
  SortedBodies bodies{pieces_of(shape, TopAbs_SOLID, TopAbs_SHAPE), {}};
  const auto sort_sheets = [&](const TopoDS_Shape& sheets) {
    bodies.open = pieces_of(sheets, TopAbs_FACE, TopAbs_SHELL);
    for (const TopoDS_Shape& shell : pieces_of(sheets, TopAbs_SHELL, TopAbs_SOLID)) {
      (BRep_Tool::IsClosed(shell) ? bodies.closed : bodies.open).push_back(shell);
    }
  };
  sort_sheets(shape);
  if (bodies.open.size() > 1) sort_sheets(sewn(compound_of(bodies.open)));
  return bodies;
}

}  // namespace abut::detail
