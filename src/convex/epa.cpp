#include "convex/epa.hpp"

#include "convex/facet_hull.hpp"
#include "convex/polish.hpp"
#include "convex/way_out.hpp"

namespace abut::detail {
namespace {

// Enough to settle a whole circle of equally good directions, as for two coaxial cones, to a
// billionth of its radius.
constexpr std::size_t most_polytope_vertices = 200'000;

// Adds vertices until there are four that span space. False if the Difference is flat.
bool fill_out(const Difference& difference, Simplex& simplex, Plane& plane) {
  while (simplex.count < 4) {
    const auto& v = simplex.vertex;
    const Vec3 normal = simplex.count == 3 ? exact_normal(v[0].at, v[1].at, v[2].at) : Vec3{};
    if (simplex.count == 3 && normal == Vec3{}) --simplex.count;
    if (simplex.count == 2 && v[0].at == v[1].at) --simplex.count;
    std::array<Vec3, 3> ways{Vec3{0, 0, 1}, Vec3{0, 1, 0}, Vec3{1, 0, 0}};
    if (simplex.count == 3) ways[0] = normal;
    if (simplex.count == 2) {
      ways[0] = perpendicular(v[1].at - v[0].at);
      ways[1] = unit(cross(unit(v[1].at - v[0].at), ways[0]));
    }
    double furthest = difference.error() / 4;
    std::optional<Vertex> best;
    for (int i = 0; i < 2 * (4 - simplex.count); ++i) {
      const Vec3 n = i % 2 == 0 ? ways[i / 2] : -ways[i / 2];
      const Vertex found = difference.lowest(n);
      plane.keep_better(n, dot(n, found.at));
      if (dot(n, v[0].at - found.at) <= furthest) continue;
      furthest = dot(n, v[0].at - found.at);
      best = found;
    }
    if (!best) return false;
    simplex.add(*best);
  }
  return true;
}

// The overlap is at least as deep as any point of one core lies in the other. If that point's way
// out parts them, it is the answer. This settles a whole circle of equally good directions at once.
double depth_of_one_point(const Difference& difference, double precision, Simplex& simplex,
                          Plane& plane) {
  const Placing& into_a = difference.b_in_a();
  for (int attempt = 0; attempt < 4; ++attempt) {
    const bool of_b = attempt % 2 == 0;
    const Core &host = of_b ? difference.a() : difference.b(),
               &guest = of_b ? difference.b() : difference.a();
    if (!host.is_curved()) continue;
    const Vec3 d = of_b ? difference.toward_a(plane.normal) : plane.normal;
    Vec3 own = guest.support(guest.furthest_piece(d, no_hint), d);
    if (attempt >= 2) own = (own + guest.support(guest.furthest_piece(-d, no_hint), -d)) / 2;
    const Vec3 point = of_b ? into_a.apply(own) : own;
    const auto out =
        way_out(host, of_b ? point : transposed_times(into_a.rotation, point - into_a.offset));
    if (!out) continue;
    const Vec3 n = of_b ? out->direction : -(into_a.rotation * out->direction);
    const Vertex lowest = difference.lowest(n);
    const double depth = out->distance * difference.scale(), gap = dot(n, lowest.at);
    if (-gap - depth > precision) continue;
    plane = {n, gap};
    simplex.count = 0;
    simplex.add({n * -depth, of_b ? point + n * out->distance : point, lowest.pieces});
    return depth;
  }
  return 0;
}

// The polytope lies inside the Difference, so the ball that its nearest facet allows does too.
class Polytope {
 public:
  void start(const Simplex& simplex, double precision) {
    const auto& v = simplex.vertex;
    precision_ = precision;
    vertices_.assign(v.begin(), v.end());
    hull_.start({v[0].at, v[1].at, v[2].at, v[3].at});
    heap_.clear();
    enter_facets(0);
  }

  struct Entry {
    double depth;  // Negative if the origin is outside.
    Vec3 inward;
    std::uint32_t facet;
    bool operator<(const Entry& other) const { return depth > other.depth; }
  };

