#pragma once

#include <sstream>
#include <string>
#include <string_view>

#include "abut/query_file.hpp"

namespace abut::test {

/// `text` with " for ', and the triangle (0,0,0) (1,0,0) (0,1,0) for SHEET.
inline std::string expanded(std::string text) {
  constexpr std::string_view word = "SHEET";
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;) {
    text.replace(at, word.size(),
                 "'shape': {'type': 'mesh', 'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "
                 "'triangles': [[0, 1, 2]]}");
  }
  for (char& c : text) c = c == '\'' ? '"' : c;
  return text;
}

/// The answers to exactly these bytes.
inline std::string answers_to(const std::string& bytes, const QueryFileOptions& options = {}) {
  std::istringstream queries(bytes);
  std::ostringstream answers;
  answer_queries(queries, "queries", answers, options);
  return answers.str();
}

inline std::string ask(const std::string& text, const QueryFileOptions& options = {}) {
  return answers_to(expanded(text), options);
}

}  // namespace abut::test
