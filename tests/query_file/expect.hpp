#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/json_field.hpp"
#include "query_file/ask.hpp"

namespace abut::test {

using Json = nlohmann::json;

inline Json answer_to(const std::string& query) { return Json::parse(ask(query)); }

inline bool agrees(const Json& got, const Json& want, double within) {
  if (want.is_boolean()) return got == want;
  if (want.is_array()) {
    return got.is_array() &&
           std::equal(got.begin(), got.end(), want.begin(), want.end(),
                      [&](const Json& g, const Json& w) { return agrees(g, w, within); });
  }
  return got.is_number() && std::abs(got.get<double>() - want.get<double>()) <= within;
}

inline void expect_fields(const Json& answer, const Json& expected, double within) {
  for (const auto& [key, want] : expected.items()) {
    EXPECT_TRUE(agrees(answer.value(key, Json()), want, within))
        << key << " should be " << want << " in " << answer;
  }
}

inline void expect_answer(const std::string& query, const std::string& fields, double within = 0) {
  expect_fields(answer_to(query), Json::parse(expanded(fields)), within);
}

/// Both are written with ' for ". The answer must start with `start`, after the line number.
inline void expect_error(const std::string& query, const std::string& start) {
  const detail::JsonDocument answer = detail::parse_json(ask(query), "the answer");
  const std::optional<detail::JsonField> error = detail::JsonField(answer).find("error");
  const std::string expected = "line 1: " + expanded(start);
  EXPECT_EQ(error ? error->text().substr(0, expected.size()) : "no error", expected)
      << (error ? error->text() : query);
}

}  // namespace abut::test
