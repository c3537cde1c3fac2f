#include "curved/touches.hpp"

#include "curved/kiss.hpp"

namespace abut::detail {
namespace {

// How closely cells follow a surface where it touches, as a share of the smaller shape's size.
// Their points are then moved on to it, so this sets only how many there are.
constexpr double finest_share = 2e-4;

class TouchSearch {
 public:
  TouchSearch(CellGauge& gauge, double limit, double zoom)
      : gauge_(gauge), limit_(limit), zoom_(zoom) {
    const auto [small, large] =
        std::minmax({gauge.a.root()->core.size(), gauge.b.root()->core.size()});
    size_ = small > 0 ? small : large;
    finest_ = std::max(finest_share * size_ / zoom, 32 * gauge.error);
  }

  std::vector<CellTouch> run(const CellPair& root) {
    // Where surfaces fit over an area, the cells stay coarser.
    constexpr std::size_t enough_pairs = 512, most_steps = 100'000;
    visit(root);
    for (std::size_t steps = 0; !open_.empty(); ++steps) {
      std::ranges::pop_heap(open_, {}, &Open::urgency);
      const Open top = open_.back();
      open_.pop_back();
      const bool is_mixed = top.urgency == infinity;
      if (steps < most_steps && (is_mixed || open_.size() + curved_ < enough_pairs)) {
        top.pair.divide(gauge_.a, gauge_.b, [this](const CellPair& child) { visit(child); });
      } else if (!is_mixed) {
        list(top.pair, top.gap);
      }
    }
    sort();
    polish_dips();
    sort();
    if (sunk_ && (touches_.empty() || touches_[0].gap() > 0))
      touches_.insert(touches_.begin(), *sunk_);
    return std::move(touches_);
  }

 private:
  struct Open {
    CellPair pair;
    Separation gap;
    double urgency;
  };

  void sort() {
    std::ranges::sort(touches_, {}, [](const CellTouch& touch) {
      const Vec3 at = touch.manifold.points[0].point_a;
      return std::array{touch.gap(), at.x, at.y, at.z};
    });
  }

  void visit(CellPair pair) {
    gauge_.estimate(pair);
    if (pair.lower > limit_) return;
    const bool is_mixed = pair.a->is_mixed || pair.b->is_mixed;
    Separation gap;
    if (is_mixed) {
      gauge_.measure(pair, pair.excess() / 16, limit_);
    } else {
      gap = gauge_.measure_depth(pair, pair.excess() / 16 + 4 * gauge_.error, limit_);
    }
    if (pair.lower > limit_) return;
    const double urgency = pair.excess() / std::max(finest_, std::abs(gap.distance) / (4 * zoom_));
    if (!is_mixed && urgency <= 1) return list(pair, gap);
    open_.push_back({pair, gap, is_mixed ? infinity : urgency});
    std::ranges::push_heap(open_, {}, &Open::urgency);
  }

  // The normal is that of a smooth side, or of the flatter if both are. So neither the edges of
  // cells nor the seams between them are felt.
  std::optional<Witness> snap(const CellPair& pair, ManifoldPoint& point) const {
    const Mat3& turn = gauge_.b_in_a.rotation;
    const Vec3 n = point.normal;
    const std::optional<Facing> a =
        gauge_.a.face(*pair.a, point.point_a - n * gauge_.a.radius(), n);
    const std::optional<Facing> b = gauge_.b.face(
        *pair.b, gauge_.to_b(point.point_b + n * gauge_.b.radius()), transposed_times(turn, -n));
    if (!a || !b) return std::nullopt;
    const Vec3 from_b = turn * -b->normal;
    const bool a_is_closer = dot(a->normal, n) >= dot(from_b, n);
    const bool by_a = a->is_smooth != b->is_smooth ? a->is_smooth : a_is_closer == a->is_smooth;
    point.normal = by_a ? a->normal : from_b;
    if (dot(point.normal, n) < 0.5) return std::nullopt;
    point.point_a = a->site.point + n * gauge_.a.radius();
    point.point_b = gauge_.b_in_a.apply(b->site.point) - n * gauge_.b.radius();
    const Vec3 step = point.point_b - point.point_a;
    point.separation = dot(point.normal, step);
    // Across a wide gap the slant of the step matters, and its length is never too small.
    if (point.separation > pair.excess()) point.separation = length(step);
    if (by_a) {
      point.point_a = point.point_b - point.normal * point.separation;
    } else {
      point.point_b = point.point_a + point.normal * point.separation;
    }
    return Witness{a->site, b->site, point.normal};
  }

