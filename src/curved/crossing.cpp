#include "curved/crossing.hpp"

namespace abut::detail::tracing {

namespace {

Uv middle_of(const Scrap* scrap) { return scrap != nullptr ? scrap->at(0.5, 0.5) : Uv{0.5, 0.5}; }

std::array<Uv, 2> middles(const Scrap& own, int side, const Scrap* other) {
  return {middle_of(side == 0 ? &own : other), middle_of(side == 0 ? other : &own)};
}

double gap_at(const Station& station) { return length(station.foot[1].point - station.point()); }

class SpanCrossing : Lattice {
 public:
  SpanCrossing(Job& job, const Bezier& a, const Bezier& b, double size)
      : Lattice(job, a, &b, nullptr, size) {}

  void run(Scrap& whole_a, Scrap& whole_b) {
    std::vector<Pair> level{{&whole_a, &whole_b}}, finer;
    for (; !level.empty(); std::swap(level, finer)) {
      finer.clear();
      for (const Pair& pair : level) search(pair, level.size() > crowd, finer);
    }
    for (const Arc& arc : tracer_.arcs()) tracer_.report(arc);
    for (const Arc& arc : tracer_.touches()) tracer_.report(arc);
    for (const Vec3& point : tracer_.stalls())
      job_.found.doubt(widened({point, point}, job_.tolerance));
  }

 private:
  using Pair = std::array<Scrap*, 2>;

  void doubt(const Scrap& a, const Scrap& b) {
    const Aabb first = widened(a.box, job_.tolerance), second = widened(b.box, job_.tolerance);
    job_.found.doubt({highest(first.lo, second.lo), lowest(first.hi, second.hi)});
  }

  void search(Pair pair, bool crowded, std::vector<Pair>& finer) {
    Scrap &a = *pair[0], &b = *pair[1];
    if (a.is_apart(b, job_.slack)) return;
    if (is_spent(a.cost() > b.cost() ? a : b)) return doubt(a, b);
    if (never_parallel(a.cone, b.cone, 2 * least_sine)) return cross_edges(pair);
    if (std::max(a.sag, b.sag) <= (crowded ? job_.tolerance : job_.slack) ||
        (crowded && (is_tangent(a, 0, &b) || is_tangent(b, 1, &a))))
      return doubt(a, b);
    const int side = b.sag > a.sag ? 1 : 0;
    Scrap& cut = *pair[side];
    for (int which = 0; which < 2; ++which) {
      pair[side] = &cut.half(cut.bent_axis, which);
      finer.push_back(pair);
    }
  }

  // An upper edge within a span is the lower edge of the pairs beyond it.
  void cross_edges(Pair pair) {
    first_step_ = std::min(pair[0]->size, pair[1]->size) / 8;
    for (int k = 0; k < 4; ++k) {
      Scrap& own = *pair[k / 2];
      for (int end = 0; end < (own.to[k % 2] == 1 ? 2 : 1); ++end)
        if (Scrap& edge = own.edge(k % 2, end); edge.size > job_.slack)
          pierce(edge, k / 2, *pair[1 - k / 2], true);
    }
  }

  // Such an edge can leave a flat span only through one of that span's edges, which finds it.
  bool is_in_plane(const Scrap& edge, const Scrap& other) const {
    const auto is_level = [&](Vec3 point) {
      return std::abs(dot(point - other.points[0], other.cone.axis)) <= job_.slack;
    };
    return other.cone.angle < least_sine / 1024 && std::ranges::all_of(edge.points, is_level);
  }

  void pierce(Scrap& edge, int side, Scrap& other, bool is_new_edge) {
    if (edge.is_apart(other, job_.slack)) return;
    if (is_spent(other)) return doubt(edge, other);
    Root root = Root::outside;
    if (never_square(edge.cone, other.cone)) {
      root = find_root(edge, side, &other);
      if (root == Root::inside) return;
    } else if ((is_new_edge && runs_along(edge, side, &other)) || is_in_plane(edge, other)) {
      return;
    }
    // Newton's method can fail on what is flat, if its parameters are uneven.
    const auto measure = root == Root::unknown ? &Scrap::size : &Scrap::sag;
    if (std::max(edge.*measure, other.*measure) <= (root == Root::unknown ? hair() : job_.slack)) {
      if (!graze(edge, side, &other)) doubt(edge, other);
      return;
    }
    for (int which = 0; which < 2; ++which) {
      if (edge.*measure > other.*measure) {
        pierce(edge.half(edge.long_axis, which), side, other, true);
      } else {
        const int axis = root == Root::unknown ? other.long_axis : other.bent_axis;
        pierce(edge, side, other.half(axis, which), false);
      }
    }
  }
};

// A tree of boxes over a surface's spans, in the order of a binary heap.
class SpanTree {
 public:
  explicit SpanTree(std::span<const Bezier> spans)
      : spans_(spans),
        first_leaf_(std::bit_ceil(spans.size())),
        boxes_(2 * first_leaf_, empty_box),
        scraps_(spans.size()) {
    for (std::size_t i = 0; i < spans.size(); ++i)
      for (const Weighted& control : spans[i].net)
        boxes_[first_leaf_ + i] = including(boxes_[first_leaf_ + i], control.point());
    for (std::size_t i = first_leaf_; i-- > 1;)
      boxes_[i] = joined(boxes_[2 * i], boxes_[2 * i + 1]);
  }

