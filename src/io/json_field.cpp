#include "io/json_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "abut/error.hpp"

namespace abut::detail {

void JsonField::reject(std::string_view complaint) const {
  throw Error(fmt::format("{} {}", path(), complaint));
}

void JsonField::reject_as_not(std::string_view wanted) const {
  std::string found = "null";
  if (is(JsonKind::boolean)) found = fmt::format("{}", node().number != 0);
  if (is(JsonKind::number)) found = fmt::format("{}", node().number);
  if (is(JsonKind::string)) found = "the string " + excerpt(document_->text_of(index_));
  if (is(JsonKind::array)) found = fmt::format("a list of {}", node().size);
  if (is(JsonKind::object)) found = "an object";
  reject(fmt::format("must be {}, not {}", wanted, found));
}

bool JsonField::boolean() const {
  if (!is(JsonKind::boolean)) reject_as_not("true or false");
  return node().number != 0;
}

std::string_view JsonField::text() const {
  if (!is(JsonKind::string)) reject_as_not("a string");
  return document_->text_of(index_);
}

double JsonField::number() const {
  if (!is(JsonKind::number)) reject_as_not("a number");
  if (std::abs(node().number) > max_coordinate) {
    reject_as_not(fmt::format("at most {} in magnitude", max_coordinate));
  }
  return node().number;
}

double JsonField::length() const {
  if (number() < 0) reject("must not be negative");
  return number();
}

std::uint32_t JsonField::index(std::size_t count, std::string_view things) const {
  const double value = node().number;
  if (!is(JsonKind::number) || value < 0 || value != std::floor(value)) {
    reject_as_not("a whole number from 0 up");
  }
  if (value >= static_cast<double>(count)) {
    reject(fmt::format("is {}, but there are {} {}, counted from 0", value, count, things));
  }
  return static_cast<std::uint32_t>(value);
}

Vec3 JsonField::vec3() const {
  const auto [x, y, z] =
      tuple<3>("a list of 3 numbers", [](const JsonField& field) { return field.number(); });
  return {x, y, z};
}

std::string JsonField::fingerprint() const {
  std::string bytes;
  for (std::uint32_t at = index_; at < node().end; ++at) {
    const JsonNode& value = document_->nodes[at];
    const double number = value.size > 0 ? value.size : value.number;
    bytes += static_cast<char>(value.kind);
    bytes.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
    if (value.kind == JsonKind::string) bytes += document_->text_of(at);
  }
  return bytes;
}

std::size_t JsonField::size() const {
  if (!is(JsonKind::array)) reject_as_not("a list");
  return node().size;
}

std::vector<std::string_view> JsonField::keys() const {
  if (!is(JsonKind::object)) reject_as_not("an object");
  std::vector<std::string_view> keys;
  for (std::uint32_t key = index_ + 1; key < node().end; key = document_->nodes[key + 1].end) {
    keys.push_back(document_->text_of(key));
  }
  return keys;
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
  if (!is(JsonKind::object)) reject_as_not("an object");
  for (std::uint32_t at = index_ + 1; at < node().end; at = document_->nodes[at + 1].end) {
    const JsonField value(*document_, at + 1);
    if (document_->text_of(at) == key && !value.is(JsonKind::null)) return value;
  }
  return std::nullopt;
}

JsonField JsonField::at(std::string_view key) const {
  if (const std::optional<JsonField> value = find(key)) return *value;
  for (const std::string_view given : keys()) {
    if (given != key && likely_meant(given, {&key, 1})) {
      reject(fmt::format("has an unknown key {}: did you mean {}?", excerpt(given), key));
    }
  }
  throw Error(fmt::format("{} is missing", path_of_member(key)));
}

void JsonField::allow_keys(std::initializer_list<std::string_view> known) const {
  for (const std::string_view key : keys()) {
    if (std::ranges::find(known, key) == known.end()) {
      reject(fmt::format("has an unknown key {}: {}", excerpt(key), suggest(key, known)));
    }
  }
}

std::string JsonField::path_of_member(std::string_view key) const {
  return index_ == 0 ? std::string(key) : fmt::format("{}.{}", path(), key);
}

}  // namespace abut::detail
