#include "io/urdf_joints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "io/spelling.hpp"

namespace abut::detail {
namespace {

constexpr std::array<std::string_view, 6> urdf_joint_types{"revolute", "continuous", "prismatic",
                                                           "fixed",    "planar",     "floating"};

// One of the motions that a planar or floating joint is made of.
struct Freedom {
  const char* name;
  RobotJointType type;
  Vec3 axis;
};

Vec3 unit_axis(Vec3 axis) {
  axis = axis / std::max({std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)});
  return axis / std::sqrt(dot(axis, axis));
}

// x is the coordinate axis after the one nearest the normal, so a normal of z gives x and y.
std::vector<Freedom> planar_freedoms(Vec3 normal) {
  const double x = std::abs(normal.x), y = std::abs(normal.y), z = std::abs(normal.z);
  const Vec3 next = z >= x && z >= y ? Vec3{1, 0, 0} : (x >= y ? Vec3{0, 1, 0} : Vec3{0, 0, 1});
  const Vec3 first = next - normal * dot(next, normal);
  return {{"x", RobotJointType::prismatic, first},
          {"y", RobotJointType::prismatic, cross(normal, first)},
          {"yaw", RobotJointType::revolute, normal}};
}

// The turns nest so that their values are a URDF's rpy.
std::vector<Freedom> floating_freedoms() {
  using enum RobotJointType;
  return {{"x", prismatic, {1, 0, 0}},    {"y", prismatic, {0, 1, 0}},
          {"z", prismatic, {0, 0, 1}},    {"yaw", revolute, {0, 0, 1}},
          {"pitch", revolute, {0, 1, 0}}, {"roll", revolute, {1, 0, 0}}};
}

class JointReader {
 public:
  JointReader(RobotXml& xml, RobotDescription& robot) : xml_(xml), robot_(robot) {
    for (const RobotLink& link : robot.links) links_.insert(link.name);
  }

  void read() {
    for (XmlElement* element : children(xml_.root(), "joint")) read_joint(*element);
    require_one_tree();
    for (std::size_t i = 0; i < robot_.joints.size(); ++i) resolve_mimic(i);
    for (std::size_t i = 0; i < robot_.joints.size(); ++i) freeze_if_idle(i);
  }

 private:
  std::string link_at(XmlElement& joint, std::string_view end) const {
    const XmlElement& element = xml_.part(joint, end);
    std::string name = xml_.text(element, "link");
    if (!links_.contains(name))
      xml_.fail(element, fmt::format("its {} link \"{}\" is not in the file", end, name));
    return name;
  }

  void read_joint(XmlElement& element) {
    RobotJoint joint{.name = xml_.text(element, "name"),
                     .parent = link_at(element, "parent"),
                     .child = link_at(element, "child"),
                     .origin = xml_.origin(element)};
    const std::string type = xml_.text(element, "type");
    if (std::ranges::count(urdf_joint_types, type) == 0) {
      xml_.fail(element, fmt::format("its type {} is unknown: {}", excerpt(type),
                                     suggest(type, urdf_joint_types)));
    }
    xml_.expect_only(element, {"parent", "child", "origin", "axis", "limit", "mimic", "dynamics",
                               "calibration", "safety_controller"});
    if (type == "fixed") return add(std::move(joint), element);
    if (type == "floating") return add_chain(joint, floating_freedoms(), element);
    if (const XmlElement* axis = child(&element, "axis")) {
      if (attribute(*axis, "xyz").empty())
        xml_.warn(*axis, "its <axis> has no xyz, so it is along x");
      joint.axis = xml_.vector(*axis, "xyz", joint.axis);
      if (joint.axis == Vec3{}) xml_.fail(*axis, "its axis is zero");
    }
    if (type == "planar") return add_chain(joint, planar_freedoms(unit_axis(joint.axis)), element);
    joint.type = type == "prismatic" ? RobotJointType::prismatic : RobotJointType::revolute;
    if (const XmlElement* limit = child(&element, "limit"); limit && type != "continuous")
      read_limits(*limit, joint);
    if (const XmlElement* mimic = child(&element, "mimic")) {
      joint.mimic = Mimic{xml_.text(*mimic, "joint"), xml_.number(*mimic, "multiplier", 1),
                          xml_.number(*mimic, "offset", 0)};
    }
    add(std::move(joint), element);
  }

  void read_limits(const XmlElement& limit, RobotJoint& joint) {
    if (attribute(limit, "lower").empty() && attribute(limit, "upper").empty()) return;
    const double lower = xml_.number(limit, "lower", 0), upper = xml_.number(limit, "upper", 0);
    // Bullet's files say "no limits" in this way.
    if (lower > upper || (std::isinf(lower) && lower == upper))
      return xml_.warn(limit, "its limits are out of order, so it is taken to have none");
    joint.lower = lower;
    joint.upper = upper;
  }

