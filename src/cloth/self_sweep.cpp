// Two triangles have 15 stencils: a's vertices on b, b's on a, and nine pairs of edges. Nearly all
// pairs that the boxes let through are neighbours in the weave. Those in a calm fan are dropped, a
// direction for the pair clears most stencils, one for each stencil clears most of the rest, and
// stencil_impact decides what is left.

#include "cloth/self_sweep.hpp"

#include "math/parallel.hpp"

namespace abut::detail::drape {
namespace {

// In thicknesses: what comes this near on its present course is watched during the next stride.
constexpr double watched_gap = 1.3;

// For a set of pairs of corners, with bit 3·i + j for a's i and b's j: the stencils that have one.
constexpr auto stencils_with = [] {
  std::array<std::uint16_t, 512> table{};
  for (unsigned pairs = 0; pairs < table.size(); ++pairs) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        if ((pairs >> (3 * i + j) & 1) == 0) continue;
        const unsigned edges = 1U << j | 1U << previous(j);
        table[pairs] |= 1U << i | 8U << j | edges << (6 + 3 * i) | edges << (6 + 3 * previous(i));
      }
    }
  }
  return table;
}();

// For the owners' bits of a, and of b: the stencils whose part of that triangle it owns.
constexpr auto stencils_owned = [] {
  std::array<std::array<std::uint16_t, 64>, 2> table{};
  for (unsigned bits = 0; bits < 64; ++bits) {
    table[0][bits] = (bits & 7) | 070;
    table[1][bits] = 7 | (bits & 7) << 3;
    for (int i = 0; i < 3; ++i) {
      if ((bits >> (Wiring::first_edge_bit + i) & 1) == 0) continue;
      table[0][bits] |= 0700 << 3 * i;
      table[1][bits] |= 011100 << i;
    }
  }
  return table;
}();

// The sets of pairs of corners for which holds(i) has b's lane set.
template <class Holds>
unsigned pairs_where(Holds holds) {
  constexpr IntQuad bits{1, 2, 4, 0};
  const IntQuad all = (holds(0) & bits) | (holds(1) & bits << 3) | (holds(2) & bits << 6);
  return all[0] | all[1] | all[2];
}

double gap_of(const Meeting& meeting, std::span<const Vec3> places) {
  return length(meeting.nearest(places).step);
}

// What is near in the cloth at rest must not push itself apart.
double thickness_between(const Meeting& meeting, const Fabric& fabric) {
  const Index first = meeting.particle[0], last = meeting.particle[3];
  if (fabric.panel_of[first] != fabric.panel_of[last]) return meeting.thickness;
  const Vec3 step = fabric.rest[last] - fabric.rest[first];
  const double far = 2 * (fabric.panel_at(first).longest_edge + meeting.thickness);
  return dot(step, step) > far * far
             ? meeting.thickness
             : std::min(meeting.thickness, gap_of(meeting, fabric.rest) / 2);
}

}  // namespace

class SelfSweep::Sieve final : public SweepVisitor {
 public:
  Sieve(const Job& job, const SelfSweep& sweep, Share& share)
      : job_(job), tags_(sweep.tags_), tracks_(sweep.tracks_), share_(share) {}

  double visit(std::uint32_t first, std::uint32_t second) override {
    const IntQuad a = tags_[first].calm, b = tags_[second].particle;
    const IntQuad common = (b == a[0]) | (b == a[1]) | (b == a[2]);
    if ((common[0] | common[1] | common[2]) == 0)
      sift(tags_[std::min(first, second)].particle, tags_[std::max(first, second)].particle);
    return 1;
  }

