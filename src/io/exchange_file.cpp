#include "io/exchange_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "io/encoding.hpp"
#include "io/limits.hpp"
#include "io/utf8.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view digits, int base = 10) {
  std::uint64_t value = 0;
  const char* const end = std::to_address(digits.end());
  const auto [stop, fault] = std::from_chars(std::to_address(digits.begin()), end, value, base);
  return fault == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

constexpr bool ends_token(char c) { return c == ',' || c == '(' || c == ')' || is_blank(c); }

bool is_type_name(std::string_view word) {
  return std::ranges::all_of(
      word, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '!' || c == '-'; });
}

// Code points in hexadecimal, `width` digits each, as UTF-8.
std::string from_hexadecimal(std::string_view digits, std::size_t width) {
  std::string utf16 = "\xFF\xFE";
  const auto put = [&](std::uint64_t unit) {
    utf16 += {static_cast<char>(unit & 0xFF), static_cast<char>(unit >> 8 & 0xFF)};
  };
  for (; digits.size() >= width; digits.remove_prefix(width)) {
    const std::uint64_t code = whole_number(digits.substr(0, width), 16).value_or('?');
    if (code > 0xFFFF) put(0xD800 + ((code - 0x10000) >> 10));
    put(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  return decoded(std::move(utf16));
}

}  // namespace

ExchangeFile::ExchangeFile(std::string text, const Place& file)
    : text_(std::move(text)), file_(file.file) {
  if (!starts_with_keyword(trimmed(text_), "iso-10303-21")) {
    at_line(file_, 1).fail("a STEP or IFC file starts with ISO-10303-21, and this does not");
  }
  scan();
  for (const Entity& entity : entities_) {
    for (const std::uint64_t id : references(entity)) {
      if (find(id) == nullptr) {
        place(entity).fail(fmt::format("#{} refers to #{}, which is missing", entity.id, id));
      }
    }
  }
}

void ExchangeFile::scan() {
  std::uint64_t line = 1, first_line = 1;
  std::size_t start = not_found;
  bool quoted = false, in_comment = false;
  for (std::size_t i = 0; i < text_.size(); ++i) {
    char& c = text_[i];
    if (c == '\r' && text_[i + 1] != '\n') c = '\n';
    if (c == '\n') ++line;
    if (in_comment) {
      in_comment = c != '*' || text_[i + 1] != '/';
      if (c != '\n') c = ' ';
      if (!in_comment) text_[++i] = ' ';
    } else if (quoted) {
      // \S\ shifts the next character, even a quotation mark.
      quoted = c != '\'' || (text_.compare(i - 3, 3, "\\S\\") == 0 && !ends_token(text_[i + 1]));
    } else if (c == '/' && text_[i + 1] == '*') {
      in_comment = true;
      c = text_[++i] = ' ';
    } else if (!is_blank(c)) {
      if (start == not_found) {
        start = i;
        first_line = line;
      }
      quoted = c == '\'';
      if (c != ';') continue;
      const std::string_view statement = trimmed(std::string_view(text_).substr(start, i - start));
      if (is_keyword(statement, "end-iso-10303-21")) {
        if (text_.find("ISO-10303-21;", i) != not_found)
          at_line(file_, line).fail("a second file follows the end of the first");
        return text_.resize(i + 1);
      }
      add_statement(statement, first_line);
      start = not_found;
    }
  }
  at_line(file_, start == not_found ? line : first_line)
      .fail(quoted ? "the file is cut short, or a quotation mark is missing"
                   : "the file is cut short: it ends before END-ISO-10303-21");
}

void ExchangeFile::add_statement(std::string_view statement, std::uint64_t line) {
  const Place where = at_line(file_, line);
  if (!statement.starts_with('#')) {
    // The header's statements are left to the readers.
    if (entities_.empty() || is_keyword(statement, "endsec") ||
        starts_with_keyword(statement, "data")) {
      return;
    }
    where.fail(fmt::format("expected an entity, not {}", excerpt(statement)));
  }
  const std::size_t equals = statement.find('='), open = statement.find('(');
  const auto id = whole_number(trimmed(statement.substr(1, equals - 1)));
  if (!id || open == not_found || open < equals) {
    where.fail(fmt::format("expected an entity, not {}", excerpt(statement)));
  }
  Entity entity{*id, line, trimmed(statement.substr(equals + 1, open - equals - 1)),
                statement.substr(open), references_.size()};
  if (!is_type_name(entity.type)) where.fail(excerpt(entity.type) + " is not a type of entity");
  check_values(entity);
  if (!index_of_.emplace(*id, entities_.size()).second) {
    where.fail(fmt::format("#{} is defined twice, first on line {}", *id, find(*id)->line));
  }
  entities_.push_back(entity);
}

void ExchangeFile::check_values(Entity& entity) {
  const std::string_view text = entity.arguments;
  const auto reject = [&](std::string_view cause) {
    place(entity).fail(fmt::format("#{} is damaged: {}", entity.id, cause));
  };
  std::size_t depth = 0;
  for (std::size_t i = 0, end = 0; i < text.size(); i = end) {
    const char c = text[i];
    end = i + 1;
    if (depth == 0 && i > 0) reject("a semicolon or a bracket is missing");
    if (c == '(' && ++depth > max_node_depth) reject("its brackets are nested too deep");
    if (c == ')') --depth;
    if (ends_token(c)) continue;
    if (c == '\'') {
      // A quotation mark that is doubled or escaped is followed by more of the text.
      for (bool more = true; more && end < text.size(); ++end) {
        if (text[end] != '\'') continue;
        if (end + 1 < text.size() && text[end + 1] == '\'') {
          ++end;
        } else {
          more = end + 1 < text.size() && !ends_token(text[end + 1]);
          if (more && text[end - 1] != '\\') reject("a quotation mark is missing");
        }
      }
      continue;
    }
    while (end < text.size() && !ends_token(text[end])) ++end;
    const std::string_view word = text.substr(i, end - i);
    bool valid = word == "$" || word == "*" || c == '"' || (c == '.' && word.ends_with('.'));
    if (c == '#') {
      const auto id = whole_number(word.substr(1));
      valid = id.has_value();
      references_.push_back(id.value_or(0));
    } else if (is_letter(c) || c == '!') {
      valid = is_type_name(word) && trimmed(text.substr(end)).starts_with('(');
    } else if (!valid) {
      valid = std::isfinite(parse_number(word).value_or(NAN));
    }
    if (!valid) reject(excerpt(word) + " is not a value");
  }
  if (depth != 0) reject("a bracket is missing");
  entity.reference_count = references_.size() - entity.first_reference;
}

const Entity* ExchangeFile::find(std::uint64_t id) const {
  const auto found = index_of_.find(id);
  return found == index_of_.end() ? nullptr : &entities_[found->second];
}

void ExchangeFile::reject_loops() const {
  enum class Mark : std::uint8_t { unseen, open, done };
  std::vector<Mark> marks(entities_.size());
  std::vector<std::pair<std::size_t, std::size_t>> path;  // An entity and its next reference.
  for (std::size_t root = 0; root < entities_.size(); ++root) {
    if (marks[root] == Mark::unseen) path.emplace_back(root, 0);
    while (!path.empty()) {
      const std::size_t index = path.back().first, step = path.back().second++;
      const Entity& entity = entities_[index];
      marks[index] = step < entity.reference_count ? Mark::open : Mark::done;
      if (marks[index] == Mark::done) {
        path.pop_back();
        continue;
      }
      const std::size_t child = index_of_.at(references(entity)[step]);
      if (marks[child] == Mark::open) {
        place(entity).fail(fmt::format("#{} is defined in terms of itself", entity.id));
      }
      if (marks[child] == Mark::unseen) path.emplace_back(child, 0);
    }
  }
}

std::string_view ExchangeFile::argument(const Entity& entity, std::size_t index) const {
  const std::vector<std::string_view> values = list_items(entity.arguments);
  if (index >= values.size()) {
    place(entity).fail(fmt::format("#{} ({}) has too few values", entity.id, entity.type));
  }
  return values[index];
}

const Entity& ExchangeFile::target(const Entity& from, std::string_view value) const {
  const auto id = value.starts_with('#') ? whole_number(value.substr(1)) : std::nullopt;
  const Entity* const found = id ? find(*id) : nullptr;
  if (found == nullptr) {
    place(from).fail(fmt::format("#{} has {} where a reference belongs", from.id, excerpt(value)));
  }
  return *found;
}

const Entity* ExchangeFile::optional(const Entity& entity, std::size_t index) const {
  const std::string_view value = argument(entity, index);
  return value == "$" || value == "*" ? nullptr : &target(entity, value);
}

double ExchangeFile::number(const Entity& entity, std::size_t index) const {
  std::string_view value = argument(entity, index);
  if (const std::size_t open = value.find('('); open != not_found) {
    value = trimmed(value.substr(open + 1, value.size() - open - 2));
  }
  return to_coordinate(value, place(entity));
}

std::vector<std::string_view> list_items(std::string_view list) {
  std::vector<std::string_view> items;
  if (!list.starts_with('(')) return items;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0, start = 1; i < list.size(); ++i) {
    const char c = list[i];
    if (c == '\'') quoted = !quoted;
    if (quoted) continue;
    if (depth == 1 && (c == ',' || c == ')')) {
      const std::string_view item = trimmed(list.substr(start, i - start));
      if (!item.empty()) items.push_back(item);
      start = i + 1;
    }
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
  }
  return items;
}

std::string exchange_string(std::string_view value) {
  if (value.size() < 2 || value[0] != '\'') return {};
  std::string text;
  for (std::string_view rest = value.substr(1, value.size() - 2); !rest.empty();) {
    std::size_t used = 1;
    const bool wide = rest.starts_with("\\X2\\") || rest.starts_with("\\X4\\");
    if (const std::size_t end = wide ? rest.find("\\X0\\", 4) : not_found; end != not_found) {
      text += from_hexadecimal(rest.substr(4, end - 4), rest[2] == '2' ? 4 : 8);
      used = end + 4;
    } else if (rest.starts_with("\\X\\") && rest.size() >= 5) {
      text += from_hexadecimal(rest.substr(3, 2), 2);
      used = 5;
    } else if (rest.starts_with("\\S\\") && rest.size() >= 4) {
      text += from_hexadecimal(fmt::format("{:02X}", (rest[3] & 0x7F) + 128), 2);
      used = 4;
    } else if (rest[0] != '\n' && rest[0] != '\r') {
      text += rest[0];
      if (rest.starts_with("''") || rest.starts_with("\\\\")) used = 2;
    }
    rest.remove_prefix(used);
  }
  return printable(text);
}

}  // namespace abut::detail
