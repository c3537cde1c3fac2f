#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace abut::detail {

/// The rows of a table in text. A cell may be in quotation marks, and then may span lines.
class CsvRows {
 public:
  /// A space for `separator` means any run of spaces and tabs.
  CsvRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Moves to the next row that has something in it. False at the end.
  bool next();

  /// Without their quotation marks, or spaces around them.
  const std::vector<std::string>& cells() const { return cells_; }

  /// Where the row starts, from 1.
  std::uint64_t line() const { return line_; }

 private:
  void skip_spaces();
  std::string take_quoted();

  std::string_view rest_;
  char separator_;
  std::vector<std::string> cells_;
  std::uint64_t line_ = 0, next_line_ = 1;
};

}  // namespace abut::detail
