#include <StepGeom_ConicalSurface.hxx>
#include <StepGeom_CylindricalSurface.hxx>
#include <StepGeom_Plane.hxx>
#include <StepShape_ConnectedFaceSet.hxx>
#include <StepShape_FaceSurface.hxx>
#include <StepShape_GeometricSet.hxx>
#include <charconv>
#include <set>

#include "io/occt/stages.hpp"

// OpenCASCADE 7.6 reads an empty list as a null pointer, notes no fault, and later follows it. Its
// entities have no common way to show their lists, so these are found in the text.

namespace abut::detail {
namespace {

std::set<int> entities_with_empty_lists(std::string_view text) {
  std::set<int> found;
  int entity = 0;
  bool quoted = false;
  char last = ';', before_last = ';';  // Not counting blanks or strings.
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\'') {
      // \S\ shifts the next character, even a quotation mark.
      const bool shifted = quoted && text.substr(0, i).ends_with("\\S\\") &&
                           text.find_first_of(",() \t\r\n", i + 1) != i + 1;
      quoted = shifted || !quoted;
    }
    if (quoted || static_cast<unsigned char>(c) <= ' ') continue;
    if (c == '#' && last == ';') {
      const std::string_view rest = text.substr(i + 1);
      std::from_chars(std::to_address(rest.begin()), std::to_address(rest.end()), entity);
    }
    // After a name, the brackets are those of a type with no values.
    if (c == ')' && last == '(' && (before_last == ',' || before_last == '(')) found.insert(entity);
    before_last = last;
    last = c;
  }
  return found;
}

// Exporters write empty sets, and whole spheres and tori as faces with no bounds. These are read.
bool needs_its_lists(const Handle(Standard_Transient) & entity) {
  if (const auto face = Handle(StepShape_FaceSurface)::DownCast(entity)) {
    const Handle(StepGeom_Surface) surface = face->FaceGeometry();
    return surface.IsNull() || surface->IsKind(STANDARD_TYPE(StepGeom_Plane)) ||
           surface->IsKind(STANDARD_TYPE(StepGeom_CylindricalSurface)) ||
           surface->IsKind(STANDARD_TYPE(StepGeom_ConicalSurface));
  }
  return entity->IsKind(STANDARD_TYPE(StepRepr_RepresentationItem)) && is_step_geometry(entity) &&
         !entity->IsKind(STANDARD_TYPE(StepShape_ConnectedFaceSet)) &&
         !entity->IsKind(STANDARD_TYPE(StepShape_GeometricSet));
}

}  // namespace

void reject_empty_lists(const StepData_StepModel& model, std::string_view text) {
  const std::set<int> suspects = entities_with_empty_lists(text);
  for (int i = 1; !suspects.empty() && i <= model.NbEntities(); ++i) {
    const Handle(Standard_Transient)& entity = model.Value(i);
    if (!suspects.contains(model.IdentLabel(entity)) || !needs_its_lists(entity)) continue;
    throw CadFailure(model.IdentLabel(entity), step_name(model, entity) + " has an empty list");
  }
}

}  // namespace abut::detail
