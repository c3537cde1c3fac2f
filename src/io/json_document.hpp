#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// JSON text in, a flat tree out. This keeps the JSON library's heavy header in one file.

namespace abut::detail {

enum class JsonKind : std::uint8_t { null, boolean, number, string, array, object };

/// One value. Its children follow it at once; an object's are a key, a value, a key and so on.
struct JsonNode {
  JsonKind kind = JsonKind::null;
  std::uint32_t size = 0;  ///< A container's elements or members, or a string's bytes.
  std::uint32_t end = 0;   ///< The node after this one and all its descendants.
  std::uint32_t text = 0;  ///< Where a string starts in JsonDocument::strings.
  double number = 0;       ///< Always finite. A boolean is 0 or 1.
};

/// The longest text that is parsed. It lets 32 bits index nodes and strings.
inline constexpr std::size_t max_json_bytes = std::size_t{1} << 30;

struct JsonDocument {
  std::string name;  ///< What messages call the whole, as "the query".
  std::vector<JsonNode> nodes;
  std::string strings;

  std::string_view text_of(std::uint32_t node) const {
    return std::string_view(strings).substr(nodes[node].text, nodes[node].size);
  }

  /// The way to a node, as "a.shape.vertices[2]". It is searched for, so only errors pay for it.
  std::string path_to(std::uint32_t node) const;
};

/// Throws Error, with the path that was reached, for bad syntax, a number that is not finite, a
/// repeated key or nesting that is too deep.
JsonDocument parse_json(std::string_view text, std::string name);

/// The very spelling of the scalar under `key` in the outermost object, even if the rest of the
/// text is not JSON. Digits beyond a double's precision are kept.
std::optional<std::string_view> find_scalar_text(std::string_view text, std::string_view key);

/// A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

}  // namespace abut::detail
