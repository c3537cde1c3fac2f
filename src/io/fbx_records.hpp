#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/place.hpp"

namespace abut::detail {

/// A value of an FBX record, as a view into the file.
struct FbxValue {
  /// The binary form's type code; or, in the text form, 'S' for a string and 'W' for another word.
  char type = 'W';
  std::string_view bytes{};

  std::optional<double> number() const;
  std::optional<std::int64_t> integer() const;
};

/// Both forms of FBX are a tree of these.
struct FbxRecord {
  std::string_view name{};
  std::vector<FbxValue> values{};
  std::vector<FbxRecord> children{};
  Place place{};

  /// The first child of this name, or an empty record.
  const FbxRecord& child(std::string_view key) const;

  /// The value at `i`, or an empty word.
  FbxValue value(std::size_t i) const { return i < values.size() ? values[i] : FbxValue{}; }

  /// The numbers of an array. Throws Error unless they are as many as it says.
  std::vector<double> array() const;
};

inline constexpr std::string_view fbx_signature = "Kaydara FBX Binary";

/// A record that holds those of the file. Throws Error if it is cut short or nested too deep.
FbxRecord parse_fbx(std::string_view bytes, std::string_view file);

}  // namespace abut::detail
