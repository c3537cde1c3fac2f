// A surface against a solid. Each wall is traced as if it had no end, and its arcs are then clipped
// to where that wall bounds the solid.

#include <map>

#include "curved/crossing.hpp"

namespace abut::detail::tracing {

namespace {

using Terms = std::vector<Term>;

Aabb own_box(const Wall& wall, std::span<const Vec3> points, double margin) {
  Aabb box = empty_box;
  for (const Vec3& point : points) box = including(box, wall.to_own(point));
  return widened(box, margin);
}

// Holds a wall's function within `margin` of the hull of some points, with an excess of second
// order. It is scaled to be about a distance.
Interval wall_range(const Wall& wall, std::span<const Vec3> points, double margin) {
  Interval range{infinity, -infinity};
  const auto include = [&](double low, double high) {
    range = {std::min(range.lo, low), std::max(range.hi, high)};
  };
  if (wall.function) {
    const Slope slope = wall.function->slope_over(own_box(wall, points, margin));
    const double steepness = std::hypot(slope.gradient.x, slope.gradient.y, slope.gradient.z);
    for (const Vec3& point : points) {
      const double rise = dot(slope.gradient, wall.to_own(point) - slope.centre);
      include(rise + slope.rest.lo - margin * steepness, rise + slope.rest.hi + margin * steepness);
    }
    const double scale = std::max(steepness, least_size);
    return {std::max(range.lo, slope.range.lo) / scale, std::min(range.hi, slope.range.hi) / scale};
  }
  // A convex function is above its tangent plane, and greatest at a corner.
  const Vec3 centre = (points.front() + points.back()) / 2;
  Jet jet = wall.at(centre);
  if (max_norm(jet.gradient) == 0) jet.gradient = -wall.normal;
  for (const Vec3& point : points) {
    const double low = jet.value + dot(jet.gradient, point - centre);
    include(low, wall.kind == Wall::Kind::plane ? low : wall.at(point).value);
  }
  margin *= 1 + length(wall.normal);
  return {range.lo - margin, range.hi + margin};
}

// Holds its gradients in that hull.
Cone wall_cone(const Wall& wall, std::span<const Vec3> points) {
  const auto around_ball = [](Vec3 centre, double radius) {
    const double size = std::hypot(centre.x, centre.y, centre.z);
    return radius < size ? Cone{centre / size, std::asin(radius / size)} : Cone{};
  };
  if (wall.kind == Wall::Kind::plane) return {wall.normal, 0};
  if (wall.function) {
    const auto [lo, hi] = wall.function->gradient_over(own_box(wall, points, 0));
    return around_ball(transposed_times(wall.metric, lo + hi),
                       std::hypot(hi.x - lo.x, hi.y - lo.y, hi.z - lo.z));
  }
  // Without a taper, the gradient is along a linear function of the point.
  const bool tapers = max_norm(wall.normal) > 0;
  std::vector<Vec3> outward;
  for (const Vec3& point : points) {
    const Vec3 own = wall.to_own(point);
    if (max_norm(own) == 0) return {};
    outward.push_back(tapers ? own : transposed_times(wall.metric, own));
  }
  const Cone cone = Cone::around(outward);
  if (!tapers || cone.angle >= std::numbers::pi) return cone;
  return around_ball(transposed_times(wall.metric, cone.axis) - wall.normal, cone.angle);
}

std::vector<std::uint32_t> walls_in(const Terms& terms) {
  std::vector<std::uint32_t> walls;
  for (const Term& term : terms)
    if (term.kind == Term::Kind::side) walls.push_back(term.side.wall);
  std::ranges::sort(walls);
  walls.erase(std::unique(walls.begin(), walls.end()), walls.end());
  return walls;
}

// What is left of a formula near the hull of some points.
struct Remnant {
  // The wall `kept` stays, and doesn't count towards `width`.
  Remnant(const Formula& solid, const Terms& whole, std::span<const Vec3> points, double margin,
          std::uint32_t kept = ~std::uint32_t{0}) {
    const auto judge = [&](Side side) {
      if (side.wall == kept) return Truth::maybe;
      const Interval range = wall_range(solid.walls[side.wall], points, margin);
      if (range.lo > 0 || range.hi < 0)
        return (range.hi < 0) != side.outer ? Truth::yes : Truth::no;
      width = std::max(width, range.hi - range.lo);
      return Truth::maybe;
    };
    simplify(whole, judge, terms);
  }

  bool has(std::uint32_t wall) const {
    return std::ranges::any_of(
        terms, [&](const Term& t) { return t.kind == Term::Kind::side && t.side.wall == wall; });
  }
  bool has_only(std::uint32_t wall) const {
    return std::ranges::all_of(
        terms, [&](const Term& t) { return t.kind != Term::Kind::side || t.side.wall == wall; });
  }

