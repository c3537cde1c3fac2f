#include "curved/ring_cells.hpp"

namespace abut::detail {

RingCells::RingCells(double major_radius, double minor_radius)
    : tube_{.kind = Wall::Kind::round,
            .offset = major_radius,
            .metric = {{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{}}}} {
  const double r = major_radius;
  radius_ = minor_radius;
  error_ = 16 * roundoff * r;
  root_ = cell_of(std::array{Vec3{r, r, 0}, Vec3{-r, r, 0}, Vec3{-r, -r, 0}, Vec3{r, -r, 0}}, r);
  root_->is_mixed = true;
}

Cell* RingCells::cell_of(std::span<const Vec3> corners, double excess) {
  Cell cell{
      .core = Core::of_cloud(keep(corners)), .excess = excess, .bore = &tube_, .shaft = &tube_};
  cell.core.radius = radius_;
  return make(cell);
}

void RingCells::add_arc(Vec3 from, Vec3 to) {
  const Vec3 first = from / tube_.offset, last = to / tube_.offset, chord = last - first;
  add(cell_of(std::array{from, to, (from + to) / (1 + dot(first, last))},
              tube_.offset * dot(chord, chord) / 6));
}

void RingCells::divide(const Cell& cell) {
  const std::span<const Vec3> at = cell.core.cloud;
  if (&cell == root_) {
    for (int i = 0; i < 4; ++i)
      add_arc((at[i] + at[(i + 1) % 4]) / 2, (at[(i + 1) % 4] + at[(i + 2) % 4]) / 2);
    return;
  }
  const Vec3 middle = on_circle(at[2]);
  add_arc(at[0], middle);
  add_arc(middle, at[1]);
}

Vec3 RingCells::on_circle(Vec3 point) const {
  return (point.x == 0 && point.y == 0 ? Vec3{1, 0, 0} : unit({point.x, point.y, 0})) *
         tube_.offset;
}

std::optional<Site> RingCells::settle(const Cell& cell, Vec3 near) const {
  const Vec3 point = on_circle(near);
  return Site{&cell, point, point};
}

std::optional<Site> RingCells::confirm(const Site& site) const {
  return settle(*site.cell, site.place);
}

// The way straight to the circle would jump where the target crosses the axis.
Vec3 RingCells::toward(const Site& site, Vec3 target) const {
  const Vec3 point = on_circle(site.place), along = Vec3{-point.y, point.x, 0} / tube_.offset;
  const double out = dot(point / tube_.offset, target) / tube_.offset;
  return on_circle(point + along * (dot(along, target) / std::max(out, 1.0 / 64)));
}

std::optional<Facing> RingCells::face(const Cell& cell, Vec3 near, Vec3 normal) const {
  const Vec3 point = on_circle(near);
  return Facing{{&cell, point, point}, normal, false};
}

}  // namespace abut::detail
