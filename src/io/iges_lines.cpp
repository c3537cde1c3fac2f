#include "io/iges_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/words.hpp"

namespace abut::detail {
namespace {

constexpr std::size_t iges_columns = 80, iges_letter_column = 72, iges_data_columns = 64;
constexpr std::string_view iges_sections = "SGDPT";

// Curves, surfaces and solids are types 100 to 199, and their topology is 502 to 514.
bool has_only_numbers(std::int64_t type) {
  return (type >= 100 && type < 200) || (type >= 502 && type <= 514);
}

void check_iges_numbers(std::string_view line, const Place& place) {
  const std::string_view data = line.substr(0, std::min(line.find(';'), iges_data_columns));
  for (std::size_t start = 0; start < data.size();) {
    const std::size_t end = std::min(data.find(',', start), data.size());
    const std::string_view word = trimmed(data.substr(start, end - start));
    if (!word.empty() && !parse_number(word)) reject_word(word, "a number", place);
    start = end + 1;
  }
}

}  // namespace

IgesLines check_iges(std::string_view text, const Place& file) {
  IgesLines checked;
  std::array<std::int64_t, iges_sections.size()> counts{};
  std::vector<std::int64_t> types;  // By directory line.
  std::size_t section = 0;
  bool usual_delimiters = true, in_comment = false;
  std::int64_t last_owner = 0;
  Place place = at_line(file.file, 0);
  while (counts.back() == 0) {
    ++place.number;
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (line.size() < iges_columns && trimmed(text.substr(line.size())).empty()) {
      place.fail("the file is cut short, or is not IGES: it has no terminate section");
    }
    // Some files have no line ends at all, and some have blanks after column 80.
    if (line.size() >= 2 * iges_columns) line = line.substr(0, iges_columns);
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    const std::size_t found = line.size() < iges_columns
                                  ? not_found
                                  : iges_sections.find(line[iges_letter_column], section);
    if (found == not_found) {
      place.fail("an IGES line has 80 columns, with S, G, D, P or T in column 73, in that order");
    }
    section = found;
    line = line.substr(0, iges_columns);
    if (parse_integer(trimmed(line.substr(iges_letter_column + 1))) != ++counts[section]) {
      place.fail(fmt::format("a line is missing or damaged: expected number {} of section {}",
                             counts[section], iges_sections[section]));
    }
    if (iges_sections[section] == 'G' && counts[section] == 1) {
      usual_delimiters = line.starts_with(",,") || line.starts_with("1H,,1H;");
    } else if (iges_sections[section] == 'D') {
      types.push_back(to_integer(trimmed(line.substr(0, 8)), "an entity type", place));
    } else if (iges_sections[section] == 'P') {
      const std::int64_t owner =
          to_integer(trimmed(line.substr(iges_data_columns, 8)), "a directory line", place);
      if (owner < 1 || owner > std::ssize(types)) {
        place.fail(fmt::format("there is no directory line {}", owner));
      }
      in_comment = in_comment && owner == last_owner;
      if (usual_delimiters && !in_comment && has_only_numbers(types[owner - 1])) {
        check_iges_numbers(line, place);
      }
      in_comment = in_comment || line.find(';') != not_found;
      last_owner = owner;
    }
    checked.text.append(line).push_back('\n');
  }
  const std::string_view last(checked.text.end() - iges_columns - 1, checked.text.end());
  for (const std::size_t i : {2, 3}) {
    if (parse_integer(trimmed(last.substr(8 * i + 1, 7))) > counts[i]) {
      place.fail(fmt::format("section {} has only {} of its lines", iges_sections[i], counts[i]));
    }
  }
  checked.lines_before_directory = static_cast<std::uint64_t>(counts[0] + counts[1]);
  return checked;
}

}  // namespace abut::detail
