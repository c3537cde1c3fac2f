#include "curved/patch_cells.hpp"

#include "math/symmetric.hpp"

namespace abut::detail {
namespace {

constexpr Aabb unit_square{{}, {1, 1, 0}};

// How far the points of some lines of a net lie from the chords of those lines.
double bow_of(std::span<const Vec3> net, std::size_t lines, std::size_t line_step,
              std::size_t count, std::size_t step) {
  double most = 0;
  for (std::size_t line = 0; line < lines && count > 2; ++line) {
    const std::span<const Vec3> at = net.subspan(line * line_step);
    const Vec3 chord = at[(count - 1) * step] - at[0];
    const double per_square = 1 / (dot(chord, chord) + least_size * least_size);
    for (std::size_t i = 1; i + 1 < count; ++i) {
      const Vec3 out = at[i * step] - at[0];
      const Vec3 off = out - chord * std::clamp(dot(out, chord) * per_square, 0.0, 1.0);
      most = std::max(most, dot(off, off));
    }
  }
  return std::sqrt(most);
}

// How far four corners, in order around, are from making a flat convex shape.
double warp_of(const std::array<Vec3, 4>& at) {
  const Vec3 twist = (at[0] - at[1] + at[2] - at[3]) / 4,
             area = cross(at[2] - at[0], at[3] - at[1]);
  if (max_norm(area) == 0) return length(twist);
  const Vec3 normal = unit(area);
  for (int i = 0; i < 4; ++i) {
    if (dot(normal, cross(at[(i + 1) % 4] - at[i], at[(i + 3) % 4] - at[i])) <
        -0x1p-20 * max_norm(area))
      return length(twist);
  }
  return std::abs(dot(normal, twist));
}

// The parameters in `range` at which the tangent plane at `from` is nearest to `target`.
Vec3 parameters_toward(const Tangents& at, Vec3 from, Vec3 target, const Aabb& range) {
  const double size = std::max(max_norm(at.du), max_norm(at.dv));
  if (!(size > 0)) return from;
  const Vec3 du = at.du / size, dv = at.dv / size, way = (target - at.point) / size;
  constexpr double damping = 1e-14;  // For an edge that has collapsed to a point.
  const double uu = dot(du, du) + damping, vv = dot(dv, dv) + damping, uv = dot(du, dv);
  const double u = dot(du, way), v = dot(dv, way);
  const Aabb room{range.lo - from, range.hi - from};
  Vec3 best = Vec3{vv * u - uv * v, uu * v - uv * u, 0} / (uu * vv - uv * uv);
  if (detail::holds(room, best)) return from + best;
  double least = infinity;
  for (const Vec3 end : {room.lo, room.hi}) {
    for (const Vec3 move :
         {Vec3{end.x, std::clamp((v - uv * end.x) / vv, room.lo.y, room.hi.y), 0},
          Vec3{std::clamp((u - uv * end.y) / uu, room.lo.x, room.hi.x), end.y, 0}}) {
      const double miss =
          move.x * (uu * move.x + 2 * uv * move.y - 2 * u) + move.y * (vv * move.y - 2 * v);
      if (miss >= least) continue;
      least = miss;
      best = move;
    }
  }
  return highest(range.lo, lowest(from + best, range.hi));
}

}  // namespace

SpanGrid::SpanGrid(std::vector<Bezier> given) : spans(std::move(given)) {
  for (const Bezier& span : spans) {
    Aabb& box = boxes.emplace_back(empty_box);
    for (const Weighted& control : span.net) box = including(box, control.point());
    columns += span.from[0] == spans[0].from[0] ? 1 : 0;
    // Each halving rounds a control point once for each degree, and the errors seldom add up.
    const double halvings = 0x1p-47 * (span.rows + span.columns) * length(highest(box.hi, -box.lo));
    error = std::max(error, span.error + halvings);
  }
}

PatchCells::PatchCells(const SpanGrid& grid) : grid_(grid) {
  error_ = grid.error;
  const std::size_t rows = grid.spans.size() / grid.columns;
  root_ = cell_of_spans({{}, {static_cast<double>(rows), static_cast<double>(grid.columns), 0}});
}

Cell* PatchCells::cell_of_spans(const Aabb& range) {
  const auto whole = [](double x) { return static_cast<std::uint32_t>(x); };
  const Vec3 counts = range.hi - range.lo;
  const std::uint32_t first = whole(range.lo.x) * grid_.columns + whole(range.lo.y);
  if (counts.x * counts.y == 1) return cell_of_net(first, grid_.spans[first].net, unit_square);
  Aabb box = empty_box;
  for (std::uint32_t i = 0; i < whole(counts.x); ++i) {
    for (std::uint32_t j = 0; j < whole(counts.y); ++j)
      box = joined(box, grid_.boxes[first + i * grid_.columns + j]);
  }
  const std::span<Vec3> corners = reserve<Vec3>(8);
  for (unsigned i = 0; i < 8; ++i) corners[i] = corner_of(box, i);
  return make(Scrap{{.core = Core::of_cloud(corners),
                     .excess = length(box.hi - box.lo) / 2 + least_size,
                     .sheet = first,
                     .element = first,
                     .is_mixed = true},
                    range,
                    {},
                    longest_axis(counts)});
}

Cell* PatchCells::cell_of_net(std::uint32_t span, std::span<const Weighted> net,
                              const Aabb& range) {
  const std::span<Vec3> at = reserve<Vec3>(net.size());
  std::ranges::transform(net, at.begin(), &Weighted::point);
  const std::size_t rows = grid_.spans[span].rows, columns = grid_.spans[span].columns;
  const std::array corners{at[0], at[(rows - 1) * columns], at.back(), at[columns - 1]};
  const Core core = Core::of_cloud(at);
  // A twist falls with either width, and so is put down to the greater.
  const double rest = warp_of(corners) + 0x1p-24 * max_norm(core.half) + least_size;
  const bool u_is_longer = sum_norm(corners[1] - corners[0]) + sum_norm(corners[2] - corners[3]) >=
                           sum_norm(corners[3] - corners[0]) + sum_norm(corners[2] - corners[1]);
  const double in_u = bow_of(at, columns, 1, rows, columns) + (u_is_longer ? rest : 0);
  const double in_v = bow_of(at, rows, columns, columns, 1) + (u_is_longer ? 0 : rest);
  return make(Scrap{{.core = core, .excess = in_u + in_v, .sheet = span, .element = span},
                    range,
                    net,
                    in_u >= in_v ? 0 : 1});
}

void PatchCells::divide(const Cell& cell) {
  const auto& scrap = static_cast<const Scrap&>(cell);
  double middle = component(scrap.range.lo + scrap.range.hi, scrap.axis) / 2;
  if (scrap.is_mixed) middle = std::floor(middle);
  Aabb low = scrap.range, high = scrap.range;
  (scrap.axis == 0 ? low.hi.x : low.hi.y) = (scrap.axis == 0 ? high.lo.x : high.lo.y) = middle;
  if (scrap.is_mixed) {
    add(cell_of_spans(low));
    add(cell_of_spans(high));
    return;
  }
  const std::span<Weighted> first = reserve<Weighted>(scrap.net.size()),
                            second = reserve<Weighted>(scrap.net.size());
  halve(scrap.net, grid_.spans[cell.sheet].columns, scrap.axis, first, second);
  add(cell_of_net(cell.sheet, first, low));
  add(cell_of_net(cell.sheet, second, high));
}

// A power of two, so that places and parameters convert exactly.
double PatchCells::scale_of(const Cell& cell) const {
  const Aabb& box = grid_.boxes[cell.sheet];
  return 1 / normaliser(max_norm(box.hi - box.lo) + least_size);
}

Tangents PatchCells::tangents_at(const Site& site) const {
  const Vec3 at = site.place / scale_of(*site.cell);
  return grid_.spans[site.cell->sheet].at(at.x, at.y);
}

std::optional<Site> PatchCells::settle(const Cell& cell, Vec3 near) const {
  constexpr int most_steps = 8;
  const Bezier& span = grid_.spans[cell.sheet];
  const Aabb& range = cell.is_mixed ? unit_square : static_cast<const Scrap&>(cell).range;
  Vec3 place = (range.lo + range.hi) / 2;
  Tangents at = span.at(place.x, place.y);
  for (int steps = 0; steps < most_steps; ++steps) {
    const Vec3 before = at.point;
    place = parameters_toward(at, place, near, range);
    at = span.at(place.x, place.y);
    if (length(at.point - before) <= cell.excess) break;
  }
  return Site{&cell, at.point, place * scale_of(cell)};
}

Vec3 PatchCells::point_at(const Site& site) const { return tangents_at(site).point; }

Vec3 PatchCells::toward(const Site& site, Vec3 target) const {
  const double scale = scale_of(*site.cell);
  const Vec3 from = site.place / scale;
  return parameters_toward(tangents_at(site), {from.x, from.y, 0}, target, unit_square) * scale;
}

std::optional<Facing> PatchCells::face(const Cell& cell, Vec3 near, Vec3 normal) const {
  std::optional<Site> site = settle(cell, near);
  if (!site) return std::nullopt;
  // A pull along the normal finds a border that is within the excess.
  site->place = toward(*site, site->point + normal * (8 * cell.excess));
  site->point = point_at(*site);
  const double scale = scale_of(cell);
  const std::uint32_t row = cell.sheet / grid_.columns, column = cell.sheet % grid_.columns;
  const Vec3 whole = site->place / scale + Vec3{1.0 * row, 1.0 * column, 0};
  const std::size_t rows = grid_.spans.size() / grid_.columns;
  const double from_border =
      std::min({whole.x, whole.y, static_cast<double>(rows) - whole.x, grid_.columns - whole.y});
  const Tangents at = tangents_at(*site);
  const Vec3 across = cross(at.du / scale, at.dv / scale);
  if (from_border < 1e-6 || length(across) < 1e-12) return Facing{*site, normal, false};
  return Facing{*site, unit(dot(across, normal) < 0 ? -across : across), true};
}

std::optional<Chart> PatchCells::chart(const Site& site) const {
  const double scale = scale_of(*site.cell);
  const auto [point, du, dv] = tangents_at(site);
  return Chart{{point, du / scale, dv / scale},
               std::min({site.place.x, site.place.y, scale - site.place.x, scale - site.place.y}),
               grid_.spans[site.cell->sheet].bend / scale / scale};
}

}  // namespace abut::detail
