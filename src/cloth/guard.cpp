#include "cloth/guard.hpp"

#include "cloth/zones.hpp"
#include "math/parallel.hpp"

namespace abut::detail::drape {
namespace {

class Guard {
 public:
  Guard(const Fabric& fabric, const Outset& outset, double seconds, SelfSweep& self, Motion& motion,
        std::span<Solid> solids)
      : fabric_(fabric),
        outset_(outset),
        seconds_(seconds),
        self_(self),
        motion_(motion),
        solids_(solids) {}

  std::optional<Failure> run() {
    self_.sweep(fabric_, outset_.places, motion_.places, self_hits_, motion_.watched);
    sweep_solids();
    if (self_hits_.empty() && solid_hits_.empty()) return std::nullopt;
    const std::vector<Vec3> proposed = motion_.places;
    std::optional<Zones> zones;
    for (int round = 0; !self_hits_.empty() || !solid_hits_.empty(); ++round) {
      swept_places_ = motion_.places;
      swept_poses_.clear();
      for (const Solid& solid : solids_) swept_poses_.push_back(solid.pose);
      for (const SelfHit& hit : self_hits_) motion_.watched.push_back(hit.meeting);
      if (constexpr int impulse_rounds = 8; round < impulse_rounds) {
        push_apart();
      } else {
        if (!zones) zones.emplace(fabric_, outset_, seconds_, motion_.places, solids_);
        if (const std::optional<Failure> failure = zones->absorb(self_hits_, solid_hits_))
          return failure;
      }
      if (const std::optional<Failure> failure = find_stray(fabric_, motion_.places))
        return failure;
      mark_changes();
      self_.sweep_again(fabric_, outset_.places, motion_.places, changed_, self_hits_);
      sweep_solids();
    }
    for (std::size_t i = 0; i < proposed.size(); ++i)
      motion_.velocities[i] = motion_.velocities[i] + (motion_.places[i] - proposed[i]) / seconds_;
    return std::nullopt;
  }

 private:
  void sweep_solids() {
    solid_hits_.clear();
    Aabb region = empty_box;
    for (std::size_t i = 0; i < motion_.places.size() && !solids_.empty(); ++i)
      region = including(including(region, outset_.places[i]), motion_.places[i]);
    std::vector<Fender> fenders;
    for (Index i = 0; i < solids_.size(); ++i) {
      Fender::gather(solids_[i], i, outset_.solids[i].pose, solids_[i].pose, region,
                     fabric_.most_thickness, fenders);
    }
    if (fenders.empty()) return;
    std::vector<std::vector<SolidHit>> found(fabric_.patches.size());
    parallel_for(found.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Patch& patch = fabric_.patches[i];
        const Aabb box = box_of(patch.particles, outset_.places, motion_.places);
        for (const Fender& fender : fenders) {
          if (!fender.may_reach(box, fabric_.most_thickness / 4)) continue;
          const bool same =
              !changed_.empty() && swept_poses_[fender.solid] == solids_[fender.solid].pose;
          sweep_patch(fabric_, patch, outset_.places, motion_.places,
                      std::span(changed_).first(same ? changed_.size() : 0), fender, found[i]);
        }
      }
    });
    for (const std::vector<SolidHit>& hits : found)
      solid_hits_.insert(solid_hits_.end(), hits.begin(), hits.end());
  }

  // What hit is tested again, whether or not it could be moved.
  void mark_changes() {
    changed_.resize(swept_places_.size());
    for (std::size_t i = 0; i < changed_.size(); ++i)
      changed_[i] = swept_places_[i] == motion_.places[i] ? 0 : 1;
    for (const SelfHit& hit : self_hits_) changed_[hit.meeting.particle[0]] = 1;
    for (const SolidHit& hit : solid_hits_) changed_[fabric_.triangles[hit.triangle][0]] = 1;
  }

  // The touches of earlier rounds are kept, so that a later one doesn't undo them.
  void push_apart() {
    for (const SelfHit& hit : self_hits_) {
      Touch& touch = touches_.emplace_back(hit.meeting.touch(hit.weight));
      touch.gap = touch.thickness = repaired_gap * hit.meeting.thickness;
    }
    for (const SolidHit& hit : solid_hits_) add_touches(hit);
    for (Solid& solid : solids_) solid.moved = {};
    const TouchSolver solver(fabric_, motion_.places, outset_.places, solids_, seconds_);
    constexpr int passes = 12;
    for (int pass = 0; pass < passes; ++pass) solver.solve(touches_, 0);
    for (Touch& touch : touches_) {
      if (touch.solid != no_index)
        touch.level += dot(touch.normal, solids_[touch.solid].moved.at(touch.arm));
    }
    for (Solid& solid : solids_) {
      if (solid.moved.shift != Vec3{} || solid.moved.turn != Vec3{})
        solid.pose = solid.nudged(solid.moved);
    }
  }

  // The plane that parted them goes on with the solid, and the whole triangle ends in front of it.
  void add_touches(const SolidHit& hit) {
    const Solid& solid = solids_[hit.solid];
    const Pose& from = outset_.solids[hit.solid].pose;
    const Nudge whole = solid.between(from, solid.pose);
    const Impact& impact = hit.impact;
    const Vec3 arm = impact.point - (solid.centre_at(from) + whole.shift * impact.time);
    const Vec3 point = impact.point + whole.at(arm) * (1 - impact.time);
    for (const Index i : fabric_.triangles[hit.triangle]) {
      const double gap = repaired_gap * fabric_.thickness[i];
      touches_.push_back(
          {{i}, {1}, 1, hit.solid, impact.normal, dot(impact.normal, point), arm, gap, gap});
    }
  }

  const Fabric& fabric_;
  const Outset& outset_;
  double seconds_;
  SelfSweep& self_;
  Motion& motion_;
  std::span<Solid> solids_;
  std::vector<SelfHit> self_hits_;
  std::vector<SolidHit> solid_hits_;
  std::vector<Touch> touches_;
  // The ends that were last swept, and the particles that have left theirs.
  std::vector<Vec3> swept_places_;
  std::vector<Pose> swept_poses_;
  std::vector<std::uint8_t> changed_;
};

}  // namespace

std::optional<Failure> guard_stride(const Fabric& fabric, const Outset& outset, double seconds,
                                    SelfSweep& self, Motion& motion, std::span<Solid> solids) {
  return Guard(fabric, outset, seconds, self, motion, solids).run();
}

}  // namespace abut::detail::drape
