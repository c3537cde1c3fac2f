#include "math/dyadic.hpp"

#include <gmpxx.h>
#include <gtest/gtest.h>

#include "support/random.hpp"

namespace abut::testing {
namespace {

using detail::Dyadic;

// Runs of ones and lone bits are what make carries and borrows travel.
double awkward_number(Random& random, int exponents) {
  constexpr std::array mantissas{0.0, 1.0, 1 - 0x1p-53, 1 + 0x1p-52};
  const double mantissa = random.below(2) == 0 ? mantissas[random.below(4)] : random.real(0.5, 1);
  return std::ldexp(random.below(2) == 0 ? mantissa : -mantissa,
                    std::min(1022, random.below(2 * exponents) - exponents));
}

TEST(Dyadic, SumsOfProductsMatchRationals) {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const int exponents = std::array{2, 70, 1074}[round % 3];
    Dyadic ours, first_term;
    mpq_class truth, first_truth;
    for (int term = 0; term < 4; ++term) {
      const double a = awkward_number(random, exponents), b = awkward_number(random, exponents);
      const double c = awkward_number(random, exponents);
      ours = ours + (Dyadic(a) - Dyadic(b)) * Dyadic(c) * (Dyadic(b) + Dyadic(c));
      truth += (mpq_class(a) - b) * c * (mpq_class(b) + c);
      if (term == 0) std::tie(first_term, first_truth) = std::tie(ours, truth);
    }
    // Taking the first term away again lays bare the low bits that it covered.
    ours = -first_term + ours;
    truth -= first_truth;
    ASSERT_EQ(ours.sign(), sgn(truth)) << "round " << round;
    const auto [fraction, exponent] = ours.rounded();
    const mpq_class value = exponent >= 0 ? mpq_class(mpq_class(fraction) << exponent)
                                          : mpq_class(mpq_class(fraction) >> -exponent);
    ASSERT_LE(abs(value - truth), abs(truth) * 0x1p-52) << "round " << round;
  }
}

TEST(Dyadic, QuotientsAreThoseOfIeeeDivision) {
  Random random(2);
  for (int round = 0; round < 1000; ++round) {
    const double top = random.real(-9, 9), bottom = random.real(0.1, 9);
    const Dyadic common = Dyadic(random.real(1, 2)) * Dyadic(1e-300) * Dyadic(1e-300);
    EXPECT_EQ(quotient(Dyadic(top) * common, Dyadic(bottom) * common), top / bottom);
    EXPECT_NEAR(root_of_quotient(Dyadic(bottom) * Dyadic(bottom) * common, common), bottom,
                0x1p-51 * bottom);
  }
}

}  // namespace
}  // namespace abut::testing
