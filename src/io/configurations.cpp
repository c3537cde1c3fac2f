#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "abut/robot_file.hpp"
#include "io/byte_source.hpp"
#include "io/csv.hpp"
#include "io/limits.hpp"
#include "io/spelling.hpp"
#include "io/utf8.hpp"
#include "io/words.hpp"
#include "math/require.hpp"
#include "robot/skeleton.hpp"

namespace abut::detail {
namespace {

constexpr double one_degree = std::numbers::pi / 180;

struct ColumnUnit {
  std::string_view name;
  RobotJointType type;
  double size;
};

constexpr std::array<ColumnUnit, 8> column_units{{{"rad", RobotJointType::revolute, 1},
                                                  {"radians", RobotJointType::revolute, 1},
                                                  {"deg", RobotJointType::revolute, one_degree},
                                                  {"degrees", RobotJointType::revolute, one_degree},
                                                  {"°", RobotJointType::revolute, one_degree},
                                                  {"m", RobotJointType::prismatic, 1},
                                                  {"cm", RobotJointType::prismatic, 1e-2},
                                                  {"mm", RobotJointType::prismatic, 1e-3}}};

// Word processors and web pages leave these in what is copied from them.
std::string plain_text(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> changes{
      {{"\u00A0", " "}, {"\u202F", " "}, {"\u200B", ""}, {utf8_mark, ""}, {"\u2212", "-"}}};
  std::string plain;
  while (!text.empty()) {
    const auto change = std::ranges::find_if(
        changes, [&](const auto& from_to) { return text.starts_with(from_to.first); });
    plain += change == changes.end() ? text.substr(0, 1) : change->second;
    text.remove_prefix(change == changes.end() ? 1 : change->first.size());
  }
  return plain;
}

// Where a joint's values are.
struct JointColumn {
  std::size_t cell = not_found, rival = not_found;
  std::optional<double> unit{};
  std::size_t outside = 0, first_outside = 0;  // Rows beyond its limits.
};

class ConfigurationReader {
 public:
  ConfigurationReader(const std::filesystem::path& file, const Robot& robot, bool degrees)
      : name_(file.string()),
        text_(plain_text(valid_utf8(decoded(ByteSource(file).read_rest(max_scene_bytes))))),
        joints_(robot.variables()),
        degrees_(degrees) {}

  ConfigurationFile read() {
    const Place whole{name_};
    if (joints_.empty())
      whole.fail("the robot has no joint that moves, so it has no configurations");
    if (trimmed(text_).empty()) whole.fail("the file is empty");
    if (!is_text(text_)) whole.fail("is not text; save the table as CSV");
    CsvRows rows = find_header();
    const std::size_t width = headings_of(rows).size();
    vet_header(rows);
    while (rows.next()) {
      // Not #N/A or the like, which stands for a value that a spreadsheet has lost.
      if (const std::string& first = rows.cells()[0]; first == "#" || first.starts_with("# "))
        continue;
      read_row(rows, width);
    }
    if (result_.lines.empty()) whole.fail("there are no rows below the header");
    if (has_comma_ && has_point_)
      result_.warnings.push_back(whole.message("both commas and points are read as decimal marks"));
    for (std::size_t i = 0; i < joints_.size(); ++i) warn_of_limits(i);
    return std::move(result_);
  }

 private:
  // In "# a (deg) b", neither NumPy's mark nor the unit is a column.
  std::vector<std::string> headings_of(const CsvRows& rows) const {
    if (separator_ != ' ') return rows.cells();
    std::vector<std::string> headings;
    for (const std::string& cell : rows.cells()) {
      if (!headings.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
        headings.back() += ' ' + cell;
      } else if (!cell.empty() && !(headings.empty() && cell == "#")) {
        headings.push_back(cell);
      }
    }
    return headings;
  }

  // The joint of that name, or else the only one that differs only in case and spacing.
  std::size_t joint_named(std::string_view name) const {
    std::size_t alike = not_found, count = 0;
    const auto fold = [](char c) { return c == ' ' ? '_' : lower(c); };
    for (std::size_t i = 0; i < joints_.size(); ++i) {
      if (joints_[i].name == name) return i;
      if (std::ranges::equal(joints_[i].name, name, {}, fold, fold)) alike = i, ++count;
    }
    return count == 1 ? alike : not_found;
  }

  // A heading is a joint's name, perhaps after a mark of a comment or of text, or before a unit.
  std::pair<std::size_t, std::optional<double>> read_heading(std::string_view text) const {
    if (joint_named(text) == not_found && (text.starts_with('#') || text.starts_with('\'')))
      text = trimmed(text.substr(1));
    const std::size_t joint = joint_named(text), open = text.find_last_of("([");
    if (joint != not_found || open == not_found || !(text.ends_with(')') || text.ends_with(']')))
      return {joint, {}};
    const std::size_t bare = joint_named(trimmed(text.substr(0, open)));
    for (const ColumnUnit& unit : column_units) {
      if (bare != not_found && joints_[bare].type == unit.type &&
          is_keyword(text.substr(open + 1, text.size() - open - 2), unit.name))
        return {bare, unit.size};
    }
    return {not_found, {}};
  }

  std::vector<JointColumn> columns_of(const CsvRows& rows) const {
    std::vector<JointColumn> columns(joints_.size());
    const std::vector<std::string> headings = headings_of(rows);
    for (std::size_t i = 0; i < headings.size(); ++i) {
      const auto [joint, unit] = read_heading(headings[i]);
      if (joint != not_found) columns[joint] = {i, columns[joint].cell, unit};
    }
    return columns;
  }

