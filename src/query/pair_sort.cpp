#include "query/pair_sort.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace abut::detail {

// A radix sort from the lowest digit, over just the bits in which the pairs differ.
void sort_pairs(std::vector<std::array<std::uint32_t, 2>>& pairs) {
  using Pair = std::array<std::uint32_t, 2>;
  constexpr std::size_t few = 24;
  if (pairs.size() <= few) {
    std::ranges::sort(pairs, {}, [](Pair pair) { return std::uint64_t{pair[0]} << 32 | pair[1]; });
    return;
  }
  Pair varying{};
  for (const Pair pair : pairs) {
    for (int side = 0; side < 2; ++side) varying[side] |= pair[side] ^ pairs[0][side];
  }
  constexpr int widest_digit = 11;
  const int digit_limit = std::min(static_cast<int>(std::bit_width(pairs.size())), widest_digit);
  std::vector<Pair> sorted(pairs.size());
  std::size_t starts[1 << widest_digit];
  for (const int side : {1, 0}) {
    const int bits = static_cast<int>(std::bit_width(varying[side]));
    const int passes = (bits + digit_limit - 1) / digit_limit;
    for (int pass = 0; pass < passes; ++pass) {
      const int width = (bits + passes - 1) / passes;
      const std::uint32_t mask = (1U << width) - 1;
      const auto digit = [&](Pair pair) { return pair[side] >> (pass * width) & mask; };
      std::fill_n(starts, mask + 1, 0);
      for (const Pair pair : pairs) ++starts[digit(pair)];
      std::exclusive_scan(starts, starts + mask + 1, starts, std::size_t{0});
      for (const Pair pair : pairs) sorted[starts[digit(pair)]++] = pair;
      pairs.swap(sorted);
    }
  }
}

}  // namespace abut::detail