  void add_chain(const RobotJoint& whole, const std::vector<Freedom>& freedoms,
                 XmlElement& element) {
    if (const XmlElement* mimic = child(&element, "mimic"))
      xml_.fail(*mimic, "a planar or floating joint cannot mimic another");
    RobotJoint step{.child = whole.parent, .origin = whole.origin};
    for (const Freedom& freedom : freedoms) {
      const bool is_last = &freedom == &freedoms.back();
      step.name = fmt::format("{}/{}", whole.name, freedom.name);
      step.type = freedom.type;
      step.axis = freedom.axis;
      step.parent = std::exchange(step.child, is_last ? whole.child : step.name);
      if (!is_last) robot_.links.push_back({.name = step.name});
      add(step, element);
      step.origin = {};
    }
    robot_.disabled.push_back({whole.parent, whole.child});
  }

  void add(RobotJoint joint, const XmlElement& element) {
    const std::size_t index = robot_.joints.size();
    if (const auto [other, is_new] = named_.emplace(joint.name, index); !is_new) {
      xml_.fail(element, fmt::format("the joint on line {} has the same name",
                                     elements_[other->second]->GetLineNum()));
    }
    if (const auto [other, is_new] = carrying_.emplace(joint.child, index); !is_new) {
      xml_.fail(element, fmt::format(R"(it closes a loop, as link "{}" is the child of joint "{}")",
                                     joint.child, robot_.joints[other->second].name));
    }
    robot_.joints.push_back(std::move(joint));
    elements_.push_back(&element);
  }

  // Each link has at most one parent, so a climb ends at a root or meets its own trail.
  void require_one_tree() const {
    std::map<std::size_t, std::size_t> climb_through;
    for (std::size_t start = 0; start < robot_.joints.size(); ++start) {
      for (auto at = carrying_.find(robot_.joints[start].child); at != carrying_.end();
           at = carrying_.find(robot_.joints[at->second].parent)) {
        const auto [trail, is_new] = climb_through.emplace(at->second, start);
        if (is_new) continue;
        if (trail->second != start) break;
        xml_.fail(*elements_[at->second],
                  fmt::format("it is in a loop, as link \"{}\" is its own ancestor", at->first));
      }
    }
    std::string root;
    for (const XmlElement* link : children(xml_.root(), "link")) {
      std::string name = xml_.text(*link, "name");
      if (carrying_.contains(name)) continue;
      if (!root.empty())
        xml_.fail(*link, fmt::format("no joint connects it to the first root, \"{}\"", root));
      root = std::move(name);
    }
  }

  // Follows a chain of mimics to the joint that drives it.
  void resolve_mimic(std::size_t index) {
    RobotJoint& joint = robot_.joints[index];
    const XmlElement& element = *elements_[index];
    for (std::size_t steps = 0; joint.mimic; ++steps) {
      Mimic& mimic = *joint.mimic;
      const auto found = named_.find(mimic.joint);
      if (found == named_.end()) {
        xml_.fail(element,
                  fmt::format("it mimics joint \"{}\", which is not in the file", mimic.joint));
      }
      if (found->second == index || steps > named_.size())
        xml_.fail(element, "the joints that it mimics form a loop");
      const RobotJoint& source = robot_.joints[found->second];
      if (!source.mimic) return;
      mimic = {source.mimic->joint, mimic.multiplier * source.mimic->multiplier,
               mimic.multiplier * source.mimic->offset + mimic.offset};
    }
  }

  void freeze_if_idle(std::size_t index) {
    RobotJoint& joint = robot_.joints[index];
    if (!joint.mimic || robot_.joints[named_.at(joint.mimic->joint)].type != RobotJointType::fixed)
      return;
    xml_.warn(*elements_[index],
              fmt::format("it is fixed, as it mimics the fixed joint \"{}\"", joint.mimic->joint));
    const double value = joint.mimic->offset;
    const Vec3 axis = unit_axis(joint.axis), turn = axis * std::sin(value / 2);
    joint.origin = joint.origin * (joint.type == RobotJointType::prismatic
                                       ? Pose(axis * value)
                                       : Pose({}, {std::cos(value / 2), turn.x, turn.y, turn.z}));
    joint.type = RobotJointType::fixed;
    joint.mimic.reset();
  }

  RobotXml& xml_;
  RobotDescription& robot_;
  std::set<std::string> links_;
  std::map<std::string, std::size_t> named_, carrying_;  // Joints, by their name and their child.
  std::vector<const XmlElement*> elements_;              // Of each joint.
};

}  // namespace

void read_urdf_joints(RobotXml& xml, RobotDescription& robot) { JointReader(xml, robot).read(); }

}  // namespace abut::detail
