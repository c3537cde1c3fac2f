#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "abut/error.hpp"
#include "abut/robot_file.hpp"
#include "io/mesh_cache.hpp"
#include "io/mesh_finder.hpp"
#include "io/robot_xml.hpp"
#include "io/spelling.hpp"
#include "io/srdf.hpp"
#include "io/urdf_joints.hpp"
#include "io/utf8.hpp"

namespace abut::detail {
namespace {

constexpr std::array<std::string_view, 6> urdf_shapes{"box",     "cylinder",  "sphere",
                                                      "capsule", "ellipsoid", "mesh"};

class UrdfReader {
 public:
  UrdfReader(const std::filesystem::path& file, const RobotOptions& options)
      : file_(file),
        options_(options),
        xml_(file),
        finder_(file, options.packages),
        meshes_({}, [this](const std::string& warning) { warnings_.push_back(warning); }, ample) {
    meshes_.expect_units("m", file.string());
  }

  RobotFile read() {
    RobotDescription robot{.name = valid_utf8(attribute(*xml_.root(), "name"))};
    const std::vector<XmlElement*> links = children(xml_.root(), "link");
    if (links.empty()) {
      xml_.fail(*xml_.root(),
                child(xml_.root(), "group") || child(xml_.root(), "disable_collisions")
                    ? "the robot has no links: this is an SRDF, not a URDF"
                    : "the robot has no links");
    }
    std::map<std::string, int> lines;
    for (const XmlElement* link : links) {
      robot.links.push_back({.name = xml_.text(*link, "name")});
      const auto [other, is_new] = lines.emplace(robot.links.back().name, link->GetLineNum());
      if (!is_new)
        xml_.fail(*link, fmt::format("the link on line {} has the same name", other->second));
    }
    // Whatever is quick to find wrong comes before the meshes are read.
    read_urdf_joints(xml_, robot);
    if (options_.srdf) warnings_ = read_srdf(*options_.srdf, robot);
    for (std::size_t i = 0; i < links.size(); ++i) robot.links[i].collision = read_link(*links[i]);
    warn_of_bare_links(links);

    std::vector<std::string> warnings = xml_.take_warnings();
    warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
    std::vector<std::filesystem::path> files = meshes_.files();
    if (options_.srdf) files.insert(files.begin(), *options_.srdf);
    files.insert(files.begin(), file_);
    try {
      return {Robot(std::move(robot)), std::move(warnings), std::move(files)};
    } catch (const Error& error) {
      Place{file_.string()}.fail(error.what());
    }
  }

 private:
  // A budget for meshes that drops none, as the robot holds them all anyway.
  static constexpr std::uint64_t ample = std::uint64_t{1} << 62;

  std::vector<Part> read_link(XmlElement& link) {
    std::vector<Part> parts;
    for (XmlElement* element : children(&link)) {
      const std::string_view tag = local_name(element->Name());
      if (tag == "collision") {
        read_collision(*element, parts);
      } else if (tag == "collision_checking") {
        xml_.warn(*element, "<collision_checking> is ignored: its shapes stay as they are written");
      } else if (tag == "geometry" || (tag != "visual" && child(element, "geometry"))) {
        xml_.warn(*element, fmt::format("the shape in <{}> is left out: only <collision> counts",
                                        element->Name()));
      }
    }
    return parts;
  }

  void read_collision(XmlElement& collision, std::vector<Part>& parts) {
    xml_.part(collision, "geometry");
    xml_.expect_only(collision, {"origin", "geometry", "material", "contact_coefficients",
                                 "surface", "verbose"});
    const Pose pose = xml_.origin(collision);
    for (XmlElement* geometry : children(&collision, "geometry")) {
      if (child(geometry, {}) == nullptr) xml_.fail(*geometry, "<geometry> has no shape");
      for (XmlElement* shape : children(geometry)) {
        parts.push_back({read_shape(*shape), pose});
        xml_.expect_only(*shape, {});
      }
    }
  }

  Shape read_shape(const XmlElement& at) {
    const auto size = [&](const char* key, double value) {
      if (value < 0) xml_.fail(at, fmt::format("{} of <{}> must not be negative", key, at.Name()));
      return value;
    };
    const auto length = [&](const char* key) { return size(key, xml_.number(at, key)); };
    const std::string_view type = local_name(at.Name());
    if (type == "mesh") return read_mesh(at);
    if (type == "sphere") return sphere(length("radius"));
    if (type == "ellipsoid") return ellipsoid({length("a"), length("b"), length("c")});
    if (type == "cylinder" || type == "capsule") {
      const double radius = length("radius");
      return (type == "capsule" ? capsule : cylinder)(radius, length("length"));
    }
    if (type != "box")
      xml_.fail(
          at, fmt::format("{} is an unknown shape: {}", excerpt(type), suggest(type, urdf_shapes)));
    const Vec3 edges = xml_.vector(at, "size");
    return box({size("size", edges.x), size("size", edges.y), size("size", edges.z)});
  }

  Shape read_mesh(const XmlElement& at) {
    const std::string name = xml_.text(at, "filename");
    const bool is_uniform =
        !attribute(at, "scale").empty() && xml_.numbers(at, "scale").size() == 1;
    const Vec3 scale = is_uniform ? Vec3{1, 1, 1} * xml_.number(at, "scale")
                                  : xml_.vector(at, "scale", Vec3{1, 1, 1});
    if (scale.x == 0 || scale.y == 0 || scale.z == 0)
      xml_.warn(at, "a scale of 0 flattens its mesh");
    try {
      const auto [file, guessed] = finder_.find(name);
      if (guessed && guesses_.insert(name).second)
        xml_.warn(at, fmt::format("mesh \"{}\" is taken to be {}", name, file.string()));
      return meshes_.load(file, scale, MeshCache::Form::surface);
    } catch (const Error& error) {
      xml_.fail(at, error.what());
    }
  }

  // What can be seen is easily believed to be checked.
  void warn_of_bare_links(std::vector<XmlElement*> links) {
    std::erase_if(links, [](XmlElement* link) {
      return child(link, "visual") == nullptr || child(link, "collision") != nullptr;
    });
    if (links.empty()) return;
    xml_.warn(*links[0], fmt::format("it has a <visual> but no <collision>, so it is not checked{}",
                                     links.size() > 1
                                         ? fmt::format("; links like it: {} more", links.size() - 1)
                                         : ""));
  }

  const std::filesystem::path& file_;
  const RobotOptions& options_;
  RobotXml xml_;
  MeshFinder finder_;
  std::vector<std::string> warnings_;  // Of the SRDF and the meshes.
  std::set<std::string> guesses_;
  MeshCache meshes_;
};

}  // namespace
}  // namespace abut::detail

abut::RobotFile abut::read_robot(const std::filesystem::path& urdf, const RobotOptions& options) {
  return detail::UrdfReader(urdf, options).read();
}
