#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "abut/pose.hpp"
#include "io/json_document.hpp"
#include "io/place.hpp"
#include "io/spelling.hpp"

namespace abut::detail {

/// A value in a document, which must outlive it. Each accessor checks the value and throws an
/// Error that starts with its path. A member whose value is null counts as left out.
class JsonField {
 public:
  /// The whole document.
  explicit JsonField(const JsonDocument& document) : JsonField(document, 0) {}

  bool is(JsonKind kind) const { return node().kind == kind; }
  std::string path() const { return document_->path_to(index_); }

  /// Throws Error with the path and then the complaint.
  [[noreturn]] void reject(std::string_view complaint) const;
  /// Throws Error that says what the value must be, and what it is.
  [[noreturn]] void reject_as_not(std::string_view wanted) const;

  bool boolean() const;
  std::string_view text() const;
  /// At most max_coordinate in magnitude.
  double number() const;
  /// A number that is not negative.
  double length() const;
  /// A whole number under `count`, the number of `things`.
  std::uint32_t index(std::size_t count, std::string_view things) const;
  Vec3 vec3() const;

  /// Bytes that are equal for two values only if they hold the same things in the same order.
  std::string fingerprint() const;

  /// The number of elements in a list.
  std::size_t size() const;

  /// Calls `visit` on each element of a list.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::uint32_t child = index_ + 1;
    for (std::size_t left = size(); left > 0; --left, child = document_->nodes[child].end) {
      visit(JsonField(*document_, child));
    }
  }

  /// What `read` gives for each element of a list of exactly N. `wanted` describes such a list.
  template <std::size_t N, class Read>
  auto tuple(std::string_view wanted, const Read& read) const {
    if (!is(JsonKind::array) || node().size != N) reject_as_not(wanted);
    std::array<decltype(read(*this)), N> values{};
    auto next = values.begin();
    for_each([&](const JsonField& element) { *next++ = read(element); });
    return values;
  }

  std::vector<std::string_view> keys() const;
  std::optional<JsonField> find(std::string_view key) const;
  JsonField at(std::string_view key) const;
  /// Rejects any other key, so that a slip of the keyboard can't leave a default in force.
  void allow_keys(std::initializer_list<std::string_view> known) const;

  /// The row of `table` whose `name` is this string.
  template <class Table>
  const auto& choose(const Table& table) const {
    std::vector<std::string_view> names;
    for (const auto& row : table) {
      if (row.name == text()) return row;
      names.push_back(row.name);
    }
    reject(excerpt(text()) + " is not supported: " + suggest(text(), names));
  }

 private:
  JsonField(const JsonDocument& document, std::uint32_t index)
      : document_(&document), index_(index) {}

  const JsonNode& node() const { return document_->nodes[index_]; }
  std::string path_of_member(std::string_view key) const;

  const JsonDocument* document_;
  std::uint32_t index_;
};

}  // namespace abut::detail
