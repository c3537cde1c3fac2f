#include <gtest/gtest.h>

#include "support/ccd_queries.hpp"

namespace abut::testing {
namespace {

// The answers, and the counts of queries and of collisions, are the data's own.
TEST(CcdData, NoCollisionIsMissedAndFewAreInvented) {
  const std::vector<CcdQuery> queries = read_ccd_queries();
  if (queries.empty()) GTEST_SKIP() << "skipped: ABUT_DATA is not set";
  int collisions = 0, false_hits = 0;
  for (const CcdQuery& query : queries) {
    const auto [a, b] = query.sweeps();
    const bool hit = time_of_impact(a, b).has_value();
    EXPECT_TRUE(hit || !query.touches) << "missed query " << query.index << " of " << query.file;
    collisions += query.touches ? 1 : 0;
    false_hits += hit && !query.touches ? 1 : 0;
  }
  EXPECT_EQ(queries.size(), 15'444U);
  EXPECT_EQ(collisions, 9'982);
  EXPECT_LE(false_hits, 100);
}

}  // namespace
}  // namespace abut::testing
