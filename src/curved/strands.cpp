#include "curved/strands.hpp"

#include <tuple>
#include <utility>

#include "curved/bezier.hpp"

namespace abut::detail::tracing {

namespace {

constexpr std::size_t no_end = ~std::size_t{0};

// An end is named by twice its strand's index, plus one for the last point.
Vec3 end_point(std::span<const Strand> strands, std::size_t end) {
  const std::vector<Vec3>& points = strands[end / 2].curve.points;
  return end % 2 == 0 ? points.front() : points.back();
}

struct Meeting {
  double gap;
  std::size_t first, second;
};

// The ends of some strands, sorted so that neighbours are quick to find.
class Ends {
 public:
  explicit Ends(std::span<const Strand> strands) : strands_(strands) {
    for (std::size_t end = 0; end < 2 * strands.size(); ++end)
      order_.emplace_back(dot(end_point(strands, end), skew_direction) - play(end), end);
    std::ranges::sort(order_);
  }

  // The pairs that may join, nearest first.
  std::vector<Meeting> meetings() const {
    constexpr std::size_t most_each = 64;
    std::vector<Meeting> found;
    for (auto own = order_.begin(); own != order_.end(); ++own) {
      const std::size_t end = own->second, full = found.size() + most_each;
      for (auto other = own + 1; other != order_.end() && found.size() < full; ++other) {
        if (other->first > own->first + 2 * play(end)) break;
        const double gap = length(end_point(strands_, end) - end_point(strands_, other->second));
        if (gap <= play(end) + play(other->second))
          found.push_back({gap, std::min(end, other->second), std::max(end, other->second)});
      }
    }
    std::ranges::sort(found, {},
                      [](const Meeting& m) { return std::tuple(m.gap, m.first, m.second); });
    return found;
  }

  // It may overlook an end whose play is over `reach`.
  bool has_one_near(Vec3 point, double reach) const {
    const double key = dot(point, skew_direction);
    auto own = std::ranges::lower_bound(order_, std::pair(key - 2 * reach, std::size_t{0}));
    for (; own != order_.end() && own->first <= key + reach; ++own)
      if (length(end_point(strands_, own->second) - point) <= reach) return true;
    return false;
  }

 private:
  double play(std::size_t end) const { return strands_[end / 2].play[end % 2]; }

  std::span<const Strand> strands_;
  std::vector<std::pair<double, std::size_t>> order_;
};

bool passes(const Curve& curve, Vec3 point, double reach) {
  for (std::size_t i = 0; i < curve.points.size(); ++i)
    if (segment_gap(point, curve.points[i > 0 ? i - 1 : 0], curve.points[i]) <= reach) return true;
  return false;
}

// A curve along the border of two spans is found in both, and so is a little of one that grazes it.
bool is_repeat(const Strand& strand, const Strand& longer, double tolerance) {
  const std::vector<Vec3>& points = strand.curve.points;
  const double reach = 2 * tolerance + strand.play[0] + strand.play[1];
  const Vec3 middle = (points[(points.size() - 1) / 2] + points[points.size() / 2]) / 2;
  return passes(longer.curve, points.front(), reach) &&
         passes(longer.curve, points.back(), reach) && passes(longer.curve, middle, reach);
}

void reverse(Curve& curve) {
  std::ranges::reverse(curve.points);
  std::ranges::reverse(curve.uv_a);
  std::ranges::reverse(curve.uv_b);
}

// Whether the parameters change more between two curves than within a step of the second.
bool jumps(std::span<const std::array<double, 2>> before,
           std::span<const std::array<double, 2>> after) {
  if (after.empty()) return false;
  const auto apart = [](std::array<double, 2> a, std::array<double, 2> b) {
    return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]);
  };
  return apart(before.back(), after[0]) > apart(after[0], after[1]) / 2;
}

void extend(Curve& curve, const Curve& more) {
  const int skip = jumps(curve.uv_a, more.uv_a) || jumps(curve.uv_b, more.uv_b) ? 0 : 1;
  const auto append = [skip](auto& list, const auto& added) {
    if (!added.empty()) list.insert(list.end(), added.begin() + skip, added.end());
  };
  // A gap adds to the length, and an overlap takes from it.
  const Vec3 gap = more.points[0] - curve.points.back(), onward = more.points[1] - more.points[0];
  curve.length += more.length + (max_norm(onward) > 0 ? dot(gap, unit(onward)) : 0);
  append(curve.points, more.points);
  append(curve.uv_a, more.uv_a);
  append(curve.uv_b, more.uv_b);
}

// Takes the strands that follow from one end.
Curve chain_from(std::size_t start, std::vector<Strand>& strands,
                 const std::vector<std::size_t>& partner) {
  Curve curve;
  for (std::size_t end = start; end != no_end && !curve.closed; end = partner[end ^ 1]) {
    Curve own = std::exchange(strands[end / 2].curve, {});
    if (end % 2 == 1) reverse(own);
    if (end == start) {
      curve = std::move(own);
    } else {
      extend(curve, own);
    }
    curve.closed = partner[end ^ 1] == start;
  }
  if (curve.closed) {
    const Vec3 gap = curve.points[0] - curve.points.back();
    curve.length += std::copysign(length(gap), dot(gap, curve.points[1] - curve.points[0]));
    curve.points.back() = curve.points[0];
  }
  return curve;
}

