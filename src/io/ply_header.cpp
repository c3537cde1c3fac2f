#include "io/ply_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/face_list.hpp"
#include "io/limits.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

using Role = PlyProperty::Role;

template <class Number>
constexpr PlyType type_for{sizeof(Number), [](std::string_view bytes, std::endian order) {
                             return static_cast<double>(load_number<Number>(bytes, order));
                           }};

PlyType to_type(std::string_view word, const Place& place) {
  struct Named {
    std::string_view name, sized_name;
    PlyType type;
  };
  static constexpr std::array<Named, 10> types{{{"char", "int8", type_for<std::int8_t>},
                                                {"uchar", "uint8", type_for<std::uint8_t>},
                                                {"short", "int16", type_for<std::int16_t>},
                                                {"ushort", "uint16", type_for<std::uint16_t>},
                                                {"int", "int32", type_for<std::int32_t>},
                                                {"uint", "uint32", type_for<std::uint32_t>},
                                                {"int64", "int64", type_for<std::int64_t>},
                                                {"uint64", "uint64", type_for<std::uint64_t>},
                                                {"float", "float32", type_for<float>},
                                                {"double", "float64", type_for<double>}}};
  for (const Named& named : types) {
    if (is_keyword(word, named.name) || is_keyword(word, named.sized_name)) return named.type;
  }
  reject_word(word, "a property type", place);
}

Role role_of(std::string_view element, std::string_view name, bool is_list) {
  if (element == "vertex" && !is_list) {
    if (name == "x") return Role::x;
    if (name == "y") return Role::y;
    if (name == "z") return Role::z;
  }
  if (is_list && (name == "vertex_indices" || name == "vertex_index")) {
    if (element == "face") return Role::polygon;
    if (element == "tristrips") return Role::strips;
  }
  return Role::other;
}

bool has_role(const PlyElement& element, Role role) {
  return std::any_of(element.properties.begin(), element.properties.end(),
                     [role](const PlyProperty& property) { return property.role == role; });
}

void add_property(PlyElement& element, Words words, const Place& place) {
  PlyProperty property;
  std::string_view word = words.next();
  if (is_keyword(word, "list")) {
    property.length_type = to_type(words.next(), place);
    word = words.next();
  }
  property.type = to_type(word, place);
  const std::string name = lower(words.next());
  property.role = role_of(element.name, name, property.length_type.has_value());
  if (property.role != Role::other && has_role(element, property.role)) {
    place.fail(fmt::format("the property {} is declared twice", excerpt(name)));
  }
  element.properties.push_back(property);
}

std::optional<std::endian> to_order(std::string_view word, const Place& place) {
  if (is_keyword(word, "binary_little_endian")) return std::endian::little;
  if (is_keyword(word, "binary_big_endian")) return std::endian::big;
  if (is_keyword(word, "ascii")) return std::nullopt;
  reject_word(word, "ascii, binary_little_endian or binary_big_endian", place);
}

void check_elements(PlyHeader& header) {
  bool seen_vertices = false;
  for (const PlyElement& element : header.elements) {
    if (element.name == "vertex") {
      if (std::exchange(seen_vertices, true)) element.place.fail("vertices are declared twice");
      if (!has_role(element, Role::x) || !has_role(element, Role::y) ||
          !has_role(element, Role::z)) {
        element.place.fail("a vertex needs the properties x, y and z");
      }
      require_at_most(element.count, max_vertices, "vertices", element.place);
      header.vertex_count = element.count;
    } else if ((element.name == "face" || element.name == "tristrips") && element.count > 0 &&
               !has_role(element, Role::polygon) && !has_role(element, Role::strips)) {
      element.place.fail("a face needs the list property vertex_indices");
    }
  }
}

}  // namespace

PlyHeader read_ply_header(LineReader& lines, Warnings& warnings) {
  PlyHeader header;
  bool seen_format = false;
  while (const std::optional<std::string_view> line = lines.next()) {
    const Place place = lines.place();
    Words words(*line);
    const std::string keyword = lower(words.next());
    if (keyword == "end_header") {
      if (!seen_format) place.fail("the header has no \"format\" line");
      check_elements(header);
      return header;
    }
    if (!lines.ended()) break;
    if (keyword == "format") {
      header.order = to_order(words.next(), place);
      seen_format = true;
    } else if (keyword == "element") {
      std::string name = lower(words.next());
      header.elements.push_back(
          {std::move(name), to_count(words.next(), "a count", place), {}, place});
    } else if (keyword == "property") {
      if (header.elements.empty()) place.fail("a property comes before any element");
      add_property(header.elements.back(), words, place);
    } else if (keyword.empty() || keyword == "ply" || keyword == "obj_info" ||
               keyword.starts_with("comment") || keyword[0] == '#') {
      continue;
    } else if (!is_text(*line) || (looks_numeric(keyword) && !header.elements.empty())) {
      place.fail("the data starts before \"end_header\"");
    } else {
      warnings.add(place, "skipped " + excerpt(*line));
    }
  }
  lines.place().fail("cut short: the file ends before \"end_header\"");
}

}  // namespace abut::detail
