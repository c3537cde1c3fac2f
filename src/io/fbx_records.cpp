#include "io/fbx_records.hpp"

#include <fmt/core.h>

#include "io/byte_cursor.hpp"
#include "io/inflate.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

// Real files nest their records four or five deep.
void limit_depth(int depth, const Place& place) {
  constexpr int most = 32;
  if (depth > most) place.fail(fmt::format("records are nested more than {} deep", most));
}

FbxValue take_value(ByteCursor& cursor) {
  constexpr std::string_view scalars = "CBYIFDL";
  constexpr std::array<std::size_t, 7> sizes{1, 1, 2, 4, 4, 8, 8};
  const Place place = cursor.place();
  const char type = cursor.take<char>();
  if (const std::size_t i = scalars.find(type); i != not_found)
    return {type, cursor.take(sizes[i])};
  if (type == 'S' || type == 'R') return {type, cursor.take(cursor.take<std::uint32_t>())};
  if (std::string_view("bcifdl").find(type) == not_found) place.fail("a value is of no known type");
  // An array starts with its count, its encoding and its size in bytes.
  ByteCursor ahead = cursor;
  ahead.take(8);
  return {type, cursor.take(std::uint64_t{12} + ahead.take<std::uint32_t>())};
}

// A list of records ends with one that is all zeros, or at the end of its parent.
void parse_binary(ByteCursor& cursor, bool wide, std::uint64_t limit, int depth,
                  FbxRecord& parent) {
  const auto take_size = [&]() -> std::uint64_t {
    return wide ? cursor.take<std::uint64_t>() : cursor.take<std::uint32_t>();
  };
  while (depth == 0 || cursor.offset() < limit) {
    FbxRecord record{.place = cursor.place()};
    limit_depth(depth, record.place);
    const std::uint64_t end = take_size(), count = take_size();
    take_size();
    record.name = cursor.take(cursor.take<std::uint8_t>());
    if (end == 0) return;
    if (end > limit) record.place.fail("cut short or damaged: a record runs past its end");
    while (record.values.size() < count && cursor.offset() < end) {
      record.values.push_back(take_value(cursor));
    }
    parse_binary(cursor, wide, end, depth + 1, record);
    if (cursor.offset() != end || record.values.size() != count) {
      record.place.fail("a record is not of its stated size");
    }
    parent.children.push_back(std::move(record));
  }
}

// A record is `Name: value, value { records }`, and a semicolon starts a comment.
class TextParser {
 public:
  TextParser(std::string_view text, std::string_view file)
      : text_(text), place_(at_line(file, 1)) {}

  void parse(int depth, FbxRecord& parent) {
    limit_depth(depth, place_);
    while (skip_blanks()) {
      const char c = text_[0];
      if (c == '}') {
        if (depth == 0) place_.fail("a closing brace has no opening one");
        text_.remove_prefix(1);
        return;
      }
      const FbxValue word = take_word();
      if (word.type == 'W' && word.bytes.ends_with(':')) {
        parent.children.push_back({word.bytes.substr(0, word.bytes.size() - 1), {}, {}, place_});
      } else if (parent.children.empty()) {
        reject_word(word.bytes, "the name of a record", place_);
      } else if (c == '{') {
        parse(depth + 1, parent.children.back());
      } else {
        parent.children.back().values.push_back(word);
      }
    }
    if (depth > 0) place_.fail("cut short: the file ends before a closing brace");
  }

 private:
  bool skip_blanks() {
    for (bool in_comment = false; !text_.empty(); text_.remove_prefix(1)) {
      const char c = text_[0];
      if (c == '\n' || (c == '\r' && !text_.starts_with("\r\n"))) {
        ++place_.number;
        in_comment = false;
      }
      in_comment = in_comment || c == ';';
      if (!in_comment && !is_blank(c) && c != ',') return true;
    }
    return false;
  }

