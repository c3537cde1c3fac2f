#include "csv_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "output.hpp"

namespace abut::cli {
namespace {

bool is_beyond_ascii(char c) { return (c & 0x80) != 0; }

// Quotation marks don't stop a spreadsheet from reading a cell as a formula, a number, a date or a
// truth value. Only text that starts with a word is safe, and not every word.
bool stays_text(std::string_view name) {
  // The signs and digits of Latin-1, of Arabic, of the currencies and of full width.
  constexpr std::array<std::string_view, 5> sign_starts{"\xC2", "\xD9", "\xE2", "\xEF", "\xE3\x80"};
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  if (std::ranges::any_of(sign_starts, [&](std::string_view s) { return name.starts_with(s); }))
    return false;
  std::string word;
  for (const char c : name) {
    if (!is_beyond_ascii(c) && std::isalpha(c) == 0) break;
    word += is_beyond_ascii(c) ? c : static_cast<char>(std::tolower(c));
  }
  if (word.size() == name.size()) return word != "true" && word != "false";
  const auto is_month = [&](std::string_view month) { return month.starts_with(word); };
  return !word.empty() && (word.size() < 3 || std::ranges::none_of(months, is_month));
}

}  // namespace

std::string name_cell(std::string_view name, bool for_terminal) {
  std::string text;
  for (std::size_t end = 0; !for_terminal && (end = name.find('\n')) != std::string_view::npos;) {
    text += harmless(name.substr(0, end)) + '\n';
    name.remove_prefix(end + 1);
  }
  text += harmless(name);
  std::string cell = stays_text(text) ? "\"" : "\"'";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string byte_order_mark_for(std::string_view text) {
  return std::ranges::any_of(text, is_beyond_ascii) ? "\xEF\xBB\xBF" : "";
}

}  // namespace abut::cli