std::vector<Curve> chains(std::vector<Strand>& strands, const std::vector<Meeting>& meetings,
                          double tolerance) {
  std::vector<bool> dropped(strands.size());
  for (const auto [gap, first, second] : meetings) {
    if (first / 2 == second / 2 || dropped[first / 2] || dropped[second / 2]) continue;
    const Strand &a = strands[first / 2], &b = strands[second / 2];
    // The two sides of a lens that is thinner than the tolerance part at an angle.
    const double angle = length(a.heading[first % 2] - b.heading[second % 2]);
    if (angle > std::min(1e-6 + 16 * gap / std::min(a.curve.length, b.curve.length), 0.1)) continue;
    const bool is_first = a.curve.length < b.curve.length;
    dropped[(is_first ? first : second) / 2] =
        is_repeat(is_first ? a : b, is_first ? b : a, tolerance);
  }
  std::vector<std::size_t> partner(2 * strands.size(), no_end);
  for (const auto [gap, first, second] : meetings) {
    if (dropped[first / 2] || dropped[second / 2]) continue;
    if (partner[first] != no_end || partner[second] != no_end) continue;
    if (first / 2 == second / 2 && strands[first / 2].curve.length < 2 * gap) continue;
    partner[first] = second;
    partner[second] = first;
  }
  std::vector<Curve> curves;
  for (const bool loops : {false, true}) {
    for (std::size_t end = 0; end < partner.size(); ++end) {
      if (dropped[end / 2] || strands[end / 2].curve.points.empty()) continue;
      if (loops || partner[end] == no_end) curves.push_back(chain_from(end, strands, partner));
    }
  }
  return curves;
}

}  // namespace

void Strands::add(Strand strand) {
  Curve& curve = strand.curve;
  if (curve.length > std::max(strand.play[0], strand.play[1])) {
    strands_.push_back(std::move(strand));
    return;
  }
  const auto keep_first = [](auto& list) {
    if (!list.empty()) list.erase(list.begin() + 1, list.end());
  };
  keep_first(curve.points);
  keep_first(curve.uv_a);
  keep_first(curve.uv_b);
  curve.length = 0;
  touches_.push_back(std::move(strand));
}

void Strands::doubt(Aabb place) {
  for (std::size_t i = doubts_.size(); i-- > 0;) {
    if (holds(doubts_[i].bounds, place)) return;
    if (!overlap(doubts_[i].bounds, place)) continue;
    place = detail::joined(place, doubts_[i].bounds);
    doubts_.erase(doubts_.begin() + static_cast<std::ptrdiff_t>(i));
    i = doubts_.size();
  }
  doubts_.push_back({place});
}

Curves Strands::joined(double tolerance) && {
  const auto reach_of = [&](const Strand& touch) {
    return 2 * tolerance + std::max(touch.play[0], touch.play[1]);
  };
  const Ends ends(strands_);
  std::erase_if(touches_, [&](const Strand& touch) {
    return ends.has_one_near(touch.curve.points[0], reach_of(touch));
  });
  Curves result{chains(strands_, ends.meetings(), tolerance)};
  std::vector<Vec3> loose;
  for (const Curve& curve : result.curves)
    if (!curve.closed) loose.insert(loose.end(), {curve.points.front(), curve.points.back()});
  for (const auto& suspect : suspects_) {
    const Vec3 point = suspect.first;
    const auto is_near = [&](Vec3 end) { return length(end - point) <= suspect.second; };
    const auto runs_past = [&](const Curve& curve) {
      return !is_near(curve.points.front()) && !is_near(curve.points.back()) &&
             passes(curve, point, 2 * tolerance);
    };
    if (std::ranges::count(loose, point) > 0 && (std::ranges::count_if(loose, is_near) > 1 ||
                                                 std::ranges::any_of(result.curves, runs_past)))
      doubt(widened({point, point}, tolerance));
  }
  result.doubts = std::move(doubts_);
  result.proved = result.doubts.empty();
  for (Strand& touch : touches_) {
    const Vec3 point = touch.curve.points[0];
    const auto on_curve = [&](const Curve& curve) { return passes(curve, point, reach_of(touch)); };
    const auto in_doubt = [&](const CurveDoubt& doubt) {
      return holds(widened(doubt.bounds, reach_of(touch)), point);
    };
    // The latest is the likeliest: the same touch, found again.
    if (std::ranges::none_of(result.doubts, in_doubt) &&
        std::none_of(result.curves.rbegin(), result.curves.rend(), on_curve))
      result.curves.push_back(std::move(touch.curve));
  }
  return result;
}

}  // namespace abut::detail::tracing
