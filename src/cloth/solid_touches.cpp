#include "cloth/solid_touches.hpp"

#include "cloth/meeting.hpp"

namespace abut::detail::drape {
namespace {

// In thicknesses: how far beyond its thickness a touch is made ready, and how much nearer than its
// corners a face may be with no touch of its own.
constexpr double cushion = 0.5, allowed_sag = 0.25;

class PatchProbe {
 public:
  PatchProbe(const Fabric& fabric, const Patch& patch, const Outlook& outlook, const Fender& fender,
             const Solid& solid, std::vector<Touch>& touches)
      : fabric_(fabric),
        patch_(patch),
        outlook_(outlook),
        fender_(fender),
        solid_(solid),
        touches_(touches) {}

  void run() {
    const Mover& mover = fender_.leaf.mover;
    const bool blunt = is_blunt();
    const std::size_t count = blunt ? patch_.owned : patch_.particles.size();
    for (std::size_t slot = 0; slot < count; ++slot) {
      const Index i = patch_.particles[slot];
      const Vec3 place = outlook_.now[i];
      const Vec3 travel =
          outlook_.soon[i] - place - mover.velocity - cross(mover.spin, place - mover.origin);
      const double limit = (1 + cushion) * fabric_.thickness[i] + length(travel);
      probes_[slot] = {place, {}, limit + patch_.longest, limit};
      reach_ = std::max(reach_, limit);
    }
    if (count == 0 || is_far({probes_.data(), count})) return;
    for (std::size_t slot = 0; slot < count; ++slot) probe_vertex(slot);
    for (std::size_t t = 0; t < patch_.triangles.size() && !blunt; ++t) probe_triangle(t);
  }

 private:
  struct Probe {
    Vec3 place, normal;
    double gap, limit;
  };

  // Whether no triangle can sag far between its corners. Over a radius r, sides of s sag s² / 6r.
  bool is_blunt() const {
    const Core* const core = fender_.leaf.core;
    return fender_.is_flat() ||
           (core != nullptr &&
            patch_.longest * patch_.longest < 6 * core->radius * allowed_sag * patch_.thickness);
  }

  bool is_far(std::span<const Probe> probes) const {
    const Vec3 middle = probes[probes.size() / 2].place;
    if (!fender_.is_convex()) {
      double radius = 0;
      for (const Probe& probe : probes) radius = std::max(radius, length(probe.place - middle));
      return !fender_.nearest(middle, radius + reach_);
    }
    const std::optional<Nearest> near = fender_.nearest(middle, infinity);
    return near && std::ranges::all_of(probes, [&](const Probe& probe) {
             return dot(near->normal, probe.place - near->point) > probe.limit;
           });
  }

  void probe_vertex(std::size_t slot) {
    Probe& probe = probes_[slot];
    const std::optional<Nearest> near = fender_.nearest(probe.place, probe.limit + patch_.longest);
    if (!near) return;
    probe.normal = near->normal;
    probe.gap = near->distance;
    if (slot < patch_.owned && probe.gap < probe.limit)
      offer(*near, {patch_.particles[slot]}, {1}, 1);
  }

  void probe_triangle(std::size_t t) {
    const Probe &a = probes_[patch_.corners[t][0]], &b = probes_[patch_.corners[t][1]],
                &c = probes_[patch_.corners[t][2]];
    const Triangle& particles = fabric_.triangles[patch_.triangles[t]];
    const double sag = allowed_sag * fabric_.thickness[particles[0]];
    const double limit = std::max({a.limit, b.limit, c.limit});
    const double least = std::min({a.gap, b.gap, c.gap}), nearer = std::min(least - sag, limit);
    // What lies between the corners shows in how their normals spread.
    const Vec3 ab = b.normal - a.normal, bc = c.normal - b.normal, ca = a.normal - c.normal;
    const double spread = std::sqrt(std::max({dot(ab, ab), dot(bc, bc), dot(ca, ca)}));
    if (least - spread * patch_.longest / 4 >= nearer) return;
    if (const Vec3 sum = a.normal + b.normal + c.normal; fender_.is_convex() && sum != Vec3{}) {
      const Vec3 way = sum * (1 / length(sum));
      const double lowest = std::min({dot(way, a.place), dot(way, b.place), dot(way, c.place)});
      if (lowest - fender_.level(way) >= nearer) return;
    }
    const Corners corners{a.place, b.place, c.place};
    const std::optional<Nearest> face = fender_.nearest(corners, std::max(nearer, 0.0));
    if (!face || face->distance >= nearer) return;
    offer_inside(*face, corners, particles, 3);
    const std::array gaps{a.gap, b.gap, c.gap};
    const unsigned owned = fabric_.mesh().wiring().owners()[patch_.triangles[t]];
    for (int k = 0; k < 3; ++k) {
      if (!Wiring::owns_edge(owned, k)) continue;
      const Corners ends{corners[k], corners[next(k)], corners[next(k)]};
      const double wanted = std::min(std::min(gaps[k], gaps[next(k)]) - sag, limit);
      const std::optional<Nearest> edge = fender_.nearest(ends, std::max(wanted, 0.0));
      if (edge && edge->distance < wanted)
        offer_inside(*edge, ends, {particles[k], particles[next(k)], particles[next(k)]}, 2);
    }
  }

  // A place on the border is the business of an edge or a vertex.
  void offer_inside(const Nearest& near, const Corners& corners, const Triangle& particles,
                    int count) {
    const std::array<double, 4> weight =
        rough_nearest(StencilKind::vertex_face, {near.point + near.normal * near.distance,
                                                 corners[0], corners[1], corners[2]})
            .weight;
    const std::array<double, 4> own{weight[1], count == 2 ? weight[2] + weight[3] : weight[2],
                                    weight[3]};
    if (constexpr double inside = 1e-3;
        *std::min_element(own.begin(), own.begin() + count) > inside)
      offer(near, {particles[0], particles[1], particles[2]}, own, count);
  }

  void offer(const Nearest& near, const std::array<Index, 4>& particles,
             const std::array<double, 4>& weight, int count) {
    touches_.push_back({.particle = particles,
                        .weight = weight,
                        .count = count,
                        .solid = fender_.solid,
                        .normal = near.normal,
                        .level = dot(near.normal, near.point),
                        .arm = near.point + near.normal * near.distance - centre_,
                        .gap = std::max(near.distance, 0.0),
                        .thickness = fabric_.thickness[particles[0]],
                        .friction = fabric_.root_friction[particles[0]] * solid_.root_friction});
  }

  const Fabric& fabric_;
  const Patch& patch_;
  const Outlook& outlook_;
  const Fender& fender_;
  const Solid& solid_;
  std::vector<Touch>& touches_;
  std::array<Probe, 3 * Patch::most_triangles> probes_;
  Vec3 centre_ = solid_.centre();
  double reach_ = 0;
};

}  // namespace

void find_touches(const Fabric& fabric, const Patch& patch, const Outlook& outlook,
                  const Fender& fender, const Solid& solid, std::vector<Touch>& touches) {
  PatchProbe(fabric, patch, outlook, fender, solid, touches).run();
}

}  // namespace abut::detail::drape