  const Aabb& box(std::size_t span) const { return boxes_[first_leaf_ + span]; }

  Scrap& scrap(std::size_t span) {
    if (!scraps_[span]) scraps_[span] = std::make_unique<Scrap>(spans_[span]);
    return *scraps_[span];
  }

  template <class Visit>
  void for_spans(const Aabb& region, Visit visit, std::size_t node = 1) const {
    if (!overlap(region, boxes_[node])) return;
    if (node >= first_leaf_) return visit(node - first_leaf_);
    for_spans(region, visit, 2 * node);
    for_spans(region, visit, 2 * node + 1);
  }

 private:
  std::span<const Bezier> spans_;
  std::size_t first_leaf_;
  std::vector<Aabb> boxes_;
  std::vector<std::unique_ptr<Scrap>> scraps_;
};

}  // namespace

bool Lattice::is_spent(const Scrap& scrap) {
  // In control points, of which a step on bicubic spans counts about 50. A pair of spans has a
  // limit of its own, and beyond a little also draws on what all the pairs share.
  constexpr std::size_t least_cost = 50, little = 150'000, most = 6'000'000, shared = 12'000'000;
  const std::size_t cost = std::max(scrap.cost(), least_cost);
  ++job_.counters.volume_tests;
  work_ += cost;
  if (work_ <= little) return false;
  job_.extra_work += cost;
  return work_ > most || job_.extra_work > shared;
}

Lattice::Root Lattice::find_root(const Scrap& edge, int side, const Scrap* other) {
  ++job_.counters.primitive_tests;
  const auto root = tracer_.settle(middles(edge, side, other), {2 * side + edge.fixed_axis});
  if (!root) return Root::unknown;
  if (!tracer_.is_within(*root, side, edge.from, edge.to) ||
      (other != nullptr && !tracer_.is_within(*root, 1 - side, other->from, other->to)))
    return Root::outside;
  tracer_.start(*root, first_step_);
  return Root::inside;
}

bool Lattice::runs_along(const Scrap& edge, int side, const Scrap* other) {
  // Uneven, so that no symmetry puts separate crossings at all of them.
  constexpr std::array shares{0.4142, 0.1716, 0.7321, 0.0, 1.0};
  const double tie = job_.slack / 2;
  std::array<Station, shares.size()> stations;
  bool above = false, below = false;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const Station& station = stations[i] =
        tracer_.facing(side, edge.at(shares[i], shares[i]),
                       i == 0 ? middle_of(other) : stations[0].foot[1 - side].uv);
    const Vec3 gap = station.foot[1].point - station.point(),
               normal = station.foot[1 - side].normal;
    above = above || dot(gap, normal) > tie;
    below = below || dot(gap, normal) < -tie;
    if (!(length(gap) <= std::min(hair(), edge.size / 1024 + tie)) || (above && below))
      return false;
  }
  for (const Station& station : stations)
    if (gap_at(station) <= tie) tracer_.start(station, first_step_);
  return true;
}

bool Lattice::graze(const Scrap& edge, int side, const Scrap* other) {
  const Station near = tracer_.facing(side, middle_of(&edge), middle_of(other));
  const auto station = tracer_.settle({near.foot[0].uv, near.foot[1].uv},
                                      {.point = near.point(), .normal = near.tangent});
  if (station) tracer_.start(*station, first_step_);
  return station || gap_at(near) > 64 * job_.slack;
}

bool Lattice::is_tangent(const Scrap& scrap, int side, const Scrap* other) const {
  constexpr std::array<Uv, 5> places{{{0.5, 0.5}, {0, 0}, {0, 1}, {1, 0}, {1, 1}}};
  return std::ranges::any_of(places, [&](Uv place) {
    const Station station = tracer_.facing(side, scrap.at(place[0], place[1]), middle_of(other));
    return gap_at(station) <= job_.tolerance && station.sine <= 10 * least_sine &&
           (other == nullptr || holds(widened(other->box, job_.tolerance), station.point()));
  });
}

void cross_surfaces(std::span<const Bezier> a, std::span<const Bezier> b, Job& job) {
  SpanTree first(a), second(b);
  for (std::size_t i = 0; i < a.size(); ++i) {
    second.for_spans(widened(first.box(i), job.slack), [&](std::size_t j) {
      Scrap &own = first.scrap(i), &other = second.scrap(j);
      const double size = std::max(std::min(own.size, other.size), job.slack);
      SpanCrossing(job, a[i], b[j], size).run(own, other);
      own.forget();
      other.forget();
    });
  }
}

}  // namespace abut::detail::tracing
