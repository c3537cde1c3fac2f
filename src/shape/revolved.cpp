#include "shape/revolved.hpp"

#include <numbers>

namespace abut::detail {
namespace {

// The point `step` of `steps` along a quarter of the unit circle. Its ends are exact.
Vec3 on_quarter(std::uint32_t step, std::uint32_t steps) {
  const auto sine = [steps](std::uint32_t i) { return std::sin(std::numbers::pi / 2 * i / steps); };
  return {sine(steps - step), sine(step), 0};
}

}  // namespace

Revolved::Revolved(const Core& core) {
  const bool is_ellipsoid = core.kind == Core::Kind::ellipsoid,
             has_arcs = is_ellipsoid || !core.is_curved();
  const double r = is_ellipsoid ? 1 : core.radius + core.half.x, h = is_ellipsoid ? 0 : core.half.z;
  const Vec3 low_rim{r, 0, -h}, high_rim{core.kind == Core::Kind::cone ? 0 : r, 0, h};
  const Vec3 pole{0, 0, has_arcs ? h + r : h};
  for (const Span span : {Span{-pole, low_rim, has_arcs}, Span{low_rim, high_rim, false},
                          Span{high_rim, pole, has_arcs}}) {
    if (span.from != span.to || spans_.empty()) spans_.push_back(span);
  }
  if (is_ellipsoid) stretch_ = core.half;
  radius_ = is_ellipsoid ? max_norm(core.half) : r;
}

// A chord over an angle θ sags by at most rθ²/8, and a cell on a ball has one each way.
double Revolved::sag(int level) const {
  const double angle = std::ldexp(std::numbers::pi / 4, -level);
  return radius_ * angle * angle / (spans_[0].arc ? 4 : 8);
}

int Revolved::level_for(double tolerance) const {
  int level = 0;
  while (level < deepest_level && sag(level) > tolerance) ++level;
  return level;
}

double Revolved::cell_count(int level) const {
  double count = 0;
  for (const Span& span : spans_) count += std::ldexp(8.0 * steps(span, level), level);
  return count;
}

std::vector<Revolved::Cell> Revolved::cells(int level) const {
  std::vector<Cell> all;
  for (std::uint32_t span = 0; span < spans_.size(); ++span) {
    for (std::uint32_t step = 0; step < steps(spans_[span], level); ++step) {
      for (std::uint32_t turn = 0; turn < 8U << level; ++turn) all.push_back({span, step, turn});
    }
  }
  return all;
}

void Revolved::split(Cell cell, std::vector<Cell>& finer) const {
  for (std::uint32_t i = 0; i < (spans_[cell.span].arc ? 4U : 2U); ++i) {
    finer.push_back({cell.span, 2 * cell.step + i / 2, 2 * cell.turn + i % 2});
  }
}

Vec3 Revolved::point(const Span& span, std::uint32_t step, std::uint32_t turn, int level) const {
  Vec3 profile = step == 0 ? span.from : span.to;
  const std::uint32_t count = steps(span, level), quarter = 2U << level;
  if (step > 0 && step < count) {
    const bool rising = span.from.x == 0;
    const Vec3 rim = rising ? span.to : span.from,
               arc = on_quarter(rising ? count - step : step, count);
    profile = {rim.x * arc.x, 0, rim.z + rim.x * (rising ? -arc.y : arc.y)};
  }
  Vec3 around = on_quarter(turn % quarter, quarter);
  for (std::uint32_t i = 0; i < turn / quarter; ++i) around = {-around.y, around.x, 0};
  return {profile.x * around.x * stretch_.x + 0.0, profile.x * around.y * stretch_.y + 0.0,
          profile.z * stretch_.z};
}

MeshData Revolved::triangles(std::span<const Cell> cells, int level) const {
  MeshData data;
  data.vertices.reserve(4 * cells.size());
  for (const auto [span, step, turn] : cells) {
    const auto first = static_cast<std::uint32_t>(data.vertices.size());
    for (std::uint32_t i = 0; i < 4; ++i)
      data.vertices.push_back(point(spans_[span], step + i / 2, turn + i % 2, level));
    data.triangles.push_back({first, first + 1, first + 3});
    data.triangles.push_back({first, first + 3, first + 2});
  }
  return data;
}

}  // namespace abut::detail
