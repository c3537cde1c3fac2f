#include "io/robot_xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/byte_source.hpp"
#include "io/limits.hpp"
#include "io/utf8.hpp"
#include "io/words.hpp"
#include "math/require.hpp"

namespace abut::detail {
namespace {

constexpr std::string_view xacro_advice = "is unexpanded xacro; run xacro on this file first";

std::string robot_text(const std::filesystem::path& file) {
  ByteSource source(file);
  std::string bytes = source.read_rest(max_scene_bytes);
  if (trimmed(bytes).empty()) Place{source.name()}.fail("the file is empty");
  return bytes;
}

}  // namespace

RobotXml::RobotXml(const std::filesystem::path& file)
    : name_(file.string()), xml_(robot_text(file), name_, "robot") {
  refuse_xacro(*root());
}

// Definitions do nothing until they are used, and what only draws or simulates is not read.
void RobotXml::refuse_xacro(XmlElement& parent) const {
  for (XmlElement* element : children(&parent)) {
    const std::string_view tag = element->Name(), name = local_name(element->Name());
    if (name == "macro" || name == "property" || name == "arg") continue;
    if (tag.starts_with("xacro:") || tag == "include")
      fail(*element, fmt::format("<{}> {}", shortened(tag, max_name_bytes), xacro_advice));
    if (tag == "link" || tag == "joint" || tag == "collision" || tag == "geometry")
      refuse_xacro(*element);
  }
}

std::string RobotXml::about(const XmlElement& at, std::string_view cause) const {
  const XmlElement* top = &at;
  while (top->Parent()->Parent() != nullptr && top->Parent()->Parent()->ToElement() != nullptr)
    top = top->Parent()->ToElement();
  const std::string_view kind = local_name(top->Name()), name = attribute(*top, "name");
  if (name.empty() || (kind != "link" && kind != "joint")) return std::string(cause);
  return fmt::format("{} \"{}\": {}", kind, shortened(name, max_name_bytes), cause);
}

void RobotXml::fail(const XmlElement& at, std::string_view cause) const {
  xml_.place(at).fail(about(at, cause));
}

void RobotXml::warn(const XmlElement& at, std::string_view cause) {
  warnings_.add(xml_.place(at), about(at, cause));
}

void RobotXml::expect_only(XmlElement& parent, std::initializer_list<std::string_view> known) {
  for (const XmlElement* element : children(&parent)) {
    // A prefix marks some program's own extension.
    const std::string_view tag = element->Name();
    if (tag.find(':') == not_found && std::ranges::count(known, tag) == 0)
      warn(*element,
           fmt::format("<{}> in <{}> is ignored", shortened(tag, max_name_bytes), parent.Name()));
  }
}

XmlElement& RobotXml::part(XmlElement& parent, std::string_view name) const {
  XmlElement* const found = child(&parent, name);
  if (found == nullptr) fail(parent, fmt::format("<{}> has no <{}>", parent.Name(), name));
  return *found;
}

std::string RobotXml::text(const XmlElement& at, const char* key) const {
  const std::string_view value = attribute(at, key);
  if (value.empty()) fail(at, fmt::format("<{}> has no {}", at.Name(), key));
  if (value.find("${") != not_found || value.find("$(") != not_found)
    fail(at, fmt::format("{}={} {}", key, excerpt(value), xacro_advice));
  return valid_utf8(value);
}

std::vector<double> RobotXml::numbers(const XmlElement& at, const char* key) const {
  const std::string value = text(at, key);
  const bool may_be_endless = local_name(at.Name()) == "limit";
  std::vector<double> found;
  for (Words words(value); !words.rest().empty();) {
    const std::string_view word = words.next();
    const std::optional<double> number = parse_number(word);
    if (!number || std::isnan(*number) || !(may_be_endless || in_range(*number))) {
      fail(at, fmt::format("{} of <{}> has {}, which is not a finite number{}", key, at.Name(),
                           excerpt(word),
                           word.find(',') == not_found ? "" : "; use decimal points and spaces"));
    }
    found.push_back(*number);
  }
  return found;
}

std::vector<double> RobotXml::exactly(std::size_t count, const XmlElement& at,
                                      const char* key) const {
  std::vector<double> found = numbers(at, key);
  if (found.size() != count) {
    fail(at, fmt::format("{} of <{}> needs {} number{}, not {}", key, at.Name(), count,
                         count == 1 ? "" : "s", found.size()));
  }
  return found;
}

double RobotXml::number(const XmlElement& at, const char* key, std::optional<double> absent) const {
  return absent && attribute(at, key).empty() ? *absent : exactly(1, at, key)[0];
}

Vec3 RobotXml::vector(const XmlElement& at, const char* key, std::optional<Vec3> absent) const {
  if (absent && attribute(at, key).empty()) return *absent;
  const std::vector<double> n = exactly(3, at, key);
  return {n[0], n[1], n[2]};
}

Pose RobotXml::origin(XmlElement& parent) {
  const std::vector<XmlElement*> origins = children(&parent, "origin");
  if (origins.empty()) return {};
  if (origins.size() > 1) warn(*origins[1], "a second <origin> is ignored");
  XmlElement& at = *origins[0];
  expect_only(at, {});
  if (!trimmed(text_of(at)).empty())
    warn(at, "the text in <origin> is ignored: it takes xyz and rpy");
  for (const auto* given = at.FirstAttribute(); given != nullptr; given = given->Next()) {
    if (const std::string_view key = given->Name();
        key != "xyz" && key != "rpy" && key != "quat_xyzw")
      warn(at, fmt::format("{} of <origin> is ignored: it takes xyz and rpy", excerpt(key)));
  }
  const Vec3 xyz = vector(at, "xyz", Vec3{});
  if (attribute(at, "quat_xyzw").empty()) return Pose::from_rpy(xyz, vector(at, "rpy", Vec3{}));
  if (!attribute(at, "rpy").empty()) fail(at, "<origin> has both rpy and quat_xyzw");
  const std::vector<double> q = exactly(4, at, "quat_xyzw");
  if (q == std::vector<double>(4)) fail(at, "quat_xyzw of <origin> is zero");
  return {xyz, {q[3], q[0], q[1], q[2]}};
}

}  // namespace abut::detail
