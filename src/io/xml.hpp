#pragma once

#include <tinyxml2.h>

#include <string>
#include <string_view>
#include <vector>

#include "io/place.hpp"

namespace abut::detail {

using XmlElement = tinyxml2::XMLElement;

/// A parsed XML document, in UTF-8, UTF-16 or Latin-1.
class XmlFile {
 public:
  /// Throws Error if it is malformed or nested too deep, or if its root is not `root_name`.
  XmlFile(std::string bytes, std::string name, std::string_view root_name);

  XmlElement& root() { return *document_.RootElement(); }
  Place place(const XmlElement& element) const { return at_line(name_, element.GetLineNum()); }

  /// The value of an attribute. Throws Error if there is none.
  std::string_view required(const XmlElement& element, const char* key) const;

 private:
  std::string name_;
  tinyxml2::XMLDocument document_;
};

/// The name without its namespace prefix.
std::string_view local_name(const char* name);

/// The value of the attribute with this local name, trimmed; empty if there is none.
std::string_view attribute(const XmlElement& element, std::string_view key);

/// The child elements with this local name, or all of them. `parent` may be null.
std::vector<XmlElement*> children(XmlElement* parent, std::string_view name = {});

/// The first of those, or null.
XmlElement* child(XmlElement* parent, std::string_view name);

/// All the text directly in `element`, even where comments divide it.
std::string text_of(const XmlElement& element);

}  // namespace abut::detail
