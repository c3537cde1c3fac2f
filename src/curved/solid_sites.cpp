// Points of a solid. Newton's method takes them on to the walls of their cell, and intervals over
// the whole formula then prove that they are inside.

#include "curved/lone_cells.hpp"
#include "curved/nearness.hpp"
#include "curved/solid_cells.hpp"

namespace abut::detail {
namespace {

// The tangent plane, as a fence for moves from the point. Null where there is none.
std::optional<Fence> tangent_fence(const Jet& jet) {
  const double steepness = steepness_of(jet.gradient);
  if (!(steepness > 0 && steepness < infinity && std::abs(jet.value) < infinity))
    return std::nullopt;
  return Fence{jet.gradient / steepness, -jet.value / steepness};
}

}  // namespace

void SolidCells::list_sides(const Cell& cell, std::vector<Side>& sides) const {
  const auto& block = static_cast<const Block&>(cell);
  sides.assign(block.held.begin(), block.held.end());
  for (const Cut* cut = block.cuts; cut != nullptr; cut = cut->before) sides.push_back(cut->side);
}

bool SolidCells::is_apex(Side side, Vec3 point) const {
  const Wall& wall = formula_.walls[side.wall];
  return wall.kind == Wall::Kind::round && !side.outer && wall.normal != Vec3{} &&
         wall.radius_at(point) < 0x1p24 * blur_ * length(wall.normal);
}

// The point nearest to `target` that is `margin` within the sides' tangent planes at `from`.
std::optional<Vec3> SolidCells::step(std::span<const Side> sides, Vec3 from, Vec3 target,
                                     double margin) const {
  fences_.clear();
  const auto add_fence = [&](const Jet& jet) {
    if (const std::optional<Fence> fence = tangent_fence(jet))
      fences_.push_back({fence->normal, fence->level - margin - dot(fence->normal, target - from)});
  };
  for (const Side side : sides) {
    if (!is_apex(side, from)) {
      add_fence(formula_.at(side, from));
      continue;
    }
    // In the plane through its axis and the target, a cone is two lines.
    const Wall& cone = formula_.walls[side.wall];
    const Vec3 out = cone.to_own(target), way = out != Vec3{} ? unit(out) : Vec3{1, 0, 0};
    for (const Vec3 along : {way, -way}) {
      add_fence({dot(along, cone.to_own(from)) - cone.radius_at(from),
                 transposed_times(cone.metric, along) - cone.normal});
    }
  }
  const std::optional<Vec3> move = least_move(fences_);
  return move ? std::optional(target + *move) : std::nullopt;
}

// Where a function is flat or noisy Newton's method creeps, so the later steps overshoot.
std::optional<Site> SolidCells::site_near(const Cell& cell, Vec3 near) const {
  constexpr int plain_steps = 5, most_steps = 12;
  list_sides(cell, sides_);
  double margin = 8 * blur_;
  for (int steps = 0; steps < most_steps; ++steps) {
    const std::optional<Vec3> next = step(sides_, near, near, margin);
    if (!next) break;
    const double moved = length(*next - near);
    near = *next;
    const bool is_close = moved <= 0x1p20 * blur_ || steps >= plain_steps || cell.excess == 0;
    if (is_close && holds(near, blur_)) return Site{&cell, near, near};
    if (cell.is_mixed && is_close) break;
    if (is_close && steps > 1) margin = std::max(4 * margin, moved);
  }
  return std::nullopt;
}

// Where a surface comes to a point it has no gradient to follow, but the cells there are small.
std::optional<Site> SolidCells::settle(const Cell& cell, Vec3 near) const {
  const std::optional<Site> site = site_near(cell, near);
  return site || cell.is_mixed ? site : site_near(cell, cell.middle());
}

std::optional<Site> SolidCells::confirm(const Site& site) const {
  return site_near(*site.cell, site.place);
}

Vec3 SolidCells::toward(const Site& site, Vec3 target) const {
  list_sides(*site.cell, sides_);
  return step(sides_, site.place, target, 0).value_or(site.place);
}

std::optional<Facing> SolidCells::face(const Cell& cell, Vec3 near, Vec3 normal) const {
  const double close = 0x1p16 * blur_;
  // A pull along the normal finds an edge that is within the excess. It slackens as the steps do,
  // and keeps them from ending inside.
  list_sides(cell, sides_);
  Vec3 pull = normal * (8 * cell.excess);
  for (int steps = 0; steps < 8 && max_norm(pull) > close; ++steps) {
    const Vec3 target = near + pull, before = near;
    near = step(sides_, near, target, 0).value_or(near);
    pull = length(near - before) > close ? (target - near) / 8 : Vec3{};
  }
  const std::optional<Site> site = site_near(cell, near);
  if (!site) return std::nullopt;
  std::vector<Side> touched;
  for (const Side side : sides_) {
    if (is_apex(side, site->point)) return Facing{*site, normal, false};
    const std::optional<Fence> fence = tangent_fence(formula_.at(side, site->point));
    if (fence && fence->level < close) touched.push_back(side);
  }
  // A wall with material just beyond it is only a seam between cells.
  std::vector<Fence> real;
  for (Side& side : touched) {
    side.outer = !side.outer;
    const std::optional<Vec3> beyond = step(touched, site->point, site->point, close);
    side.outer = !side.outer;
    if (!beyond || !holds(*beyond, 0))
      real.push_back({unit(formula_.at(side, site->point).gradient), 0});
  }
  if (real.empty()) return std::nullopt;
  const auto is_like_first = [&](const Fence& f) {
    return dot(f.normal, real[0].normal) > 1 - 1e-9;
  };
  if (std::ranges::all_of(real, is_like_first)) return Facing{*site, real[0].normal, true};
  // What is left of a direction, once it is turned into the solid, is a normal (Moreau).
  for (Fence& fence : real) fence.level = -dot(fence.normal, normal);
  const Vec3 inward = least_move(real).value_or(Vec3{});
  if (length(inward) < 1e-3) return std::nullopt;
  return Facing{*site, unit(-inward), false};
}

double SolidCells::room_at(Vec3 point, double tolerance) const {
  if (!holds(point, blur_)) return 0;
  const Formula outside = formula_.complement();
  SolidCells around(outside, region_);
  LoneCells dot{Core{}};
  CellGauge gauge(around, dot, {Mat3{}, point});
  const Vec3 room = lowest(point - region_.lo, region_.hi - point);
  const double most = std::max(std::min({room.x, room.y, room.z}), 0.0);
  const NearGoal goal{.tolerance = tolerance, .beyond = most, .most_steps = 20'000};
  return std::clamp(search_nearest(gauge, goal).lower, 0.0, most);
}

}  // namespace abut::detail
