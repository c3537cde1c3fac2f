#include "io/srdf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "abut/robot_file.hpp"
#include "io/robot_xml.hpp"

namespace abut {
namespace {

NamePair in_order(const std::string& a, const std::string& b) {
  return {std::min(a, b), std::max(a, b)};
}

}  // namespace

std::vector<std::string> detail::read_srdf(const std::filesystem::path& file,
                                           RobotDescription& robot) {
  RobotXml xml(file);
  if (const XmlElement* link = child(xml.root(), "link"))
    xml.fail(*link, "links are defined here, so this is a URDF, not an SRDF");
  std::set<std::string> links, unknown;
  for (const RobotLink& link : robot.links) links.insert(link.name);
  const auto link_at = [&](const XmlElement& element, const char* key) {
    std::string name = xml.text(element, key);
    if (!links.contains(name) && unknown.insert(name).second)
      xml.warn(element, fmt::format("link \"{}\" is not in the URDF", name));
    return name;
  };
  const auto pair_at = [&](const XmlElement& element) {
    const std::string first = link_at(element, "link1");
    return in_order(first, link_at(element, "link2"));
  };
  // As in MoveIt, each of these kinds overrides the one before, wherever it is in the file.
  std::set<NamePair> pairs;
  for (const XmlElement* element : children(xml.root(), "disable_default_collisions")) {
    const std::string name = link_at(*element, "link");
    for (const std::string& other : links) pairs.insert(in_order(name, other));
  }
  for (const XmlElement* element : children(xml.root(), "enable_collisions"))
    pairs.erase(pair_at(*element));
  for (const XmlElement* element : children(xml.root(), "disable_collisions"))
    pairs.insert(pair_at(*element));
  for (const auto& [a, b] : pairs) {
    if (a != b && links.contains(a) && links.contains(b)) robot.disabled.push_back({a, b});
  }
  return xml.take_warnings();
}

std::string to_srdf(const Robot& robot, std::span<const DisabledPair> pairs) {
  constexpr std::array reasons{"Adjacent", "Always", "Default", "Never"};
  tinyxml2::XMLPrinter printer;
  printer.PushHeader(false, true);
  printer.OpenElement("robot");
  printer.PushAttribute("name", robot.description().name.c_str());
  for (const DisabledPair& pair : pairs) {
    printer.OpenElement("disable_collisions");
    printer.PushAttribute("link1", pair.links[0].c_str());
    printer.PushAttribute("link2", pair.links[1].c_str());
    printer.PushAttribute("reason", reasons.at(static_cast<std::size_t>(pair.reason)));
    printer.CloseElement();
  }
  printer.CloseElement();
  return printer.CStr();
}

}  // namespace abut