  const Entry& nearest() {
    while (!hull_.facets()[heap_.front().facet].alive) {
      std::pop_heap(heap_.begin(), heap_.end());
      heap_.pop_back();
    }
    return heap_.front();
  }

  bool grow(const Vertex& vertex, std::uint32_t facet) {
    if (vertices_.size() >= most_polytope_vertices || !hull_.sees(facet, vertex.at)) return false;
    const std::uint32_t first_new = hull_.facet_count();
    vertices_.push_back(vertex);
    hull_.add(vertex.at, facet);
    enter_facets(first_new);
    return true;
  }

  // The facet nearest to `target`, trying `likely` first, with the weights of its nearest point.
  Simplex simplex_at(Vec3 target, std::uint32_t likely) const {
    Simplex best = facet_about(likely, target);
    for (std::uint32_t facet = 0; facet < hull_.facet_count(); ++facet) {
      if (length(best.nearest) <= precision_) break;
      if (!hull_.facets()[facet].alive) continue;
      const Simplex other = facet_about(facet, target);
      if (dot(other.nearest, other.nearest) < dot(best.nearest, best.nearest)) best = other;
    }
    for (int i = 0; i < best.count; ++i) best.vertex[i].at = best.vertex[i].at + target;
    return best;
  }

 private:
  Simplex facet_about(std::uint32_t facet, Vec3 target) const {
    Simplex simplex;
    for (const std::uint32_t corner : hull_.facets()[facet].corner) {
      const Vertex& vertex = vertices_[corner];
      simplex.add({vertex.at - target, vertex.on_a, vertex.pieces});
    }
    simplex.reduce();
    return simplex;
  }

  void enter_facets(std::uint32_t first) {
    for (std::uint32_t facet = first; facet < hull_.facet_count(); ++facet) {
      const auto [a, b, c] = hull_.corners(facet);
      const Vec3 product = cross(c - a, b - a);
      const double size = length(product);
      // Rounding tilts the product by this over its size.
      const double slip = 4 * roundoff * sum_norm(c - a) * sum_norm(b - a);
      const Vec3 inward =
          slip < precision_ / 4 * size ? product * (1 / size) : -exact_normal(a, b, c);
      heap_.push_back({-std::max({dot(inward, a), dot(inward, b), dot(inward, c)}), inward, facet});
      std::push_heap(heap_.begin(), heap_.end());
    }
  }

  FacetHull hull_;
  std::vector<Vertex> vertices_;
  std::vector<Entry> heap_;
  double precision_ = 0;
};

}  // namespace

double expand_polytope(const Difference& difference, double precision, Simplex& simplex,
                       Plane& plane) {
  Simplex start = simplex;
  if (!fill_out(difference, start, plane)) return 0;
  thread_local Polytope polytope;  // Kept so that repeated queries don't allocate.
  polytope.start(start, std::min(precision, 1e-6));
  const bool has_point =
      difference.a().kind == Core::Kind::point || difference.b().kind == Core::Kind::point;
  for (unsigned step = 0;; ++step) {
    constexpr unsigned slow = 64;
    if (step == 0 ? has_point : step >= slow && std::has_single_bit(step)) {
      if (const double depth = depth_of_one_point(difference, precision, simplex, plane); depth > 0)
        return depth;
    }
    const Polytope::Entry facet = polytope.nearest();
    if (difference.can_guess()) {
      // A guess that is well beyond the facet shows that it is not the last.
      const Vertex guess = difference.low(facet.inward);
      if (-dot(facet.inward, guess.at) > facet.depth + 2 * precision &&
          polytope.grow(guess, facet.facet))
        continue;
    }
    const Vertex vertex = difference.lowest(facet.inward);
    plane.keep_better(facet.inward, dot(facet.inward, vertex.at));
    if (-plane.gap - facet.depth <= precision || !polytope.grow(vertex, facet.facet)) {
      try_parallel_sides(difference, plane);
      simplex = polytope.simplex_at(plane.normal * plane.gap, facet.facet);
      return std::max(facet.depth, 0.0);
    }
  }
}

}  // namespace abut::detail
