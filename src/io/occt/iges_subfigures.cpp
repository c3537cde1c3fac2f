#include <BRepBuilderAPI_Transform.hxx>
#include <IGESBasic_SingularSubfigure.hxx>
#include <IGESBasic_SubfigureDef.hxx>
#include <TransferBRep.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>

#include "io/limits.hpp"
#include "io/occt/stages.hpp"

// OpenCASCADE 7.6 drops an instance of a subfigure that has a scale. Each is made an instance at
// full size, of a stand-in whose shape is a scaled copy.

namespace abut::detail {
namespace {

void scale_subfigure(XSControl_Reader& reader, const Handle(Standard_Transient) & entity,
                     std::size_t depth, std::size_t& visits) {
  const auto instance = Handle(IGESBasic_SingularSubfigure)::DownCast(entity);
  if (instance.IsNull() || instance->Subfigure().IsNull()) return;
  if (depth > max_node_depth || ++visits > max_node_depth * max_nodes) {
    throw CadFailure(0, "a subfigure contains itself, or subfigures are nested too deep");
  }
  const Handle(IGESBasic_SubfigureDef) figure = instance->Subfigure();
  for (int i = 1; i <= figure->NbEntities(); ++i) {
    scale_subfigure(reader, figure->AssociatedEntity(i), depth + 1, visits);
  }
  if (!instance->HasScaleFactor() || instance->ScaleFactor() == 1) return;
  if (!reader.TransferEntity(figure) || reader.NbShapes() == 0) return;
  gp_Trsf scaling;
  scaling.SetScale({}, instance->ScaleFactor());
  BRepBuilderAPI_Transform scaled(reader.Shape(reader.NbShapes()), scaling, true);
  reader.ClearShapes();
  const Handle(IGESBasic_SubfigureDef) stand_in = new IGESBasic_SubfigureDef;
  stand_in->Init(figure->Depth(), figure->Name(), {});
  TransferBRep::SetShapeResult(reader.WS()->TransferReader()->TransientProcess(), stand_in,
                               scaled.Shape());
  instance->Init(stand_in, instance->Translation(), false, 1);
}

}  // namespace

void scale_subfigures(XSControl_Reader& reader) {
  reader.NbRootsForTransfer();  // Settled now, while the originals are still referred to.
  const Handle(Interface_InterfaceModel) model = reader.Model();
  std::size_t visits = 0;
  for (int i = 1; i <= model->NbEntities(); ++i)
    scale_subfigure(reader, model->Value(i), 0, visits);
}

}  // namespace abut::detail
