#include "harness/report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

namespace abut::bench {
namespace {

std::string text_of(const Cell& cell) {
  const double* number = std::get_if<double>(&cell);
  if (number == nullptr) return std::get<std::string>(cell);
  return std::abs(*number) >= 100 ? fmt::format("{:.0f}", *number) : fmt::format("{:.3g}", *number);
}

}  // namespace

void Report::add(Table table) {
  fmt::print("\n### {}\n\n| {} |\n|", table.title, fmt::join(table.columns, " | "));
  for (std::size_t i = 0; i < table.columns.size(); ++i) fmt::print(" --- |");
  for (const std::vector<Cell>& row : table.rows) {
    fmt::print("\n|");
    for (const Cell& cell : row) fmt::print(" {} |", text_of(cell));
  }
  fmt::print("\n");
  std::fflush(stdout);
  tables_.push_back(std::move(table));
}

void Report::fail(const std::string& what) {
  fmt::print(stderr, "WRONG: {}\n", what);
  failed_ = true;
}

void Report::write_json(const std::filesystem::path& file) const {
  nlohmann::ordered_json all{{"format", 1}, {"answers_agree", !failed_}};
  for (const Table& table : tables_) {
    nlohmann::ordered_json& rows = all["tables"][table.title];
    for (const std::vector<Cell>& row : table.rows) {
      nlohmann::ordered_json& entry = rows.emplace_back();
      for (std::size_t i = 0; i < row.size(); ++i) {
        std::visit([&](const auto& value) { entry[table.columns.at(i)] = value; }, row[i]);
      }
    }
  }
  std::ofstream out(file);
  out << all.dump(1) << std::endl;  // NOLINT(performance-avoid-endl): the check below needs it.
  if (!out) throw std::runtime_error("cannot write " + file.string());
}

}  // namespace abut::bench
