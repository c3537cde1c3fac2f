#include "cloth/integrator.hpp"

#include <utility>

#include "math/parallel.hpp"

namespace abut::detail::drape {
namespace {

constexpr double least_substeps = 8, most_substeps = 512;

// Touches are found anew this often in a step.
constexpr double looks = 4;

// A gap that has shrunk regains a thickness in this many substeps.
constexpr double recovery_substeps = 150;

// Threads give way to a squeeze, as real ones do by buckling. A mesh of rigid triangles could fold
// only along its edges.
constexpr double squeeze_share = 0.1, soft_squeeze = 0.1;

// One pass a substep makes each edge a spring that carries a wave one edge a substep. A strip of
// length L then lengthens under gravity g by about g·L / (speed of the wave)².
double own_substep(const Panel& panel, double gravity, double step) {
  const double speed = std::sqrt(gravity * panel.span / panel.given.stretch);
  return step / std::clamp(step * speed / panel.edge, least_substeps, most_substeps);
}

// (d² - r²) / (d² + r²) is the strain to first order, takes no root, and never overshoots far.
void pull_threads(std::span<const Thread> threads, Vec3* places, double stiffness) {
  for (const Thread& thread : threads) {
    const auto [i, j] = thread.particle;
    const Vec3 a = places[i], b = places[j], edge = b - a;
    const double square = dot(edge, edge);
    const double strain = (square - thread.rest_squared) / (square + thread.rest_squared);
    const double pull =
        stiffness * (strain - (1 - squeeze_share) * std::clamp(strain, -soft_squeeze, 0.0));
    places[i] = a + edge * (pull * thread.share[0]);
    places[j] = b - edge * (pull * thread.share[1]);
  }
}

void flex_hinges(std::span<const Hinge> hinges, Vec3* places, double stiffness) {
  for (const Hinge& hinge : hinges) {
    const auto [i, j, k, l] = hinge.particle;
    const Vec3 a = places[i], b = places[j], c = places[k], d = places[l];
    Vec3 bend = (b - a) * hinge.weight[1] + (c - a) * hinge.weight[2] + (d - a) * hinge.weight[3];
    bend = bend * (hinge.rest == 0 ? stiffness
                                   : stiffness * (1 - hinge.rest / (length(bend) + least_size)));
    places[i] = a - bend * hinge.share[0];
    places[j] = b - bend * hinge.share[1];
    places[k] = c - bend * hinge.share[2];
    places[l] = d - bend * hinge.share[3];
  }
}

// The plane is taken where the two will be, so it doesn't block a slide from face to face.
std::optional<Touch> touch_of(Meeting& meeting, const Fabric& fabric, const Outlook& outlook) {
  constexpr double ready_gap = 1.2;  // In thicknesses.
  const double ready = ready_gap * meeting.thickness;
  const bool was_pressed = std::exchange(meeting.pressed, false);
  if (meeting.gap_along(meeting.normal, outlook.soon) > ready) return std::nullopt;
  const auto [step, weight] = nearest_in_stencil(meeting.kind, meeting.points(outlook.soon));
  const double apart = length(step);
  if (apart < least_size) return std::nullopt;
  Touch touch = meeting.touch(weight);
  touch.normal = step * (1 / apart);
  const Vec3 now = touch.sum(outlook.now);
  if (dot(touch.normal, was_pressed ? meeting.normal : now) < 0) {
    // They will have passed through each other, or else beside each other.
    if (std::ranges::find(weight, 0) != weight.end()) return std::nullopt;
    touch.normal = -touch.normal;
  } else if (apart > ready) {
    meeting.normal = touch.normal;
    return std::nullopt;
  }
  meeting.normal = touch.normal;
  meeting.pressed = true;
  touch.thickness = meeting.thickness;
  touch.gap = std::max(dot(touch.normal, now), 0.0);
  touch.friction =
      fabric.root_friction[touch.particle[0]] * fabric.root_friction[touch.particle[3]];
  return touch;
}

}  // namespace

class Integrator::Run {
 public:
  Run(Integrator& room, const Fabric& fabric, const Stride& stride, Motion& motion,
      std::span<Solid> solids)
      : room_(room), fabric_(fabric), stride_(stride), motion_(motion), solids_(solids) {
    const auto substep_of = [&](const auto& panel) {
      return own_substep(*panel, length(stride.gravity), motion.longest_step);
    };
    double shortest = infinity;
    for (const auto& panel : fabric.panels) shortest = std::min(shortest, substep_of(panel));
    constexpr double nearly = 1 - 1e-9;
    looks_ = static_cast<int>(std::ceil(nearly * looks * stride.seconds() / motion.longest_step));
    substeps_ = static_cast<int>(std::ceil(nearly * stride.seconds() / looks_ / shortest));
    seconds_ = stride.seconds() / (looks_ * substeps_);
    recovery_ = seconds_ / shortest / recovery_substeps;
    room.tunings_.clear();
    for (const auto& panel : fabric.panels)
      room.tunings_.push_back(tune(*panel, substep_of(panel)));
  }

