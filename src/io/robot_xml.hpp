#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "abut/pose.hpp"
#include "io/xml.hpp"

namespace abut::detail {

/// A URDF or an SRDF. Errors and warnings give the line, and the link or joint that it is part of.
class RobotXml {
 public:
  /// Throws Error if it is no <robot>, or if a xacro could add links, joints or pairs to it.
  explicit RobotXml(const std::filesystem::path& file);

  XmlElement* root() { return &xml_.root(); }

  [[noreturn]] void fail(const XmlElement& at, std::string_view cause) const;
  void warn(const XmlElement& at, std::string_view cause);
  /// Warns of each element in `parent` but those that are `known`, as it may be one misspelt.
  void expect_only(XmlElement& parent, std::initializer_list<std::string_view> known);
  std::vector<std::string> take_warnings() { return std::move(warnings_).finish(name_); }

  // These throw Error for what is missing or malformed.

  XmlElement& part(XmlElement& parent, std::string_view name) const;
  std::string text(const XmlElement& at, const char* key) const;
  double number(const XmlElement& at, const char* key, std::optional<double> absent = {}) const;
  Vec3 vector(const XmlElement& at, const char* key, std::optional<Vec3> absent = {}) const;
  /// As many as there are.
  std::vector<double> numbers(const XmlElement& at, const char* key) const;
  /// Of the <origin> in `parent`, if it has one.
  Pose origin(XmlElement& parent);

 private:
  std::string about(const XmlElement& at, std::string_view cause) const;
  void refuse_xacro(XmlElement& parent) const;
  std::vector<double> exactly(std::size_t count, const XmlElement& at, const char* key) const;

  std::string name_;
  XmlFile xml_;
  Warnings warnings_;
};

}  // namespace abut::detail