  // The header is the row, and the separator is the one, that names the most joints. So Excel's
  // "sep=;" is passed over like any title.
  CsvRows find_header() {
    constexpr int most_rows_above = 100;
    CsvRows best(text_, ',');
    best.next();
    std::ptrdiff_t most = 0;
    char chosen = ',';
    for (const char separator : {';', '\t', ',', '|', ' '}) {
      separator_ = separator;
      CsvRows rows(text_, separator);
      for (int i = 0; i <= most_rows_above && rows.next(); ++i) {
        const std::ptrdiff_t count = std::ranges::count_if(
            columns_of(rows), [](const JointColumn& column) { return column.cell != not_found; });
        if (count > most) most = count, best = rows, chosen = separator;
      }
    }
    separator_ = chosen;
    return best;
  }

  void vet_header(const CsvRows& header) {
    const Place place = at_line(name_, header.line());
    columns_ = columns_of(header);
    std::vector<std::string_view> spare;
    for (const std::string& cell : header.cells()) {
      if (read_heading(cell).first == not_found) spare.emplace_back(cell);
    }
    std::string missing;
    for (std::size_t i = 0; i < joints_.size(); ++i) {
      const std::string& name = joints_[i].name;
      if (columns_[i].rival != not_found) {
        place.fail(fmt::format("columns {} and {} are both for joint \"{}\"", columns_[i].rival + 1,
                               columns_[i].cell + 1, name));
      }
      if (columns_[i].cell != not_found) continue;
      missing += fmt::format("{}\"{}\"", missing.empty() ? "" : ", ", name);
      if (const auto meant = likely_meant(name, spare))
        missing += fmt::format(" (is it {}?)", excerpt(*meant));
    }
    if (!missing.empty()) place.fail("the header has no column for joint " + missing);
  }

  void read_row(const CsvRows& rows, std::size_t width) {
    const Place place = at_line(name_, rows.line());
    const std::vector<std::string>& cells = rows.cells();
    std::size_t count = cells.size();
    while (cells[count - 1].empty()) --count;
    // Spaces can't mark an empty cell, so there a short row is out of step with its header.
    if (count > width || (count < width && separator_ == ' ')) {
      place.fail(
          fmt::format("the row has {} cells, but the header has {}{}", count, width,
                      separator_ == ',' ? "; with decimal commas, separate cells by ;" : ""));
    }
    for (std::size_t i = 0; i < joints_.size(); ++i) {
      const RobotJoint& joint = joints_[i];
      JointColumn& column = columns_[i];
      if (column.cell >= cells.size() || cells[column.cell].empty())
        place.fail(fmt::format("joint \"{}\" has no value", joint.name));
      std::string word = cells[column.cell];
      has_point_ = has_point_ || word.find('.') != not_found;
      has_comma_ = has_comma_ || word.find(',') != not_found;
      std::ranges::replace(word, ',', '.');
      const std::optional<double> number = parse_number(word);
      if (!number || !in_range(*number)) {
        place.fail(fmt::format("joint \"{}\" has {}, which is not a finite number", joint.name,
                               excerpt(cells[column.cell])));
      }
      const double value = *number * unit_of(i);
      if (std::abs(value) > Skeleton::most_value) {
        place.fail(fmt::format("joint \"{}\" has {}, which is too large", joint.name,
                               excerpt(cells[column.cell])));
      }
      // A limit that was written to six decimals may have been rounded outwards.
      constexpr double slack = 1e-6;
      if ((value < joint.lower - slack || value > joint.upper + slack) && column.outside++ == 0)
        column.first_outside = result_.lines.size();
      result_.rows.push_back(value);
    }
    result_.lines.push_back(rows.line());
  }

  double unit_of(std::size_t i) const {
    const bool turns = joints_[i].type == RobotJointType::revolute;
    return columns_[i].unit.value_or(turns && degrees_ ? one_degree : 1);
  }

  void warn_of_limits(std::size_t i) {
    const RobotJoint& joint = joints_[i];
    const JointColumn& column = columns_[i];
    if (column.outside == 0) return;
    const double unit = unit_of(i), value = result_.rows[column.first_outside * joints_.size() + i];
    std::string text =
        fmt::format("joint \"{}\" is at {:.7g}, outside its limits of {:.7g} to {:.7g}", joint.name,
                    value / unit, joint.lower / unit, joint.upper / unit);
    if (column.outside > 1) text += fmt::format(" ({} rows are outside)", column.outside);
    if (joint.type == RobotJointType::revolute && unit == 1 &&
        std::abs(value) > 2 * std::numbers::pi)
      text += "; is it in degrees?";
    result_.warnings.push_back(at_line(name_, result_.lines[column.first_outside]).message(text));
  }

  std::string name_, text_;
  const std::vector<RobotJoint>& joints_;
  bool degrees_, has_comma_ = false, has_point_ = false;
  char separator_ = ',';
  std::vector<JointColumn> columns_;
  ConfigurationFile result_;
};

}  // namespace
}  // namespace abut::detail

abut::ConfigurationFile abut::read_configurations(const std::filesystem::path& file,
                                                  const Robot& robot,
                                                  const ConfigurationOptions& options) {
  return detail::ConfigurationReader(file, robot, options.degrees).read();
}