  std::optional<Failure> run() {
    std::vector<Vec3>&places = motion_.places, &before = room_.before_;
    before.resize(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      before[i] = places[i] - motion_.velocities[i] * seconds_;
      // What rounding has left out of that is kept.
      motion_.velocities[i] = motion_.velocities[i] - (places[i] - before[i]) / seconds_;
    }
    for (int look = 0; look < looks_; ++look) {
      if (const std::optional<Failure> failure = run_look(look)) return failure;
    }
    for (std::size_t i = 0; i < places.size(); ++i)
      motion_.velocities[i] = motion_.velocities[i] + (places[i] - before[i]) / seconds_;
    return std::nullopt;
  }

 private:
  // A shorter substep makes smaller corrections, so that the springs stay the same. Weak hinges act
  // less often, and as much harder.
  Tuning tune(const Panel& panel, double own) const {
    constexpr double most_bend = 0.1;
    const double stiffness = (seconds_ / own) * (seconds_ / own);
    const double bend = panel.given.bending * stiffness;
    const int every = substeps_ % 2 == 0 && 4 * bend <= most_bend ? 2 : 1;
    return {stiffness, bend * every, 1 / (1 + panel.given.drag * seconds_), every};
  }

  double share_at(int look) const {
    return look == looks_ ? stride_.until
                          : stride_.from + (stride_.until - stride_.from) * look / looks_;
  }

  std::optional<Failure> run_look(int look) {
    room_.soon_.resize(motion_.places.size());
    for (std::size_t i = 0; i < room_.soon_.size(); ++i)
      room_.soon_[i] = motion_.places[i] + (motion_.places[i] - room_.before_[i]) * substeps_;
    if (const std::optional<Failure> failure = find_stray(fabric_, room_.soon_)) return failure;
    for (Solid& solid : solids_) {
      solid.pace = solid.between(solid.planned(share_at(look)), solid.planned(share_at(look + 1))) *
                       (1.0 / substeps_) +
                   solid.gained() * seconds_;
      solid.moved = {};
    }
    find_on_solids(share_at(look + 1));
    find_on_cloth();
    for (int substep = 0; substep < substeps_; ++substep) run_substep(substep);
    if (const std::optional<Failure> failure = find_stray(fabric_, motion_.places)) return failure;
    for (Solid& solid : solids_)
      solid.pose = solid.disturbed ? solid.nudged(solid.moved) : solid.planned(share_at(look + 1));
    return std::nullopt;
  }

  void run_substep(int substep) {
    Vec3 *const places = motion_.places.data(), *const before = room_.before_.data();
    const auto tighten = [&](const Weave& weave, const Tuning& tuning) {
      if (substep % tuning.bend_every == 0) flex_hinges(weave.hinges, places, tuning.bend);
      pull_threads(weave.threads, places, tuning.stretch);
    };
    const Vec3 fall = stride_.gravity * (seconds_ * seconds_);
    parallel_for(fabric_.blocks.size(), [&](std::size_t begin, std::size_t end) {
      for (const Block& block : std::span(fabric_.blocks).subspan(begin, end - begin)) {
        const double kept = room_.tunings_[block.panel].drag;
        for (Index i = block.begin; i < block.end; ++i) {
          const Vec3 place = places[i];
          if (fabric_.inverse_mass[i] > 0) places[i] = place + (place - before[i] + fall) * kept;
          before[i] = place;
        }
      }
    });
    for (std::size_t i = 0; i < fabric_.seams.size(); ++i)
      tighten(fabric_.seams[i], room_.tunings_[i]);
    parallel_for(fabric_.blocks.size(), [&](std::size_t begin, std::size_t end) {
      for (const Block& block : std::span(fabric_.blocks).subspan(begin, end - begin))
        tighten(block.weave, room_.tunings_[block.panel]);
    });
    for (Solid& solid : solids_) solid.moved = solid.moved + solid.pace;
    const TouchSolver solver(fabric_, motion_.places, room_.before_, solids_, seconds_);
    solver.solve(room_.on_cloth_, recovery_);
    solver.solve(room_.on_firm_, recovery_);
    solver.solve_backed(room_.on_loose_, recovery_, room_.on_firm_, room_.floor_of_);
  }

