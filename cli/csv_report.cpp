#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>

#include "output.hpp"
#include "reports.hpp"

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

}  // namespace

std::string to_csv(const ClashSummary& summary, bool for_terminal) {
  std::string text = "class,a,b,distance,depth,x,y,z,units";
  text += summary.has_baseline ? ",status,was\r\n" : "\r\n";
  for (const Finding& finding : summary.findings) {
    const Clash& clash = finding.clash;
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{},{},{},{}", to_string(clash.kind),
                   name_cell(finding.a, for_terminal), name_cell(finding.b, for_terminal),
                   clash.distance, clash.depth, clash.point.x + 0.0, clash.point.y + 0.0,
                   clash.point.z + 0.0,
                   summary.units.empty() ? "" : name_cell(summary.units, for_terminal));
    if (summary.has_baseline) {
      text += fmt::format(",{},{}", name_of(finding.status),
                          finding.was ? to_string(*finding.was) : "");
    }
    text += "\r\n";
  }
  // Excel reads a file without this mark in the local code page.
  const bool needs_mark = !for_terminal && std::ranges::any_of(text, is_beyond_ascii);
  return needs_mark ? "\xEF\xBB\xBF" + text : text;
}

}  // namespace abut::cli
