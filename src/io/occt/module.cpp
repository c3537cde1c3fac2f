#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Standard_Failure.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <mutex>

#include "io/occt/stages.hpp"

namespace abut::detail {
namespace {

// OpenCASCADE's messages go to standard output. The host program may use it too, so its printers
// are put back.
class Silence {
 public:
  Silence() { printers_.Append(Message::DefaultMessenger()->ChangePrinters()); }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { Message::DefaultMessenger()->ChangePrinters().Append(printers_); }

 private:
  Message_SequenceOfPrinters printers_;
};

void read_scene(const CadRequest& request, CadScene& scene) {
  Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
  XCAFDoc_DocumentTool::Set(document->Main(), false);
  XCAFDoc_DocumentTool::SetLengthUnit(document, 0.001);
  (request.format == CadFormat::step ? translate_step : translate_iges)(request, document, scene);
  std::optional<double> sag = request.sag;
  if (sag) *sag *= scene.unit_size;
  facet_bodies(flatten_assembly(*document, scene), sag, scene);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void abut_read_cad(const CadRequest& request,
                                                             CadScene& scene) {
  // The translators keep their settings, units and parsers in globals.
  static std::mutex turn;
  const std::lock_guard lock(turn);
  const Silence silence;
  try {
    read_scene(request, scene);
  } catch (const CadFailure& failure) {
    scene.error = {failure.entity, failure.what()};
  } catch (const Standard_Failure& failure) {
    scene.error = {0, std::string("OpenCASCADE cannot read it: ") + failure.DynamicType()->Name() +
                          " " + failure.GetMessageString()};
  }
}

}  // namespace abut::detail