  // Calls find(i, touches) for each i below `count`, and then keep(touch) in the order of i.
  template <class Find, class Keep>
  void collect(std::size_t count, Find find, Keep keep) {
    constexpr std::size_t shares = 16;
    room_.found_.resize(shares);
    parallel_for(shares, [&](std::size_t begin, std::size_t end) {
      for (std::size_t share = begin; share < end; ++share) {
        room_.found_[share].clear();
        for (std::size_t i = count * share / shares; i < count * (share + 1) / shares; ++i)
          find(i, room_.found_[share]);
      }
    });
    for (const std::vector<Touch>& touches : room_.found_) std::ranges::for_each(touches, keep);
  }

  void find_on_cloth() {
    room_.on_cloth_.clear();
    collect(
        motion_.watched.size(),
        [&](std::size_t i, std::vector<Touch>& touches) {
          if (const auto touch = touch_of(motion_.watched[i], fabric_, outlook()))
            touches.push_back(*touch);
        },
        [&](const Touch& touch) { room_.on_cloth_.push_back(touch); });
  }

  void find_on_solids(double until) {
    room_.on_firm_.clear();
    room_.on_loose_.clear();
    room_.fenders_.clear();
    if (solids_.empty()) return;
    Aabb region = empty_box;
    for (std::size_t i = 0; i < room_.soon_.size(); ++i)
      region = including(including(region, motion_.places[i]), room_.soon_[i]);
    for (Index i = 0; i < solids_.size(); ++i) {
      const Solid& solid = solids_[i];
      const Pose to = solid.disturbed ? solid.nudged(solid.pace * substeps_) : solid.planned(until);
      Fender::gather(solid, i, solid.pose, to, region, 2 * fabric_.most_thickness, room_.fenders_);
    }
    if (room_.fenders_.empty()) return;
    collect(
        fabric_.patches.size(),
        [&](std::size_t i, std::vector<Touch>& touches) {
          const Patch& patch = fabric_.patches[i];
          const Aabb box = box_of(patch.particles, motion_.places, room_.soon_);
          for (const Fender& fender : room_.fenders_) {
            if (overlap(box, fender.bounds))
              find_touches(fabric_, patch, outlook(), fender, solids_[fender.solid], touches);
          }
        },
        [&](const Touch& touch) {
          (solids_[touch.solid].has_mass() ? room_.on_loose_ : room_.on_firm_).push_back(touch);
        });
    if (!room_.on_loose_.empty()) find_floors();
  }

  void find_floors() {
    room_.floor_of_.assign(motion_.places.size(), no_index);
    for (Index i = 0; i < room_.on_firm_.size(); ++i) {
      const Touch& touch = room_.on_firm_[i];
      Index& floor = room_.floor_of_[touch.particle[0]];
      if (touch.count == 1 && (floor == no_index || touch.gap < room_.on_firm_[floor].gap))
        floor = i;
    }
  }

  Outlook outlook() const { return {motion_.places, room_.soon_}; }

  Integrator& room_;
  const Fabric& fabric_;
  const Stride& stride_;
  Motion& motion_;
  std::span<Solid> solids_;
  int looks_, substeps_;  // The second is for each look.
  double seconds_, recovery_;
};

std::optional<Failure> Integrator::run(const Fabric& fabric, const Stride& stride, Motion& motion,
                                       std::span<Solid> solids) {
  return Run(*this, fabric, stride, motion, solids).run();
}

}  // namespace abut::detail::drape
