#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace abut::bench {

using Cell = std::variant<std::string, double>;

struct Table {
  std::string title;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows{};
};

/// Prints each table as Markdown when it is added, and keeps them all for the JSON file.
class Report {
 public:
  void add(Table table);

  /// Records that abut gave a wrong answer. The run then fails.
  void fail(const std::string& what);
  bool failed() const { return failed_; }

  void write_json(const std::filesystem::path& file) const;

 private:
  std::vector<Table> tables_;
  bool failed_ = false;
};

}  // namespace abut::bench
