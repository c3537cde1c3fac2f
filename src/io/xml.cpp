#include "io/xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/encoding.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

// TinyXML-2 takes quadratic time in the attributes of one element.
void limit_attributes(std::string_view text, std::string_view name) {
  constexpr int most_attributes = 500;
  int count = -1;  // Outside an element's tag.
  char quote = 0;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    const char c = text[i];
    if (count < 0) {
      if (c != '<') continue;
      const std::string_view rest = text.substr(i);
      if (rest[1] == '!' || rest[1] == '?') {
        const bool is_comment = rest.starts_with("<!--"), is_data = rest.starts_with("<![CDATA[");
        i = std::min(text.find(is_comment ? "-->" : (is_data ? "]]>" : ">"), i), text.size());
      } else {
        count = 0;
      }
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '>') {
      count = -1;
    } else if (c == '"' || c == '\'') {
      quote = c;
      if (++count > most_attributes) {
        at_line(name, line_of(text, i))
            .fail(fmt::format("an element has more than {} attributes", most_attributes));
      }
    }
  }
}

}  // namespace

XmlFile::XmlFile(std::string bytes, std::string name, std::string_view root_name)
    : name_(std::move(name)) {
  const std::string text = decoded(std::move(bytes));
  limit_attributes(text, name_);
  const tinyxml2::XMLError error = document_.Parse(text.data(), text.size());
  const Place where = at_line(name_, std::max(document_.ErrorLineNum(), 1));
  if (error == tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED) where.fail("XML is nested too deep");
  if (error != tinyxml2::XML_SUCCESS || document_.RootElement() == nullptr) {
    where.fail("the XML that starts here is malformed or cut short");
  }
  if (local_name(root().Name()) != root_name) {
    place(root()).fail(fmt::format("expected <{}>, found {}", root_name, excerpt(root().Name())));
  }
}

std::string_view XmlFile::required(const XmlElement& element, const char* key) const {
  const char* const value = element.Attribute(key);
  if (value == nullptr) {
    place(element).fail(fmt::format("{} has no attribute \"{}\"", excerpt(element.Name()), key));
  }
  return trimmed(value);
}

std::string_view local_name(const char* name) {
  const std::string_view whole = name;
  return whole.substr(whole.find(':') + 1);
}

std::string_view attribute(const XmlElement& element, std::string_view key) {
  for (const auto* at = element.FirstAttribute(); at != nullptr; at = at->Next()) {
    if (local_name(at->Name()) == key) return trimmed(at->Value());
  }
  return {};
}

std::vector<XmlElement*> children(XmlElement* parent, std::string_view name) {
  std::vector<XmlElement*> found;
  if (parent == nullptr) return found;
  for (XmlElement* at = parent->FirstChildElement(); at != nullptr; at = at->NextSiblingElement()) {
    if (name.empty() || local_name(at->Name()) == name) found.push_back(at);
  }
  return found;
}

XmlElement* child(XmlElement* parent, std::string_view name) {
  const std::vector<XmlElement*> found = children(parent, name);
  return found.empty() ? nullptr : found[0];
}

std::string text_of(const XmlElement& element) {
  std::string text;
  for (const auto* at = element.FirstChild(); at != nullptr; at = at->NextSibling()) {
    if (at->ToText() != nullptr) text.append(at->Value()).push_back(' ');
  }
  return text;
}

}  // namespace abut::detail