  FbxValue take_word() {
    const bool is_string = text_[0] == '"';
    std::size_t size = 1;
    if (is_string) {
      size = text_.find('"', 1);
      if (size++ == not_found) place_.fail("cut short: the file ends within a string");
    } else if (text_[0] != '{') {
      const auto ends_word = [](char c) {
        return is_blank(c) || c == ',' || c == ';' || c == '{' || c == '}' || c == '"';
      };
      while (size < text_.size() && text_[size - 1] != ':' && !ends_word(text_[size])) ++size;
    }
    const std::string_view word = text_.substr(0, size);
    text_.remove_prefix(size);
    return is_string ? FbxValue{'S', word.substr(1, size - 2)} : FbxValue{'W', word};
  }

  std::string_view text_;
  Place place_;
};

std::vector<double> binary_array(const FbxValue& value, const Place& place) {
  const std::size_t item_bytes = value.type == 'd' || value.type == 'l' ? 8 : 4;
  const std::uint64_t size = load_number<std::uint32_t>(value.bytes) * item_bytes;
  const std::string_view packed = value.bytes.substr(12);
  const std::string data = load_number<std::uint32_t>(value.bytes.substr(4)) == 0
                               ? std::string(packed)
                               : inflated(packed, size, Wrapping::zlib, place);
  if (data.size() != size) place.fail("an array does not hold as many numbers as it counts");
  const auto type = static_cast<char>(value.type - 'a' + 'A');
  std::vector<double> numbers;
  numbers.reserve(size / item_bytes);
  for (std::size_t at = 0; at < size; at += item_bytes) {
    numbers.push_back(*FbxValue{type, {&data[at], item_bytes}}.number());
  }
  return numbers;
}

}  // namespace

std::optional<std::int64_t> FbxValue::integer() const {
  if (type == 'I') return load_number<std::int32_t>(bytes);
  if (type == 'L') return load_number<std::int64_t>(bytes);
  return type == 'W' ? parse_integer(bytes) : std::nullopt;
}

std::optional<double> FbxValue::number() const {
  if (type == 'D') return load_number<double>(bytes);
  if (type == 'F') return load_number<float>(bytes);
  if (type == 'W') return parse_number(bytes);
  if (const std::optional<std::int64_t> whole = integer()) return static_cast<double>(*whole);
  return std::nullopt;
}

const FbxRecord& FbxRecord::child(std::string_view key) const {
  static const FbxRecord absent;
  for (const FbxRecord& record : children) {
    if (record.name == key) return record;
  }
  return absent;
}

std::vector<double> FbxRecord::array() const {
  if (name.empty()) return {};
  const FbxValue first = value(0);
  if (std::string_view("ifdl").find(first.type) != not_found) return binary_array(first, place);
  if (!first.bytes.starts_with('*')) place.fail("expected an array");
  const std::uint64_t count = to_count(first.bytes.substr(1), "a count", place);
  std::vector<double> numbers;
  for (const FbxValue& item : child("a").values) {
    const std::optional<double> number = item.number();
    if (!number) reject_word(item.bytes, "a number", place);
    numbers.push_back(*number);
  }
  if (numbers.size() != count) {
    place.fail(fmt::format("an array has a count of {}, but holds {}", count, numbers.size()));
  }
  return numbers;
}

FbxRecord parse_fbx(std::string_view bytes, std::string_view file) {
  FbxRecord root{.place = Place{file}};
  if (bytes.starts_with(fbx_signature)) {
    constexpr std::size_t version_offset = 23;
    constexpr std::uint32_t first_wide_version = 7500;
    ByteCursor cursor(bytes, file, version_offset);
    const bool wide = cursor.take<std::uint32_t>() >= first_wide_version;
    parse_binary(cursor, wide, bytes.size(), 0, root);
  } else {
    TextParser(bytes, file).parse(0, root);
  }
  return root;
}

}  // namespace abut::detail
