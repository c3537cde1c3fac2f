// An island's joints: their figures and rows, and their limits, motors and springs.

#include "dynamics/island.hpp"

namespace abut::detail::rigid {
namespace {

bool is_limit(Hinge::Role role) { return role <= Hinge::cone; }

}  // namespace

// Each figure's joints come in depth-first order, those furthest out first.
void Island::add_couplings(std::span<const std::uint32_t> hinges) {
  couplings_.clear();
  solver_.figures.clear();
  solver_.drives.clear();
  roles_.clear();
  if (hinges.empty()) return;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;  // An actor, and a place in `hinges`.
  for (std::uint32_t i = 0; i < hinges.size(); ++i) {
    for (const std::uint32_t slot : {stage_->hinges[hinges[i]].a, stage_->hinges[hinges[i]].b}) {
      if (stage_->solids[slot].is_dynamic()) ends.emplace_back(actor_of(slot), i);
    }
  }
  std::ranges::sort(ends);
  solver_.figure_of.assign(actors_.size(), -1);
  std::vector<bool> taken(hinges.size());
  std::vector<std::uint32_t> waiting;
  for (std::uint32_t root = 0; root < hinges.size(); ++root) {
    if (taken[root]) continue;
    const auto figure = static_cast<std::uint32_t>(solver_.figures.size());
    std::vector<std::uint32_t>& links = solver_.figures.emplace_back().links;
    taken[root] = true;
    for (waiting = {root}; !waiting.empty();) {
      const std::uint32_t index = hinges[waiting.back()];
      waiting.pop_back();
      const Hinge& hinge = stage_->hinges[index];
      const std::uint32_t a = actor_of(hinge.a), b = actor_of(hinge.b);
      stage_->memories[index] = hinge.memory;
      couplings_.push_back({&hinge, &stage_->memories[index],
                            HingePose(hinge, actors_[a].frame, actors_[b].frame), a, b, figure,
                            std::min(actors_[a].solid->size, actors_[b].solid->size)});
      for (const std::uint32_t link : {a, b}) {
        if (!actors_[link].solid->is_dynamic() || solver_.figure_of[link] >= 0) continue;
        solver_.figure_of[link] = static_cast<std::int32_t>(figure);
        links.push_back(link);
        for (const auto& end :
             std::ranges::equal_range(ends, link, {}, [](auto e) { return e.first; })) {
          if (!taken[end.second]) waiting.push_back(end.second);
          taken[end.second] = true;
        }
      }
    }
  }
  std::ranges::reverse(couplings_);
}

void Island::place_joints() {
  solver_.drives.clear();
  roles_.clear();
  for (Figure& figure : solver_.figures) figure.rows.clear();
  const auto add = [this](const Row& row, int role, double value) {
    solver_.drives.push_back({row});
    roles_.emplace_back(static_cast<Hinge::Role>(role), value);
  };
  const auto reversed = [](const Row& row) {
    return Row{row.a, row.b, row.on_a * -1, row.on_b * -1};
  };
  for (Coupling& coupling : couplings_) {
    const Joint& joint = coupling.hinge->joint;
    const HingePose& pose = coupling.pose =
        HingePose(*coupling.hinge, actors_[coupling.a].frame, actors_[coupling.b].frame, coupling.a,
                  coupling.b);
    std::vector<Row>& rows = solver_.figures[coupling.figure].rows;
    coupling.first_row = static_cast<std::uint32_t>(rows.size());
    coupling.first_drive = static_cast<std::uint32_t>(roles_.size());
    pose.add_rows(rows);
    const double position = coupling.memory->position = pose.position(coupling.memory->position);
    const Row along = pose.position_row();
    if (joint.spring.stiffness > 0 || joint.spring.damping > 0) {
      if (joint.type != JointType::ball) {
        add(along, Hinge::spring, position - joint.spring.rest);
      } else {
        const Vec3 strain = joint.spring.stiffness > 0 ? pose.strain() : Vec3{};
        for (int k = 0; k < 3; ++k)
          add(pose.turning_row(Mat3().row[k]), Hinge::spring + k, component(strain, k));
      }
    }
    if (joint.motor.max_force > 0) add(along, Hinge::motor, 0);
    if (joint.limits && joint.limits->lower > -infinity)
      add(along, Hinge::lower, position - joint.limits->lower);
    if (joint.limits && joint.limits->upper < infinity)
      add(reversed(along), Hinge::upper, joint.limits->upper - position);
    if (joint.cone) add(reversed(pose.lean_row()), Hinge::cone, *joint.cone - pose.lean());
    coupling.end_drive = static_cast<std::uint32_t>(roles_.size());
  }
  for (Figure& figure : solver_.figures) figure.factor(solver_.inertias);
}

// A link under tension swings like a pendulum, and a light one does so very fast.
double Island::joint_pace() {
  double widest_turn = 0.1;
  for (const Figure& figure : solver_.figures) {
    for (std::size_t row = 0; row < figure.rows.size(); ++row) {
      if (figure.is_taut(row)) widest_turn = 0.005;  // Small beside the slope that it hangs at.
    }
  }
  for (Actor& actor : actors_) actor.stiffness = 0;
  double rate = 0;
  for (const Coupling& coupling : couplings_) {
    const double pull = length(coupling.memory->pull);
    for (const auto& [i, arm] : {std::pair(coupling.a, coupling.pose.arm_a()),
                                 std::pair(coupling.b, coupling.pose.arm_b())}) {
      actors_[i].stiffness +=
          pull * solver_.inertias[i].turning_mobility(arm) / (length(arm) + least_size);
      rate = std::max({rate, std::sqrt(actors_[i].stiffness),
                       length(solver_.velocities[i].angular) / widest_turn});
    }
  }
  return 1 / std::max(rate, least_size);
}

// A spring acts by its stretch at the middle of the sub-step, which keeps its energy however stiff
// it is. Its damping is implicit.
void Island::aim_drives(Phase phase, double seconds) {
  const bool closing = phase == Phase::closing;
  const double half = seconds / 2;
  for (const Coupling& coupling : couplings_) {
    const Joint& joint = coupling.hinge->joint;
    for (std::uint32_t i = coupling.first_drive; i < coupling.end_drive; ++i) {
      Drive& drive = solver_.drives[i];
      const auto [role, value] = roles_[i];
      drive.softness = 0;
      if (is_limit(role)) {
        const double leeway = closing ? 0 : 1e-6 * coupling.scale_of(drive.row);
        drive.target = -std::max(value - leeway, 0.0) / (closing ? seconds : substep_);
        drive.least = 0;
        drive.most = infinity;
      } else if (role == Hinge::motor) {
        drive.target = joint.motor.speed;
        drive.most = joint.motor.max_force * half;
        drive.least = -drive.most;
      } else {
        const double stretch = closing ? value : value - half * drive.row.speed(solver_.velocities);
        const double impulse = -half * joint.spring.stiffness * stretch;
        const double gain =
            half * (joint.spring.damping + (closing ? joint.spring.stiffness * half : 0));
        const bool is_known = gain < least_size;
        drive.softness = is_known ? 0 : 1 / gain;
        drive.target = impulse * drive.softness;
        drive.least = is_known ? impulse : -infinity;
        drive.most = is_known ? impulse : infinity;
      }
      drive.impulse = std::clamp(coupling.memory->forces[role] * half, drive.least, drive.most);
    }
  }
  for (Figure& figure : solver_.figures) std::ranges::fill(figure.wanted, 0);
}

// Only limits act in an impact, where they hold if they are reached, or in a mending move.
void Island::aim_limits(bool mending) {
  for (const Coupling& coupling : couplings_) {
    for (std::uint32_t i = coupling.first_drive; i < coupling.end_drive; ++i) {
      Drive& drive = solver_.drives[i];
      const auto [role, gap] = roles_[i];
      const bool acts = is_limit(role) && (mending || gap <= 1e-4 * coupling.scale_of(drive.row));
      drive.softness = drive.least = drive.impulse = 0;
      drive.target = mending ? -gap : 0;
      drive.most = acts ? infinity : 0;
    }
  }
  for (Figure& figure : solver_.figures) std::ranges::fill(figure.wanted, 0);
}

// Asks for the speeds at which the joints are whole after the coming move, arcs and all (SHAKE).
void Island::foresee_joints(double seconds) {
  constexpr int rounds = 2;
  ahead_.resize(actors_.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < actors_.size(); ++i) {
      Twist velocity = solver_.velocities[i];
      ahead_[i] = actors_[i].frame;
      if (!coast(*actors_[i].solid, ahead_[i], velocity, seconds))
        throw Divergence{actors_[i].slot, stage_->time + now_, runaway};
    }
    for (const Coupling& coupling : couplings_) {
      Figure& figure = solver_.figures[coupling.figure];
      const std::array<double, 6> now = coupling.pose.errors();
      const std::array<double, 6> then =
          HingePose(*coupling.hinge, ahead_[coupling.a], ahead_[coupling.b]).errors();
      for (int k = 0; k < coupling.pose.count(); ++k) {
        const std::uint32_t row = coupling.first_row + k;
        const double most = figure.is_taut(row) ? 0 : 1e-4 * coupling.scale_of(figure.rows[row]);
        const double left = now[k] - std::clamp(now[k], -most, most) * (seconds / substep_);
        figure.wanted[row] =
            figure.rows[row].speed(solver_.velocities) - (then[k] - left) / seconds;
      }
    }
    solver_.obey_joints();
  }
}