  Terms terms;
  double width = 0;  // Of the widest range of a wall that is undecided.
};

struct Plot {
  Scrap* scrap;
  Terms terms;
};

class WallCrossing : Lattice {
 public:
  WallCrossing(Job& job, const Bezier& span, const Scrap& whole, const Formula& solid,
               std::uint32_t index)
      : Lattice(job, span, nullptr, &solid.walls[index], std::max(whole.size, job.slack)),
        whole_(whole),
        solid_(solid),
        wall_(solid.walls[index]),
        index_(index) {}

  // `terms` hold on the whole span.
  void run(std::vector<Plot> level, const Terms& terms) {
    for (std::vector<Plot> finer; !level.empty(); std::swap(level, finer)) {
      finer.clear();
      for (const Plot& plot : level) search(plot, level.size() > crowd, finer);
    }
    for (const Arc& arc : tracer_.arcs()) clip(arc, terms);
    for (const Arc& arc : tracer_.touches())
      if (bounds_solid(terms, arc.stations[0].point())) tracer_.report(arc);
    for (const Vec3& point : tracer_.stalls())
      if (Remnant(solid_, terms, {&point, 1}, job_.tolerance, index_).has(index_))
        doubt({point, point});
  }

 private:
  void doubt(const Aabb& place) { job_.found.doubt(widened(place, job_.tolerance)); }

  // None if the wall doesn't come near.
  std::optional<double> range_width(const Scrap& scrap) const {
    const Interval range = wall_range(wall_, scrap.points, job_.slack);
    if (range.lo > 0 || range.hi < 0) return std::nullopt;
    return range.hi - range.lo;
  }

  double rounding_width() const { return 8 * job_.slack * (1 + length(wall_.normal)); }

  void search(const Plot& plot, bool crowded, std::vector<Plot>& finer) {
    Scrap& scrap = *plot.scrap;
    const std::optional<double> width = range_width(scrap);
    if (!width) return;
    const Remnant rest(solid_, plot.terms, scrap.points, job_.slack, index_);
    if (!rest.has(index_)) return;
    if (is_spent(scrap) || scrap.size <= job_.slack) return doubt(scrap.box);
    const Cone normals = wall_cone(wall_, scrap.points);
    if (never_parallel(scrap.cone, normals, 2 * least_sine)) {
      first_step_ = scrap.size / 8;
      for (int k = 0; k < 4; ++k)
        if (Scrap& edge = scrap.edge(k / 2, k % 2); edge.size > job_.slack) pierce(edge);
      return;
    }
    const bool is_small = scrap.size <= whole_.size / 256;
    const bool is_undefined = crowded && !std::isfinite(*width) &&
                              (is_small || !std::isfinite(wall_.at(scrap.points[0]).value));
    const bool touches = *width <= (crowded ? job_.tolerance : 0) + rounding_width() ||
                         is_undefined || (crowded && is_tangent(scrap, 0, nullptr));
    if (touches && (is_small || rest.has_only(index_))) return doubt(scrap.box);
    const int axis =
        !touches && scrap.cone.angle > normals.angle ? scrap.bent_axis : scrap.long_axis;
    for (int which = 0; which < 2; ++which) finer.push_back({&scrap.half(axis, which), rest.terms});
  }

  void pierce(Scrap& edge) {
    const std::optional<double> width = range_width(edge);
    if (!width) return;
    if (is_spent(edge)) return doubt(edge.box);
    if (never_square(edge.cone, wall_cone(wall_, edge.points))) {
      if (find_root(edge, 0, nullptr) == Root::inside) return;
    } else if (runs_along(edge, 0, nullptr)) {
      return;
    }
    if (*width <= rounding_width() || edge.size <= job_.slack) {
      if (!graze(edge, 0, nullptr)) doubt(edge.box);
      return;
    }
    for (int which = 0; which < 2; ++which) pierce(edge.half(edge.long_axis, which));
  }

  // Whether a point of this wall is on a side of another. If it is on both walls their order
  // decides, so that just one of them has a curve that runs along their edge.
  bool is_on(Side side, Vec3 point) const {
    const auto [value, gradient] = solid_.at(side, point);
    return std::abs(value) <= job_.slack * sum_norm(gradient) ? side.wall > index_ : value < 0;
  }

  // Whether the solid is on just one side of this wall there.
  bool bounds_solid(const Terms& terms, Vec3 point) const {
    const auto with = [&](bool inner) {
      const auto judge = [&](Side side) {
        const bool on = side.wall == index_ ? inner != side.outer : is_on(side, point);
        return on ? Truth::yes : Truth::no;
      };
      Terms none;
      return simplify(terms, judge, none);
    };
    return with(true) != with(false);
  }

