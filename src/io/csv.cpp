#include "io/csv.hpp"

#include <algorithm>

#include "io/words.hpp"

namespace abut::detail {

void CsvRows::skip_spaces() {
  const std::size_t count = rest_.find_first_not_of(separator_ == '\t' ? " " : " \t");
  rest_.remove_prefix(std::min(count, rest_.size()));
}

// Takes nothing unless the closing mark ends the cell, so that a stray mark swallows no rows.
std::string CsvRows::take_quoted() {
  std::string cell;
  for (std::size_t i = 1; rest_.starts_with('"') && i < rest_.size(); ++i) {
    const bool is_mark = rest_[i] == '"';
    if (is_mark) ++i;
    if (!is_mark || rest_.substr(i).starts_with('"')) {
      cell += rest_[i];
      continue;
    }
    if (i < rest_.size() && rest_[i] != separator_ && !is_blank(rest_[i])) break;
    next_line_ += line_of(rest_, i) - 1;
    rest_.remove_prefix(i);
    return cell;
  }
  return {};
}

bool CsvRows::next() {
  const std::string stops{'\r', '\n', separator_, separator_ == ' ' ? '\t' : separator_};
  while (!rest_.empty()) {
    cells_.clear();
    line_ = next_line_;
    for (char stop = separator_; stop != '\r' && stop != '\n';) {
      skip_spaces();
      std::string cell = take_quoted();
      const std::size_t end = std::min(rest_.find_first_of(stops), rest_.size());
      cells_.emplace_back(trimmed(cell.append(rest_.substr(0, end))));
      rest_.remove_prefix(end);
      stop = rest_.empty() ? '\n' : rest_[0];
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    }
    ++next_line_;
    if (!std::ranges::all_of(cells_, &std::string::empty)) return true;
  }
  return false;
}

}  // namespace abut::detail
