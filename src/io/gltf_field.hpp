#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "io/place.hpp"

namespace abut::detail {

using Json = nlohmann::json;

/// A value in a glTF document, with its path for messages. It may be absent, and is then an empty
/// array or object. Asking for the wrong type throws Error.
class GltfField {
 public:
  GltfField(const Json* value, std::string_view file, std::string path = {})
      : value_(value), file_(file), path_(std::move(path)) {}

  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }
  const std::string& path() const { return path_; }

  [[noreturn]] void fail(std::string_view cause) const {
    Place{file_}.fail(fmt::format("{}: {}", path_.empty() ? "the document" : path_, cause));
  }

  GltfField operator[](const char* key) const {
    if (*this && !value_->is_object()) fail("must be an object");
    const Json* const member = *this && value_->contains(key) ? &value_->at(key) : nullptr;
    return {member, file_, path_.empty() ? key : path_ + '.' + key};
  }

  std::size_t size() const {
    if (*this && !value_->is_array()) fail("must be an array");
    return *this ? value_->size() : 0;
  }

  GltfField item(std::size_t i) const {
    return {i < size() ? &value_->at(i) : nullptr, file_, fmt::format("{}[{}]", path_, i)};
  }

  /// The item of `array` whose index this is.
  GltfField item_of(const GltfField& array) const {
    if (whole() >= array.size()) {
      fail(fmt::format("index {} is out of range: there are {} {}", whole(), array.size(),
                       array.path_));
    }
    return array.item(whole());
  }

  double number() const {
    if (!*this) fail("is missing");
    if (!value_->is_number()) fail("must be a number");
    return value_->get<double>();
  }

  /// Below 2^32, so that a product of two and a small sum can't overflow.
  std::uint64_t whole() const {
    const double value = number();
    if (!(value >= 0 && value < 0x1p32) || value != std::trunc(value)) {
      fail(fmt::format("must be a whole number below 2^32, not {}", value));
    }
    return static_cast<std::uint64_t>(value);
  }
  std::uint64_t whole_or(std::uint64_t fallback) const { return *this ? whole() : fallback; }

  /// Empty if absent.
  std::string_view text() const {
    if (!*this) return {};
    if (!value_->is_string()) fail("must be a string");
    return value_->get_ref<const std::string&>();
  }

 private:
  const Json* value_;
  std::string_view file_;
  std::string path_;
};

}  // namespace abut::detail