  // Where two walls are tangent, rounding moves the corner between them by its square root.
  double corner_error() const { return std::sqrt(job_.slack * whole_.size); }

  void clip(const Arc& arc, const Terms& terms) {
    const std::vector<Station>& stations = arc.stations;
    const double least_play = solid_.walls.size() > 1 ? 4 * corner_error() : 0;
    is_under_way_ = false;
    kept_ = {{}, {std::max(arc.play[0], least_play), 0}};
    for (std::size_t i = 1; i < stations.size(); ++i) clip(stations[i - 1], stations[i], terms);
    end_kept(std::max(arc.play[1], least_play));
  }

  void end_kept(double play) {
    kept_.play[1] = play;
    if (!kept_.stations.empty()) tracer_.report(kept_);
    kept_ = {{}, {play, 0}};
  }

  void take(const Station& from, const Station& to, bool keep) {
    // Another wall should take over at a corner.
    if (is_under_way_ && keep == kept_.stations.empty()) tracer_.suspect(from);
    is_under_way_ = true;
    if (!keep) return end_kept(4 * corner_error());
    if (kept_.stations.empty()) kept_.stations.push_back(from);
    // The search for a corner leaves many tiny steps.
    const std::size_t count = kept_.stations.size();
    if (count > 1 && sag_between(kept_.stations[count - 2], to) <= job_.tolerance / 4)
      kept_.stations.pop_back();
    kept_.stations.push_back(to);
  }

  void clip(const Station& from, const Station& to, const Terms& terms, int cuts = 52) {
    const std::array<Vec3, 4> cubic = cubic_between(from, to);
    const double margin = sag_between(from, to) / 4 + job_.slack;
    const Remnant rest(solid_, terms, cubic, margin, index_);
    if (!rest.has(index_)) return take(from, to, false);
    const auto is_crossed = [&](const Term& term) {
      return term.kind == Term::Kind::side && term.side.wall != index_ &&
             is_on(term.side, from.point()) != is_on(term.side, to.point());
    };
    if (cuts == 0 || length(to.point() - from.point()) <= 4 * job_.slack / from.sine ||
        (rest.width <= std::min(job_.tolerance, corner_error()) &&
         std::ranges::none_of(rest.terms, is_crossed)))
      return take(from, to, bounds_solid(rest.terms, from.point()));
    const auto middle = is_spent(whole_) ? std::nullopt : tracer_.between(from, to, 0.5);
    if (!middle) {
      doubt(widened(including({cubic[0], cubic[0]}, cubic[3]), 4 * margin));
      return take(from, to, false);
    }
    clip(from, *middle, rest.terms, cuts - 1);
    clip(*middle, to, rest.terms, cuts - 1);
  }

  const Scrap& whole_;
  const Formula& solid_;
  const Wall& wall_;
  std::uint32_t index_;
  Arc kept_;
  bool is_under_way_ = false;  // Whether clipping is past the first step of an arc.
};

// Gives each wall the scraps that it may cross. One with many walls is cut first, which rules out
// most of the faces of a large hull.
void share_out(Scrap& scrap, const Formula& solid, const Terms& terms, double slack, int cuts,
               std::map<std::uint32_t, std::vector<Plot>>& plots) {
  constexpr std::size_t few_walls = 16;
  const Remnant rest(solid, terms, scrap.points, slack);
  const std::vector<std::uint32_t> walls = walls_in(rest.terms);
  if (walls.size() > few_walls && cuts > 0) {
    for (int which = 0; which < 2; ++which)
      share_out(scrap.half(scrap.long_axis, which), solid, rest.terms, slack, cuts - 1, plots);
  } else {
    for (const std::uint32_t wall : walls) plots[wall].push_back({&scrap, rest.terms});
  }
}

}  // namespace

void cross_solid(std::span<const Bezier> spans, const Formula& solid, Job& job) {
  constexpr int most_cuts = 24;
  std::vector<Vec3> points;
  for (const Bezier& span : spans) {
    points.clear();
    for (const Weighted& control : span.net) points.push_back(control.point());
    const Remnant rest(solid, solid.terms, points, job.slack);
    if (rest.terms.empty()) continue;
    Scrap whole(span);
    std::map<std::uint32_t, std::vector<Plot>> plots;
    share_out(whole, solid, rest.terms, job.slack, most_cuts, plots);
    for (auto& [wall, own] : plots)
      WallCrossing(job, span, whole, solid, wall).run(std::move(own), rest.terms);
  }
}

}  // namespace abut::detail::tracing
