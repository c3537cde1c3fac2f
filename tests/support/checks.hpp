#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string_view>

#include "abut/error.hpp"
#include "abut/query.hpp"

namespace abut::testing {

inline ::testing::AssertionResult is_near(Vec3 got, Vec3 wanted, double tolerance = 1e-13) {
  if (std::sqrt(dot(got - wanted, got - wanted)) <= tolerance) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it is " << got.x << ", " << got.y << ", " << got.z;
}

/// Whether `action` throws an Error whose message has `words` in it.
template <class Action>
::testing::AssertionResult fails_with(std::string_view words, Action action) {
  try {
    action();
  } catch (const Error& error) {
    return ::testing::AssertionResult(std::string_view(error.what()).find(words) !=
                                      std::string::npos)
           << "the message is: " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

inline bool identical(const Distance& x, const Distance& y) {
  return x.distance == y.distance && x.lower == y.lower && x.upper == y.upper &&
         x.point_a == y.point_a && x.point_b == y.point_b && x.feature_a == y.feature_a &&
         x.feature_b == y.feature_b;
}

}  // namespace abut::testing
