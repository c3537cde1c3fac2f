#include "robot_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output.hpp"

namespace abut::cli {
namespace {

std::string names_json(const NamePair& pair) {
  return fmt::format("[{},{}]", json_quoted(pair[0]), json_quoted(pair[1]));
}

std::string row_json(std::string_view scope, const RowChecks& checks, std::size_t row) {
  const auto& [gap, pair] = checks.clearances[row];
  const auto or_null = [known = std::isfinite(gap.distance)](const std::string& value) {
    return known ? value : "null";
  };
  return fmt::format(
      R"("{0}_colliding":{1},"{0}_clearance":{2},"{0}_pair":{3},"{0}_points":{4})", scope,
      checks.colliding[row], or_null(fmt::format("{}", gap.distance)), or_null(names_json(pair)),
      or_null(fmt::format("[{},{}]", point_json(gap.point_a), point_json(gap.point_b))));
}

std::string show_names(const NamePair& pair) { return fmt::format("{}, {}", pair[0], pair[1]); }

void add_clearance(const Clearance& clearance, std::vector<std::string>& cells) {
  const bool known = std::isfinite(clearance.distance.distance);
  cells.push_back(known ? show(clearance.distance.distance) : "-");
  cells.push_back(known ? show_names(clearance.pair) : "");
}

std::string rows_table(const RobotReport& report) {
  std::vector<std::vector<std::string>> rows{{"row", "result", "self clearance", "pair"}};
  if (report.has_scene) rows[0].insert(rows[0].end(), {"scene clearance", "pair"});
  for (std::size_t i = 0; i < report.lines.size(); ++i) {
    const bool self = report.self.colliding[i], scene = report.scene.colliding[i];
    const char* const result =
        self ? (scene ? "hits both" : "hits itself") : (scene ? "hits scene" : "clear");
    rows.push_back({std::to_string(i + 1), result});
    add_clearance(report.self.clearances[i], rows.back());
    if (report.has_scene) add_clearance(report.scene.clearances[i], rows.back());
  }
  return aligned(std::move(rows), "><><><");
}

std::string moves_table(const RobotReport& report) {
  std::vector<std::vector<std::string>> rows{{"move", "result"}};
  if (report.moves_not_clear() > 0) rows[0].insert(rows[0].end(), {"time", "pair", "point"});
  for (const MoveCheck& move : report.moves) {
    const std::string ends = fmt::format("{} to {}", rows.size(), rows.size() + 1);
    if (move.clear) {
      rows.push_back({ends, "clear"});
    } else {
      rows.push_back({ends, move.converged ? "contact" : "not proved", show(move.time),
                      show_names(move.pair), show(move.point)});
    }
  }
  return aligned(std::move(rows), "<<><<");
}

}  // namespace

std::size_t RobotReport::rows_colliding() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < lines.size(); ++i)
    count += self.colliding[i] || scene.colliding[i] ? 1 : 0;
  return count;
}

std::size_t RobotReport::moves_not_clear() const {
  return static_cast<std::size_t>(std::ranges::count(moves, false, &MoveCheck::clear));
}

std::string to_json(const RobotReport& report) {
  JsonList rows, moves;
  for (std::size_t i = 0; i < report.lines.size(); ++i) {
    rows.add(fmt::format(R"({{{},{},"line":{}}})", row_json("self", report.self, i),
                         row_json("scene", report.scene, i), report.lines[i]));
  }
  for (const MoveCheck& move : report.moves) {
    moves.add(fmt::format(R"({{"clear":{},"time":{},"pair":{},"point":{},"converged":{}}})",
                          move.clear, move.time, move.clear ? "null" : names_json(move.pair),
                          move.clear ? "null" : point_json(move.point), move.converged));
  }
  return fmt::format("{{\"format\":{},\"configurations\":{}{}}}\n", format_version, rows.text(),
                     report.has_path ? fmt::format(",\"segments\":{}", moves.text()) : "");
}

std::string to_table(const RobotReport& report) {
  std::string text = rows_table(report) + '\n';
  if (!report.moves.empty()) text += moves_table(report) + '\n';
  text += fmt::format("{}: {} colliding", counted(report.lines.size(), "configuration"),
                      report.rows_colliding());
  if (report.has_path) {
    text += fmt::format("; {}: {} proved clear", counted(report.moves.size(), "move"),
                        report.moves.size() - report.moves_not_clear());
  }
  return text + '\n';
}

}  // namespace abut::cli
