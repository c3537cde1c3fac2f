#include "pair_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "abut/error.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

// Unlike fnmatch, this takes brackets as they are, which part names are full of, and a ? stands
// for one character of UTF-8 in any locale. Only the latest * ever needs to take more.
bool fits_whole(std::string_view pattern, std::string_view name) {
  std::size_t p = 0, n = 0, after_star = 0, star_end = 0;
  const auto next_character = [name](std::size_t i) {
    for (++i; i < name.size() && (name[i] & 0xC0) == 0x80;) ++i;
    return i;
  };
  while (n < name.size()) {
    const std::string_view rest = pattern.substr(p);
    const std::size_t escape = rest.size() > 1 && rest[0] == '\\' ? 1 : 0;
    if (rest.starts_with('*')) {
      after_star = ++p;
      star_end = n;
    } else if (rest.starts_with('?')) {
      ++p;
      n = next_character(n);
    } else if (!rest.empty() && rest[escape] == name[n]) {
      p += escape + 1;
      ++n;
    } else if (after_star > 0) {
      p = after_star;
      n = star_end = next_character(star_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

// A name's steps lie between its slashes, and the last may end in the number of a repeat. A pattern
// may fit any run of steps, with that number or without.
bool fits_name(std::string_view pattern, std::string_view name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  const bool is_repeat =
      mark != std::string_view::npos && mark + 1 < name.size() && name[mark] == '#';
  for (std::size_t start = 0; start < name.size(); ++start) {
    if (start > 0 && name[start - 1] != '/') continue;
    for (std::size_t end = name.size(); end > start; --end) {
      const bool ends_step = end == name.size() || name[end] == '/' || (is_repeat && end == mark);
      if (ends_step && fits_whole(pattern, name.substr(start, end - start))) return true;
    }
  }
  return false;
}

bool fits_any(std::span<const std::string> patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& p) { return fits_name(p, name); });
}

}  // namespace

bool is_checked(const PairRules& rules, const std::string& a, const std::string& b) {
  if (fits_any(rules.ignore, a) || fits_any(rules.ignore, b)) return false;
  for (const auto& [first, second] : rules.ignore_pairs) {
    if ((fits_name(first, a) && fits_name(second, b)) ||
        (fits_name(first, b) && fits_name(second, a)))
      return false;
  }
  const auto in = [](const std::vector<std::string>& set, const std::string& name) {
    return set.empty() || fits_any(set, name);
  };
  return (in(rules.set_a, a) && in(rules.set_b, b)) || (in(rules.set_a, b) && in(rules.set_b, a));
}

void vet_rules(const PairRules& rules, std::span<const PartSummary> parts) {
  const auto vet = [&](std::string_view flag, const std::vector<std::string>& patterns,
                       bool is_set) {
    std::vector<std::string> complaints;
    for (const std::string& pattern : patterns) {
      if (std::ranges::none_of(parts, [&](const auto& p) { return fits_name(pattern, p.name); }))
        complaints.push_back(fmt::format("{}: no part is named like \"{}\"", flag, pattern));
    }
    if (is_set && !patterns.empty() && complaints.size() == patterns.size())
      throw Error(complaints.front() + " (abut info lists the names)");
    std::ranges::for_each(complaints, print_warning);
  };
  vet("--set-a", rules.set_a, true);
  vet("--set-b", rules.set_b, true);
  vet("--ignore", rules.ignore, false);
  for (const auto& [first, second] : rules.ignore_pairs)
    vet("--ignore-pair", {first, second}, false);
}

}  // namespace abut::cli