 private:
  void sift(IntQuad a, IntQuad b) const {
    Quad<float> way{};
    for (int i = 0; i < 3; ++i)
      way += (tracks_[b[i]][0] - tracks_[a[i]][0]) + (tracks_[b[i]][1] - tracks_[a[i]][1]);
    const Quad<float> square = way * way;
    // Coordinates are below 1, so a difference of heights errs by under 2^-19 of the way's length.
    const float margin =
        (job_.margin + 0x1p-19F) * std::sqrt(square[0] + square[1] + square[2] + 0x1p-100F);
    const auto heights = [&](IntQuad corners, int end) {
      const Quad<float> p = tracks_[corners[0]][end] * way, q = tracks_[corners[1]][end] * way,
                        r = tracks_[corners[2]][end] * way;
      const Quad<float> low = __builtin_shufflevector(p, q, 0, 4, 1, 5);
      const Quad<float> high = __builtin_shufflevector(p, q, 2, 6, 3, 7);
      return __builtin_shufflevector(low, r, 0, 1, 4, 4) +
             __builtin_shufflevector(low, r, 2, 3, 5, 5) +
             __builtin_shufflevector(high, r, 0, 1, 6, 6);
    };
    const Quad<float> a0 = heights(a, 0), a1 = heights(a, 1), b0 = heights(b, 0),
                      b1 = heights(b, 1);
    const unsigned near =
        pairs_where([&](int i) { return lane_min(b0 - a0[i], b1 - a1[i]) <= margin; });
    const unsigned same = pairs_where([&](int i) { return b == a[i]; });
    unsigned live = stencils_owned[0][a[3]] & stencils_owned[1][b[3]] & stencils_with[near] &
                    ~stencils_with[same];
    for (; live != 0; live &= live - 1) test(meeting_of(a, b, std::countr_zero(live)));
  }

  static Meeting meeting_of(IntQuad a, IntQuad b, int stencil) {
    const auto of = [](IntQuad corners, int i) { return static_cast<Index>(corners[i]); };
    if (stencil < 6) {
      const IntQuad face = stencil < 3 ? b : a;
      const Index vertex = stencil < 3 ? of(a, stencil) : of(b, stencil - 3);
      return {{vertex, of(face, 0), of(face, 1), of(face, 2)}, StencilKind::vertex_face};
    }
    const int i = stencil / 3 - 2, j = stencil % 3;
    return {{of(a, i), of(a, next(i)), of(b, j), of(b, next(j))}, StencilKind::edge_edge};
  }

  void test(Meeting meeting) const {
    const Fabric& fabric = job_.fabric;
    const auto [p, q, r, s] = meeting.particle;
    const auto& changed = job_.changed;
    if (!changed.empty() && (changed[p] | changed[q] | changed[r] | changed[s]) == 0) return;
    const Vec3 step = meeting.nearest(job_.end).step;
    const double gap = length(step);
    meeting.normal = gap > least_size ? step * (1 / gap) : Vec3{};
    meeting.thickness = std::max(fabric.thickness[p], fabric.thickness[s]);
    const double at_end = meeting.clearance(job_.end);
    const bool may_hit =
        std::min(at_end, meeting.clearance(job_.start)) <= hit_gap * meeting.thickness;
    const double ahead =
        job_.beyond.empty() ? infinity : std::min(at_end, meeting.clearance(job_.beyond));
    if (!may_hit && ahead >= watched_gap * meeting.thickness) return;
    meeting.thickness = thickness_between(meeting, fabric);
    if (may_hit && hits(meeting)) return;
    if (ahead < watched_gap * meeting.thickness) share_.ahead.push_back(meeting);
  }

  bool hits(Meeting meeting) const {
    const Stencil stencil{meeting.kind, meeting.points(job_.start), meeting.points(job_.end)};
    if (stencil.start == stencil.end) return false;
    double gap = hit_gap * meeting.thickness;
    std::optional<Impact> impact = stencil_impact(stencil, {gap, gap / 16});
    if (impact && impact->time == 0) {
      // What starts nearer than a hit may stay nearly as near, and may part.
      gap = 0.9 * length(nearest_in_stencil(meeting.kind, stencil.start).step);
      impact = stencil_impact(stencil, {gap, gap / 16});
    }
    if (!impact) return false;
    StencilPoints then;
    for (int i = 0; i < 4; ++i)
      then[i] = stencil.start[i] + (stencil.end[i] - stencil.start[i]) * impact->time;
    meeting.normal = impact->normal;
    share_.hits.push_back({meeting, nearest_in_stencil(meeting.kind, then).weight});
    return true;
  }

  const Job& job_;
  std::span<const Tag> tags_;
  std::span<const Track> tracks_;
  Share& share_;
};

