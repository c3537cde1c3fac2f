#include "curved/gauge.hpp"

namespace abut::detail {
namespace {

// Whether its metric keeps the lengths that it does not drop.
bool is_circular(const Wall& wall) {
  const auto& [x, y, z] = wall.metric.row;
  return std::min({dot(x, x), dot(y, y), z == Vec3{} ? 1 : dot(z, z)}) > 1 - 0x1p-46;
}

// How far the centre of a ball, or all the circle of a ring, lies inside a torus. Only a ring has
// one wall as both its bore and its shaft.
double room_in_groove(const Wall& groove, const Cell& cell, const Placing& placing) {
  const bool is_ring = cell.shaft != nullptr && cell.shaft == cell.bore;
  if (!is_ring && cell.core.kind != Core::Kind::point) return 0;
  const double radius = is_ring ? cell.shaft->offset : 0;
  const Vec3 centre = groove.to_own(placing.offset);
  const Vec3 axis = groove.metric * (placing.rotation * Vec3{0, 0, 1});
  const double aside = length({centre.x, centre.y, 0});
  const double furthest = aside + radius;
  const double nearest = std::max(radius * std::abs(axis.z) - aside, aside - radius);
  const double across = std::max(furthest - groove.major_radius, groove.major_radius - nearest);
  const double along = std::abs(centre.z) + radius * length({axis.x, axis.y, 0});
  return groove.minor_radius - length({across, along, 0}) - 16 * roundoff * groove.major_radius;
}

// How far all of a cell's part of a core lies inside a round wall. The wall's function is convex,
// so it is greatest at a corner, or beside an end of the cell's own axis. This settles a peg in a
// hole at once, where planes would take thousands of cells.
double room_in_bore(const Wall& bore, const Cell& cell, const Placing& placing) {
  constexpr std::size_t most_corners = 64;
  if (bore.function) return room_in_groove(bore, cell, placing);
  const Core& core = cell.core;
  const double steepness = bore.steepness();
  const auto room_at = [&](Vec3 own) {
    const Vec3 point = placing.apply(own);
    return (bore.radius_at(point) - length(bore.to_own(point))) / steepness;
  };
  if (core.kind == Core::Kind::ellipsoid) return room_at({}) - core.reach;
  if (core.is_curved())
    return std::min(room_at({0, 0, core.half.z}), room_at({0, 0, -core.half.z})) - core.half.x;
  std::size_t corners = core.kind == Core::Kind::box ? 8 : static_cast<int>(core.kind) + 1;
  if (core.kind == Core::Kind::triangle) corners = 3;
  if (core.kind == Core::Kind::hull) corners = core.hull->vertices().size();
  if (core.kind == Core::Kind::cloud) corners = core.cloud.size();
  if (corners > most_corners) return 0;
  const Wall* const shaft =
      cell.shaft != nullptr && is_circular(*cell.shaft) ? cell.shaft : nullptr;
  double by_corners = infinity, by_axis = shaft != nullptr ? infinity : 0;
  for (std::uint32_t i = 0; i < corners; ++i) {
    const Vec3 corner = core.support(i, {});
    by_corners = std::min(by_corners, room_at(corner));
    if (shaft == nullptr) continue;
    const Vec3 on_axis = corner - transposed_times(shaft->metric, shaft->to_own(corner));
    by_axis = std::min(by_axis, room_at(on_axis) - shaft->radius_at(corner));
  }
  return std::max(by_corners, by_axis);
}

}  // namespace

CellGauge::CellGauge(Cells& first, Cells& second, const Placing& placing)
    : a(first),
      b(second),
      b_in_a(placing),
      radii(first.radius() + second.radius()),
      a_in_b_(transposed(placing.rotation), transposed_times(placing.rotation, -placing.offset)) {
  if (a.root() == nullptr || b.root() == nullptr) return;
  error = b_in_a.error(a.root()->core.reach + b.root()->core.reach + radii) + a.error() + b.error();
}

std::optional<CellPair> CellGauge::root() const {
  if (a.root() == nullptr || b.root() == nullptr) return std::nullopt;
  return CellPair{a.root(), b.root()};
}

void CellGauge::estimate(CellPair& pair) const {
  const Difference difference(pair.a->core, pair.b->core, b_in_a);
  double best = -infinity;
  for (const Vec3 normal : {pair.normal, pair.a->facing, b_in_a.rotation * -pair.b->facing}) {
    if (normal == Vec3{}) continue;
    const double gap = dot(normal, difference.lowest(normal).at) / difference.scale();
    if (gap > best) pair.normal = normal;
    best = std::max(best, gap);
  }
  const double room =
      std::max(pair.a->bore != nullptr ? room_in_bore(*pair.a->bore, *pair.b, b_in_a) : 0,
               pair.b->bore != nullptr ? room_in_bore(*pair.b->bore, *pair.a, a_in_b_) : 0);
  if (room > error) best = std::max(best, room - error);
  pair.lower = std::max(pair.lower, best - radii - error);
}

void CellGauge::measure(CellPair& pair, double precision, double beyond) {
  ++tests;
  const Difference difference(pair.a->core, pair.b->core, b_in_a);
  const double scale = difference.scale();
  SimplexMemory start{.pieces = {}, .count = pair.normal != Vec3{} ? 1 : 0, .normal = pair.normal};
  if (start.count > 0) start.pieces[0] = difference.lowest(pair.normal).pieces;
  Gjk gjk(difference, &start);
  const bool is_settled =
      pair.excess() > 0 &&
      gjk.run({precision * scale, (beyond + radii + 2 * error) * scale, radii * scale / 2});
  pair.is_measured = true;
  if (is_settled || gjk.distance <= error * scale) {
    const Vertex nearest = gjk.simplex.blend();
    pair.on_a = nearest.on_a;
    pair.on_b = nearest.on_a + nearest.at / scale;
    if (gjk.plane.gap > -infinity) pair.normal = gjk.plane.normal;
    pair.lower = std::max(pair.lower, gjk.plane.gap / scale - radii - error);
    return;
  }
  std::array bare{pair.a->core, pair.b->core};
  bare[0].radius = bare[1].radius = 0;
  const Separation gap = separate({bare[0], bare[1], b_in_a}, {precision}, nullptr);
  pair.on_a = gap.point_a;
  pair.on_b = gap.point_b;
  pair.normal = gap.normal;
  pair.lower = std::max(pair.lower, gap.lower - radii - a.error() - b.error());
}

Separation CellGauge::measure_depth(CellPair& pair, double precision, double beyond) {
  ++tests;
  const Separation gap =
      separate({pair.a->core, pair.b->core, b_in_a}, {precision, true, beyond}, nullptr);
  pair.is_measured = true;
  pair.on_a = gap.point_a - gap.normal * a.radius();
  pair.on_b = gap.point_b + gap.normal * b.radius();
  pair.normal = gap.normal;
  pair.lower = std::max(pair.lower, gap.lower - a.error() - b.error());
  return gap;
}

std::array<Vec3, 2> CellGauge::nearest_points(const Witness& witness) const {
  const Vec3 on_a = witness.a.point, way = step(witness);
  const double apart = length(way);
  if (apart > radii)
    return {on_a + way * (a.radius() / apart), on_a + way * (1 - b.radius() / apart)};
  const Vec3 shared = on_a + way * (radii > 0 ? a.radius() / radii : 0);
  return {shared, shared};
}

std::optional<Witness> CellGauge::settle(CellPair& pair) const {
  const Vec3 on_b = to_b(pair.on_b);
  const std::optional<Site> first = a.settle(*pair.a, pair.on_a), second = b.settle(*pair.b, on_b);
  pair.astray = {first ? length(first->point - pair.on_a) : pair.a->excess,
                 second ? length(second->point - on_b) : pair.b->excess};
  if (!first || !second) return std::nullopt;
  return Witness{*first, *second, pair.normal};
}

}  // namespace abut::detail
