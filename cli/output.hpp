#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "abut/pose.hpp"

// Text for people. Names come from files, so all of it passes through `harmless`.

namespace abut::cli {

/// `text` with each byte of a control character, or of bad UTF-8, spelt as \xNN.
std::string harmless(std::string_view text);

/// A JSON string, with every control character escaped. Bad UTF-8 becomes U+FFFD.
std::string json_quoted(std::string_view text);

/// Of every report in JSON. Readers rely on it. It changes only if a field changes its meaning.
inline constexpr int format_version = 1;

/// A JSON list, with every digit.
std::string point_json(Vec3 p);

/// A list in JSON, of values that are JSON already.
class JsonList {
 public:
  /// Returns its index.
  std::size_t add(std::string_view value);
  std::size_t size() const { return size_; }
  std::string text() const { return '[' + values_ + ']'; }

 private:
  std::string values_;
  std::size_t size_ = 0;
};

/// Writes to standard output. Throws Error if it can't be written.
void print_text(std::string_view text);

/// One line on standard output. Throws Error if it can't be written.
void print_line(std::string_view line);

/// Flushes standard output. Throws Error if any of it was lost.
void require_output_written();

void print_warning(const std::string& message);
void print_error(std::string_view message);

/// Rounded for reading; JSON has every digit.
std::string show(double value);
std::string show(Vec3 point);
/// A length and its unit, if the unit is known.
std::string show(double length, std::string_view units);
/// As "1 part" or "2 parts".
std::string counted(std::size_t count, std::string_view noun);

/// As "a, b, c, d, e and 7 more".
std::string first_few(const std::vector<std::string>& names);

/// Lines with their columns aligned. `alignments` has a < or a > for each column.
std::string aligned(std::vector<std::vector<std::string>> rows, std::string_view alignments);

}  // namespace abut::cli