  void list(const CellPair& pair, const Separation& gap) {
    const Manifold rough = clip_faces({pair.a->core, pair.b->core, gauge_.b_in_a}, gap,
                                      std::max(limit_, gap.distance), 32 * gauge_.error);
    CellTouch touch{pair.a, pair.b, {}, {}, pair.excess() == 0};
    auto& [points, count] = touch.manifold;
    for (ManifoldPoint point : std::span(rough.points).first(rough.count)) {
      const std::optional<Witness> witness = snap(pair, point);
      if (!witness) continue;
      points[count++] = point;
      if (count > 1 && point.separation >= points[0].separation) continue;
      std::swap(points[0], points[count - 1]);
      touch.deepest = *witness;
    }
    if (count == 0) return keep_if_sunk(pair, gap);
    curved_ += pair.excess() > 0 ? 1 : 0;
    touches_.push_back(touch);
  }

  // Deep in a solid no surface is near, and the way out of a cell is all that there is.
  void keep_if_sunk(CellPair pair, const Separation& gap) {
    if (gap.distance >= std::min(-pair.excess(), sunk_ ? sunk_->gap() : 0)) return;
    if (const std::optional<Witness> witness = gauge_.settle(pair)) {
      const ManifoldPoint point{gap.point_a, gap.point_b, gap.normal, gap.distance, 0};
      sunk_ = {pair.a, pair.b, {{point}, 1}, *witness, true};
    }
  }

  // Takes a touch to the bottom of its dip. False if Newton's method does not find it.
  bool polish(CellTouch& touch) const {
    const std::optional<Witness> exact = kiss(gauge_, touch.deepest);
    if (!exact) return false;
    ManifoldPoint& point = touch.manifold.points[0];
    const Vec3 n = exact->normal, on_a = exact->a.point + n * gauge_.a.radius();
    const double gap = dot(n, gauge_.step(*exact)) - gauge_.radii;
    if (gap > point.separation + touch.excess() + 32 * gauge_.error || dot(n, point.normal) < 0.5)
      return false;
    point = {on_a, on_a + n * gap, n, gap, 0};
    touch.deepest = *exact;
    touch.is_exact = true;
    return true;
  }

  // A touch with no deeper one nearby is a dip.
  void polish_dips() {
    constexpr std::size_t most_dips = 12;
    std::vector<Vec3> deeper;
    std::vector<ManifoldPoint> dips;
    for (CellTouch& touch : touches_) {
      if (dips.size() == most_dips || touch.excess() == 0) continue;
      const Vec3 at = touch.manifold.points[0].point_a;
      const double breadth = breadth_of(touch);
      const bool is_dip =
          std::ranges::none_of(deeper, [&](Vec3 other) { return length(other - at) < breadth; });
      deeper.push_back(at);
      if (is_dip && polish(touch)) dips.push_back(touch.manifold.points[0]);
    }
    for (CellTouch& touch : touches_) {
      if (touch.excess() > 0) drop_slopes(dips, touch.manifold, ~0U);
    }
    if (!dips.empty() && gauge_.radii == 0) level_with(dips[0]);
    std::erase_if(touches_, [](const CellTouch& touch) { return touch.manifold.count == 0; });
  }

  // Where the surfaces curve away from a dip, points beside it would only stop a body rolling.
  // Where they run together, as under a ring on a floor, those points carry it.
  bool is_slope(const ManifoldPoint& dip, const ManifoldPoint& point) const {
    const Vec3 step = point.point_a - dip.point_a;
    const double aside = length(step - dip.normal * dot(dip.normal, step)),
                 rise = point.separation - dip.separation;
    const bool is_dip = point.point_a == dip.point_a && rise == 0;
    return !is_dip && dot(point.normal, dip.normal) > 0.5 && rise > -finest_ &&
           (rise > aside / size_ * aside / 16 || aside < 16 * finest_);
  }

  // `loose` has a bit for each point that may go.
  void drop_slopes(std::span<const ManifoldPoint> dips, Manifold& manifold, unsigned loose) const {
    int kept = 0;
    for (int i = 0; i < manifold.count; ++i) {
      const ManifoldPoint point = manifold.points[i];
      const auto is_below = [&](const ManifoldPoint& dip) { return is_slope(dip, point); };
      if ((loose >> i & 1) == 0 || std::ranges::none_of(dips, is_below))
        manifold.points[kept++] = point;
    }
    manifold.count = kept;
  }

  // A roller on a flat face touches along a line. The points that stay beside its dip are corners
  // of cells, on which it would bump like a prism. So they slide across to that line, or else go.
  void level_with(const ManifoldPoint& dip) {
    std::vector<ManifoldPoint> line;
    std::vector<unsigned> loose(touches_.size());
    for (std::size_t t = 0; t < touches_.size(); ++t) {
      CellTouch& touch = touches_[t];
      if ((touch.a->excess == 0) == (touch.b->excess == 0)) continue;
      for (int i = 0; i < touch.manifold.count; ++i) {
        ManifoldPoint& point = touch.manifold.points[i];
        if (dot(point.normal, dip.normal) < 1 - 1e-12) continue;
        if (slide(dip, touch, point)) {
          line.push_back(point);
        } else {
          loose[t] |= 1U << i;
        }
      }
    }
    for (std::size_t t = 0; t < touches_.size(); ++t)
      drop_slopes(line, touches_[t].manifold, loose[t]);
  }