void SelfSweep::sweep(const Fabric& fabric, std::span<const Vec3> start, std::span<const Vec3> end,
                      std::vector<SelfHit>& hits, std::vector<Meeting>& ahead) {
  beyond_.resize(end.size());
  for (std::size_t i = 0; i < end.size(); ++i) beyond_[i] = end[i] + (end[i] - start[i]);
  Job job{fabric, start, end, beyond_, {}};
  fit(job, beyond_, watched_gap * fabric.most_thickness);
  Counters counters;
  constexpr std::size_t parts_wanted = 64;
  const std::vector<LinkPair> parts = divide_walk({tree_, tree_}, parts_wanted, counters);
  walk(job, parts, hits);
  ahead.clear();
  for (const Share& share : shares_)
    ahead.insert(ahead.end(), share.ahead.begin(), share.ahead.end());
}

void SelfSweep::sweep_again(const Fabric& fabric, std::span<const Vec3> start,
                            std::span<const Vec3> end, std::span<const std::uint8_t> changed,
                            std::vector<SelfHit>& hits) {
  Job job{fabric, start, end, {}, changed};
  fit(job, end, hit_gap * fabric.most_thickness);
  std::vector<LinkPair> parts;
  for (const Patch& patch : fabric.patches) {
    for (const Link leaf : patch.leaves) {
      unsigned any = 0;
      for (int lane = 0; lane < leaf.count(); ++lane) {
        for (const Index i : fabric.triangles[tree_.triangle(leaf, lane)]) any |= changed[i];
      }
      if (any != 0) parts.push_back({leaf, tree_.root()});
    }
  }
  walk(job, parts, hits);
  // A pair of leaves that have both changed comes twice.
  const auto key = [](const SelfHit& hit) {
    return std::pair(hit.meeting.particle, hit.meeting.kind);
  };
  std::ranges::sort(hits, {}, key);
  hits.erase(std::ranges::unique(hits, {}, key).begin(), hits.end());
}

void SelfSweep::fit(Job& job, std::span<const Vec3> last, double margin) {
  const std::array at{job.start, last};
  std::array bounds{empty_box, empty_box};
  for (int end = 0; end < 2; ++end) {
    for (const Vec3& place : at[end]) bounds[end] = including(bounds[end], place);
  }
  const MovingFrame frame(bounds, margin / 2);
  job.margin = static_cast<float>(margin * frame.scale);
  const std::span<const Triangle> triangles = job.fabric.triangles;
  tree_.fit(job.fabric.mesh().tree(), triangles, at, frame);
  tracks_.resize(last.size());
  for (std::size_t i = 0; i < last.size(); ++i) {
    for (int end = 0; end < 2; ++end)
      tracks_[i][end] = narrowed((at[end][i] - frame.anchor[end]) * frame.scale);
  }
  calm_ = job.fabric.closed_fan;
  fans_.run(tracks_, triangles, calm_);
  tags_.resize(triangles.size());
  const std::span<const std::uint8_t> owners = job.fabric.mesh().wiring().owners();
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const auto [i, j, k] = triangles[t];
    const IntQuad particle{static_cast<int>(i), static_cast<int>(j), static_cast<int>(k),
                           owners[t]};
    tags_[t] = {particle, particle | (IntQuad{calm_[i], calm_[j], calm_[k], 0} - 1)};
  }
}

void SelfSweep::walk(const Job& job, std::span<const LinkPair> parts, std::vector<SelfHit>& hits) {
  constexpr std::size_t share_count = 32;
  shares_.resize(share_count);
  parallel_for(share_count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      shares_[i].hits.clear();
      shares_[i].ahead.clear();
      Sieve sieve(job, *this, shares_[i]);
      Counters counters;
      for (std::size_t part = parts.size() * i / share_count;
           part < parts.size() * (i + 1) / share_count; ++part)
        visit_moving({tree_, tree_}, parts[part], 1, sieve, counters);
    }
  });
  hits.clear();
  for (const Share& share : shares_) hits.insert(hits.end(), share.hits.begin(), share.hits.end());
}

}  // namespace abut::detail::drape