std::array<double, 6> Island::errors_to_mend(const Coupling& coupling) const {
  std::array<double, 6> errors = coupling.pose.errors();
  for (int k = 0; k < coupling.pose.count(); ++k) {
    if (solver_.figures[coupling.figure].is_taut(coupling.first_row + k)) errors[k] = 0;
  }
  return errors;
}

// In radians, or as a share of the smaller body's size.
double Island::joint_error() const {
  double worst = 0;
  for (const Coupling& coupling : couplings_) {
    const std::vector<Row>& rows = solver_.figures[coupling.figure].rows;
    const std::array<double, 6> errors = errors_to_mend(coupling);
    for (int k = 0; k < coupling.pose.count(); ++k)
      worst =
          std::max(worst, std::abs(errors[k]) / coupling.scale_of(rows[coupling.first_row + k]));
    for (std::uint32_t i = coupling.first_drive; i < coupling.end_drive; ++i) {
      if (is_limit(roles_[i].first))
        worst = std::max(worst, -roles_[i].second / coupling.scale_of(solver_.drives[i].row));
    }
  }
  return worst;
}

void Island::aim_mending() {
  aim_limits(true);
  for (const Coupling& coupling : couplings_) {
    const std::array<double, 6> errors = errors_to_mend(coupling);
    for (int k = 0; k < coupling.pose.count(); ++k)
      solver_.figures[coupling.figure].wanted[coupling.first_row + k] = -errors[k];
  }
}

// The forces are kept for the next solve, unless `seconds` is 0.
void Island::record_joints(double seconds) {
  for (const Coupling& coupling : couplings_) {
    const Figure& figure = solver_.figures[coupling.figure];
    HingeMemory& memory = *coupling.memory;
    Twist impulse;
    for (int k = 0; k < coupling.pose.count(); ++k)
      impulse += figure.rows[coupling.first_row + k].on_b * figure.impulses[coupling.first_row + k];
    for (std::uint32_t i = coupling.first_drive; i < coupling.end_drive; ++i) {
      const Drive& drive = solver_.drives[i];
      impulse += drive.row.on_b * drive.impulse;
      if (seconds > 0) memory.forces[roles_[i].first] = drive.impulse / seconds;
    }
    if (seconds > 0) memory.pull = impulse.linear / seconds;
    impulse.angular = impulse.angular - cross(coupling.pose.arm_b(), impulse.linear);
    memory.impulse += impulse;
  }
}

}  // namespace abut::detail::rigid
