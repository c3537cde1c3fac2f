// OpenCASCADE's distance and common volume, on one thread, for the pairs of a STEP file's parts
// that the driver sends. Tells it the wall and CPU seconds, reading included.

#include <BRepAlgoAPI_Common.hxx>
#include <BRepExtrema_DistShapeShape.hxx>
#include <BRepGProp.hxx>
#include <GProp_GProps.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <TDocStd_Document.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <array>
#include <cstdio>

#include "harness/channel.hpp"
#include "harness/timing.hpp"

namespace {

void gather(const TDF_LabelSequence& labels, const TopLoc_Location& parent,
            std::vector<TopoDS_Shape>& parts) {
  for (int i = 1; i <= labels.Size(); ++i) {
    const TDF_Label& label = labels(i);
    TDF_Label product = label;
    XCAFDoc_ShapeTool::GetReferredShape(label, product);
    TDF_LabelSequence components;
    if (XCAFDoc_ShapeTool::GetComponents(product, components)) {
      gather(components, parent * XCAFDoc_ShapeTool::GetLocation(label), parts);
    } else {
      parts.push_back(XCAFDoc_ShapeTool::GetShape(label).Moved(parent));
    }
  }
}

std::vector<TopoDS_Shape> read_parts(const char* file) {
  Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
  STEPCAFControl_Reader reader;
  if (!reader.Perform(file, document)) throw std::runtime_error("OpenCASCADE cannot read it");
  TDF_LabelSequence roots;
  XCAFDoc_DocumentTool::ShapeTool(document->Main())->GetFreeShapes(roots);
  std::vector<TopoDS_Shape> parts;
  gather(roots, {}, parts);
  return parts;
}

}  // namespace

int main(int argc, char** argv) try {
  abut::bench::Channel driver(STDIN_FILENO);
  const auto pairs = driver.receive_all<std::array<std::uint32_t, 2>>();
  const double start = abut::bench::wall_seconds();
  const std::vector<TopoDS_Shape> parts = read_parts(argc > 1 ? argv[1] : "");
  for (const auto& [a, b] : pairs) {
    // Parts that are apart share no volume, so they are spared the Boolean operation.
    const BRepExtrema_DistShapeShape gap(parts.at(a), parts.at(b));
    if (gap.IsDone() && gap.Value() > Precision::Confusion()) continue;
    BRepAlgoAPI_Common common(parts[a], parts[b]);
    GProp_GProps volume;
    if (common.IsDone()) BRepGProp::VolumeProperties(common.Shape(), volume);
  }
  driver.send(abut::bench::wall_seconds() - start);
  driver.send(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  return 0;
} catch (const Standard_Failure& failure) {
  std::fprintf(stderr, "%s\n", failure.GetMessageString());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
