#include "cloth/integrator.hpp"

#include "math/parallel.hpp"

namespace abut::detail::drape {
namespace {

constexpr double least_substeps = 8, most_substeps = 512;

constexpr double usual_step = 1.0 / 120;

// Touches are found anew this often in a step.
constexpr double looks = 4;

// A gap that has shrunk regains a thickness in this many substeps.
constexpr double recovery_substeps = 150;

// One pass a substep makes each edge a spring that carries a wave one edge a substep. A strip of
// length L then lengthens under gravity g by about g·L / 2(speed of the wave)².
double own_substep(const Panel& panel, double gravity, double step) {
  const double speed = std::sqrt(gravity * panel.span / (2 * panel.given.stretch));
  return step / std::clamp(step * speed / panel.edge, least_substeps, most_substeps);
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
    // Else a short step would turn cloth into a plate.
    const double usual =
        own_substep(panel, length(stride_.gravity), std::max(motion_.longest_step, usual_step));
    const double bend = panel.given.bending * ((seconds_ / usual) * (seconds_ / usual));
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
      if (substep % tuning.bend_every == 0) weave.flex_hinges(places, tuning.bend);
      weave.pull_threads(places, tuning.stretch);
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
        tighten(block.weave, room_.tunings_[block.panel]);
      }
    });
    for (std::size_t i = 0; i < fabric_.seams.size(); ++i)
      tighten(fabric_.seams[i], room_.tunings_[i]);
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
          if (const auto touch = foresee_touch(motion_.watched[i], fabric_, outlook()))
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
            if (fender.may_reach(box, 2 * fabric_.most_thickness))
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