  // One of the cells is exact, and the point moves on the other's shape. The dip stays the deepest.
  bool slide(const ManifoldPoint& dip, const CellTouch& touch, ManifoldPoint& point) const {
    const double least = dip.separation + 64 * gauge_.error;
    if (point.separation <= least) return true;
    const bool on_a = touch.b->excess == 0;
    const Cells& cells = on_a ? gauge_.a : gauge_.b;
    const Vec3 n = dip.normal, way = on_a ? n : transposed_times(gauge_.b_in_a.rotation, -n);
    const std::optional<Site> start = on_a ? cells.settle(*touch.a, point.point_a)
                                           : cells.settle(*touch.b, gauge_.to_b(point.point_b));
    const std::optional<Site> crest =
        start ? crest_near(cells, *start, way, breadth_of(touch)) : std::nullopt;
    if (!crest) return false;
    const Vec3 at = on_a ? crest->point : gauge_.b_in_a.apply(crest->point);
    const double gap = dot(n, on_a ? point.point_b - at : at - point.point_a);
    if (gap < dip.separation - 1024 * gauge_.error || gap > point.separation + 64 * gauge_.error)
      return false;
    point.separation = std::max(gap, least);
    point.point_a = on_a ? at : at - n * point.separation;
    point.point_b = point.point_a + n * point.separation;
    return true;
  }

  // A few times the width of its cells, across their curve.
  double breadth_of(const CellTouch& touch) const {
    return 8 * std::sqrt(touch.excess()) * std::sqrt(size_);
  }

  // Steps toward a point above the surface shrink by one ratio across a ridge, so two tell where
  // they end (Aitken). Along the ridge they do not shrink. Null if it is further than `reach`.
  std::optional<Site> crest_near(const Cells& cells, Site site, Vec3 way, double reach) const {
    constexpr double level_slope = 1e-3;
    const double lever = size_ / 16;
    const auto step_from = [&](Vec3 place) {
      const Site from{site.cell, cells.point_at({site.cell, {}, place}), place};
      return cells.toward(from, from.point + way * lever) - place;
    };
    for (int round = 0; round < 3; ++round) {
      const Vec3 first = step_from(site.place), second = step_from(site.place + first);
      const double stride = length(first);
      if (stride <= 1024 * gauge_.error) break;
      const double shrinkage = dot(first / stride, first - second) / stride;
      if (!(shrinkage * reach > stride)) {
        if (round == 0 && stride > level_slope * lever) return std::nullopt;
        break;
      }
      site.place = site.place + first / shrinkage;
      site.place = site.place + step_from(site.place);
      reach = stride / shrinkage / 4;
    }
    site.point = cells.point_at(site);
    return cells.confirm(site);
  }

  CellGauge& gauge_;
  double limit_, zoom_, size_, finest_;
  std::vector<Open> open_;  // A heap.
  std::vector<CellTouch> touches_;
  std::optional<CellTouch> sunk_;
  std::size_t curved_ = 0;
};

}  // namespace

std::vector<CellTouch> find_touches(CellGauge& gauge, double limit, bool thorough) {
  const std::optional<CellPair> root = gauge.root();
  if (!root) return {};
  std::vector<CellTouch> touches = TouchSearch(gauge, limit, 1).run(*root);
  if (!thorough || (!touches.empty() && touches[0].is_exact)) return touches;
  constexpr double zoom = 1024;
  const double deepest = touches.empty() ? limit : touches[0].gap();
  const std::vector<CellTouch> closer = TouchSearch(gauge, deepest, zoom).run(*root);
  if (!closer.empty() && closer[0].gap() < deepest) touches.insert(touches.begin(), closer[0]);
  return touches;
}

// A point of one core with a ball about it in the other stays there through any shorter move.
double proved_gap(const CellGauge& gauge, const Witness& witness, double tolerance) {
  const double apart = gauge.upper(witness);
  if (dot(witness.normal, gauge.step(witness)) >= 0) return apart;
  double room = gauge.a.room_at(gauge.b_in_a.apply(witness.b.point), tolerance);
  if (room < apart + gauge.radii - 2 * tolerance)
    room = std::max(room, gauge.b.room_at(gauge.to_b(witness.a.point), tolerance));
  return room > 0 ? gauge.error - room - gauge.radii : apart;
}

}  // namespace abut::detail
