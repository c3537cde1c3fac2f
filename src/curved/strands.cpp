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

// The pairs of ends that may join, nearest first.
std::vector<Meeting> meetings(std::span<const Strand> strands) {
  const auto play = [&](std::size_t end) { return strands[end / 2].play[end % 2]; };
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t end = 0; end < 2 * strands.size(); ++end)
    order.emplace_back(dot(end_point(strands, end), skew_direction) - play(end), end);
  std::ranges::sort(order);
  std::vector<Meeting> found;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto [key, end] = order[i];
    for (std::size_t j = i + 1; j < order.size() && order[j].first <= key + 2 * play(end); ++j) {
      const std::size_t other = order[j].second;
      const double gap = length(end_point(strands, end) - end_point(strands, other));
      if (gap <= play(end) + play(other))
        found.push_back({gap, std::min(end, other), std::max(end, other)});
    }
  }
  std::ranges::sort(found, {},
                    [](const Meeting& m) { return std::tuple(m.gap, m.first, m.second); });
  return found;
}

bool passes(const Curve& curve, Vec3 point, double reach) {
  for (std::size_t i = 0; i < curve.points.size(); ++i)
    if (segment_gap(point, curve.points[i > 0 ? i - 1 : 0], curve.points[i]) <= reach) return true;
  return false;
}

// A curve along the border of two spans is found in both.
bool is_repeat(const Strand& strand, const Strand& earlier, double tolerance) {
  const std::vector<Vec3>& points = strand.curve.points;
  const double reach = 2 * tolerance + strand.play[0] + strand.play[1];
  const Vec3 middle = (points[(points.size() - 1) / 2] + points[points.size() / 2]) / 2;
  return passes(earlier.curve, points.front(), reach) &&
         passes(earlier.curve, points.back(), reach) && passes(earlier.curve, middle, reach);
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

}  // namespace

void Strands::add(Strand strand) {
  Curve& curve = strand.curve;
  if (curve.length > std::max(strand.play[0], strand.play[1])) {
    strands_.push_back(std::move(strand));
    return;
  }
  curve.points.resize(1);
  for (auto* list : {&curve.uv_a, &curve.uv_b}) list->resize(list->empty() ? 0 : 1);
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
  const std::size_t count = strands_.size();
  strands_.insert(strands_.end(), touches_.begin(), touches_.end());
  const std::vector<Meeting> near = meetings(strands_);
  std::vector<bool> dropped(strands_.size());
  for (const Meeting& meeting : near) {
    const std::size_t first = meeting.first / 2, second = meeting.second / 2;
    if (first == second || dropped[second] || (dropped[first] && second < count)) continue;
    const Strand &a = strands_[first], &b = strands_[second];
    const double far_gap =
        length(end_point(strands_, meeting.first ^ 1) - end_point(strands_, meeting.second ^ 1));
    const double play = a.play[1 - meeting.first % 2] + b.play[1 - meeting.second % 2];
    dropped[second] = second >= count || (far_gap <= play && is_repeat(b, a, tolerance));
  }

  std::vector<std::size_t> partner(2 * strands_.size(), no_end);
  for (const auto [gap, first, second] : near) {
    if (dropped[first / 2] || dropped[second / 2] || second / 2 >= count) continue;
    if (partner[first] != no_end || partner[second] != no_end) continue;
    if (first / 2 == second / 2 && strands_[first / 2].curve.length < 2 * gap) continue;
    partner[first] = second;
    partner[second] = first;
  }

  Curves result{.doubts = std::move(doubts_)};
  result.proved = result.doubts.empty();
  for (const bool loops : {false, true}) {
    for (std::size_t end = 0; end < 2 * count; ++end) {
      if (dropped[end / 2] || strands_[end / 2].curve.points.empty()) continue;
      if (loops || partner[end] == no_end)
        result.curves.push_back(chain_from(end, strands_, partner));
    }
  }
  for (std::size_t i = count; i < strands_.size(); ++i) {
    if (dropped[i]) continue;
    const Vec3 point = strands_[i].curve.points[0];
    const double reach = 2 * tolerance + std::max(strands_[i].play[0], strands_[i].play[1]);
    const auto on_curve = [&](const Curve& curve) { return passes(curve, point, reach); };
    const auto in_doubt = [&](const CurveDoubt& d) {
      return holds(widened(d.bounds, reach), point);
    };
    if (std::ranges::none_of(result.doubts, in_doubt) &&
        std::ranges::none_of(result.curves, on_curve))
      result.curves.push_back(std::move(strands_[i].curve));
  }
  return result;
}

}  // namespace abut::detail::tracing
