// Conservative advancement along a straight line in joint space.
//
// Each pair keeps the time until which it is proved apart, and the clock goes to the least of
// those. A pair is seen from the last frame that carries both, so only the joints between them
// count. There no point is faster than a bound that holds for the whole move (Schwarzer, Saha and
// Latombe). A plane between the two gives a second bound, from how fast they close on it now and
// the most that they can accelerate. That one makes passing and sliding cheap.

#include "query/bounded_distance.hpp"
#include "robot/workcell.hpp"

namespace abut::detail::arm {
namespace {

// Bounds for every point of a member, over the whole move.
struct Pace {
  double speed = 0, acceleration = 0;
};

// Of a frame, now, along the world's axes.
struct Flow {
  Vec3 spin{}, velocity{};
};

// What holds a ball while a joint goes through `travel`, about its middle value.
Ball swept(const Ball& ball, bool slides, double travel) {
  if (slides) return {ball.centre, ball.radius + travel / 2};
  const double half = std::min(travel / 2, std::numbers::pi / 2), cosine = std::cos(half);
  const auto [x, y, z] = ball.centre;
  return {{x * cosine, y * cosine, z}, ball.radius + length({x, y, 0}) * std::sin(half)};
}

class MoveProof {
 public:
  MoveProof(const Workcell& cell, Configuration from, Configuration to, const MoveOptions& options)
      : cell_(cell),
        axes_(cell.skeleton.axes),
        layout_(cell.layout()),
        from_(from),
        to_(to),
        tolerance_(options.tolerance.value_or(1e-6 * layout_.reach)),
        now_(from.size()),
        rates_(axes_.size()),
        flows_(axes_.size()) {
    find_paces();
    if (options.scope != Scope::scene) {
      for (const Layout::Pair& pair : layout_.pairs) watches_.push_back({pair.a, &pair});
    }
    for (auto member = static_cast<std::uint32_t>(layout_.members.size()); member-- > 0;) {
      if (options.scope != Scope::self && layout_.tree) watches_.push_back({member, nullptr});
    }
  }

  MoveCheck run() {
    constexpr int most_steps = 1'000'000;
    for (int steps = 0; time_ <= 1; ++steps) {
      take_stance();
      double next = infinity;
      is_spent_ = steps >= most_steps;
      for (Watch& watch : watches_) {
        // Those that are due soon share this stance.
        if (watch.until <= 1 && watch.until - time_ <= watch.stride / 4) {
          watch.stride = free_time(watch);
          if (stop_) return *stop_;
          watch.until = std::max(watch.until, time_ + watch.stride);
        }
        next = std::min(next, watch.until);
      }
      time_ = next;
    }
    return {true, 1, true};
  }

 private:
  // Two members, or one and all the obstacles.
  struct Watch {
    std::uint32_t member;
    const Layout::Pair* pair;
    double until = 0, stride = 0;
  };

  // Two chunks, as they are seen from the frame that carries both.
  struct Approach {
    Posed a, b;
    std::array<std::uint32_t, 2> frames;
    std::uint32_t common;
    Pace pace;
    double padding;
    std::array<const std::string*, 2> names;
  };

  // Goes from each member to the root. A joint's turn also bends the paths of those beyond it.
  void find_paces() {
    std::vector<Placing> middles(axes_.size(), world_frame());
    double span = layout_.reach, turns = 0;
    for (std::size_t i = 1; i < axes_.size(); ++i) {
      const double first = axes_[i].value(from_), last = axes_[i].value(to_);
      rates_[i] = last - first;
      middles[i] = axes_[i].moved(world_frame(), (first + last) / 2);
      (axes_[i].slides ? span : turns) +=
          std::abs(first) + std::abs(last) + std::abs(axes_[i].offset);
    }
    blur_ = 8 * roundoff * span * (1 + turns);
    for (const Member& member : layout_.members) {
      pace_starts_.push_back(paces_.size());
      Pace pace = paces_.emplace_back();
      Ball ball = member.hulk->ball;
      for (std::uint32_t frame = member.frame; frame != 0; frame = axes_[frame].parent) {
        const double rate = std::abs(rates_[frame]) * (1 + 0x1p-40);
        const bool slides = axes_[frame].slides;
        const double lever = slides ? 1 : length({ball.centre.x, ball.centre.y, 0}) + ball.radius;
        pace.acceleration += slides ? 0 : rate * (2 * pace.speed + rate * lever);
        pace.speed += rate * lever;
        paces_.push_back(pace);
        ball = swept(ball, slides, rate);
        ball.centre = middles[frame].apply(ball.centre);
      }
    }
  }

  Pace pace_of(std::uint32_t member, std::uint32_t seen_from) const {
    return paces_[pace_starts_[member] + axes_[layout_.members[member].frame].depth -
                  axes_[seen_from].depth];
  }

  void take_stance() {
    for (std::size_t i = 0; i < now_.size(); ++i) now_[i] = from_[i] + (to_[i] - from_[i]) * time_;
    stance_.take(cell_, layout_, now_);
    error_ = stance_.error + blur_;
    for (std::uint32_t i = 1; i < axes_.size(); ++i) {
      const std::uint32_t parent = axes_[i].parent;
      flows_[i] = {flows_[parent].spin, velocity_at(parent, stance_.frames[i].offset)};
      Vec3& driven = axes_[i].slides ? flows_[i].velocity : flows_[i].spin;
      driven = driven + stance_.frames[i].rotation * Vec3{0, 0, rates_[i]};
    }
  }

  Vec3 velocity_at(std::uint32_t frame, Vec3 point) const {
    return flows_[frame].velocity + cross(flows_[frame].spin, point - stance_.frames[frame].offset);
  }

  // The fastest that a point of one chunk goes along a unit vector now, or with none, in any
  // direction.
  double closing_of(const Approach& pair, int side, const Vec3* direction) const {
    const std::uint32_t frame = pair.frames[side];
    if (frame == pair.common) return 0;
    const Posed& posed = side == 0 ? pair.a : pair.b;
    const Vec3 centre = posed.frame.apply(posed.chunk.ball.centre);
    const Vec3 velocity = velocity_at(frame, centre) - velocity_at(pair.common, centre);
    const Vec3 spin = flows_[frame].spin - flows_[pair.common].spin;
    if (direction == nullptr) return length(velocity) + length(spin) * posed.chunk.ball.radius;
    return dot(*direction, velocity) * (side == 0 ? 1 : -1) +
           length(cross(spin, *direction)) * posed.chunk.ball.radius;
  }

  double time_to_close(const Approach& pair, double gap, const Vec3* normal) const {
    const double room = gap - pair.padding - error_;
    if (!(room > 0)) return 0;
    if (room >= pair.pace.speed * wanted_) return wanted_;
    const double closing =
        closing_of(pair, 0, normal) + closing_of(pair, 1, normal) + 0x1p-40 * pair.pace.speed;
    const double root = std::sqrt(closing * closing + 2 * pair.pace.acceleration * room);
    const double time =
        closing > 0 ? 2 * room / (closing + root) : (root - closing) / pair.pace.acceleration;
    return std::max(room / pair.pace.speed,
                    pair.pace.acceleration > 0 || closing > 0 ? time : infinity);
  }

  // A curved shape is measured only as closely as the gap needs.
  Distance measure(const Approach& pair) const {
    const bool is_curved = pair.a.chunk.geometry().kind() == Geometry::Kind::curved ||
                           pair.b.chunk.geometry().kind() == Geometry::Kind::curved;
    const double finest = std::max(tolerance_ / 4, error_),
                 limit = pair.padding + pair.pace.speed * wanted_ + 2 * (tolerance_ + error_);
    for (double tolerance = is_curved ? std::max(pair.a.chunk.ball.radius / 64, finest) : finest;;
         tolerance = std::max(tolerance / 64, finest)) {
      const Distance gap = bounded_distance(pair.a.chunk.shape, pair.a.pose(), pair.b.chunk.shape,
                                            pair.b.pose(), limit, {tolerance});
      if (tolerance == finest || gap.lower > pair.padding + 2 * tolerance || !gap.converged)
        return gap;
    }
  }

  // Each closer bound is taken only if the last may be far short.
  void watch_chunks(const Approach& pair, const Plane& rough, double looseness) {
    const double near = pair.padding + tolerance_ + 2 * error_;
    double time = time_to_close(pair, rough.gap, &rough.normal), gap = rough.gap;
    if (time < wanted_ && gap < near + looseness) {
      const Plane plane = plane_between_covers(pair.a, pair.b, near + pair.pace.speed * wanted_);
      time = std::max(time, time_to_close(pair, plane.gap, &plane.normal));
      gap = std::max(gap, plane.gap);
    }
    const bool is_stuck = is_spent_ || time_ + time == time_;
    if (time < wanted_ && (gap <= near || is_stuck)) {
      const Distance found = measure(pair);
      time = std::max(time, time_to_close(pair, found.lower, nullptr));
      const bool touches = found.upper <= near + 2 * error_;
      if (!stop_ && (touches || (time < wanted_ && is_spent_) || time_ + time == time_))
        stop_ = {false,
                 time_,
                 touches,
                 {*pair.names[0], *pair.names[1]},
                 (found.point_a + found.point_b) / 2};
    }
    wanted_ = std::min(wanted_, time);
  }

  void watch_members(const Layout::Pair& pair) {
    const Member &first = layout_.members[pair.a], &second = layout_.members[pair.b];
    const Pace of_a = pace_of(pair.a, pair.common_frame), of_b = pace_of(pair.b, pair.common_frame);
    const Pace pace{of_a.speed + of_b.speed, of_a.acceleration + of_b.acceleration};
    const Ball &ball_a = stance_.balls[pair.a], &ball_b = stance_.balls[pair.b];
    if (is_far(gap_between(ball_a, ball_b) - cell_.padding.self, pace,
               (ball_a.radius + ball_b.radius) / 2))
      return;
    for (const Chunk& own : first.hulk->chunks) {
      for (const Chunk& other : second.hulk->chunks) {
        const Posed a{own, stance_.frames[first.frame]}, b{other, stance_.frames[second.frame]};
        watch_chunks({a,
                      b,
                      {first.frame, second.frame},
                      pair.common_frame,
                      pace,
                      cell_.padding.self,
                      {&first.hulk->name, &second.hulk->name}},
                     plane_between_rods(a, b), (own.girth + other.girth) / 4);
      }
    }
  }

  void watch_scene(std::uint32_t member, std::uint32_t branch) {
    const Compound::Branch& node = layout_.branches()[branch];
    const Pace pace = pace_of(member, 0);
    const Ball& ball = stance_.balls[member];
    const double gap = gap_between(ball, node.box) - cell_.padding.scene;
    if (is_far(gap, pace, node.second != 0 ? 4 * ball.radius : infinity)) return;
    if (node.second != 0) {
      watch_scene(member, branch + 1);
      watch_scene(member, node.second);
      return;
    }
    const Layout::Fixture& fixture = layout_.fixtures[node.child];
    if (fixture.ignores(member)) return;
    const Member& own = layout_.members[member];
    for (const Chunk& chunk : own.hulk->chunks) {
      const Posed a{chunk, stance_.frames[own.frame]};
      watch_chunks({a,
                    {fixture.chunk, world_frame()},
                    {own.frame, 0},
                    0,
                    pace,
                    cell_.padding.scene,
                    {&own.hulk->name, fixture.name}},
                   plane_before_obstacle(a, fixture.chunk), chunk.girth / 2);
    }
  }

  // Whether a gap between balls or boxes is all that is needed, or is wide enough to make do with.
  bool is_far(double gap, const Pace& pace, double wide) {
    const double room = gap - error_;
    if (room > 0 && room >= pace.speed * wanted_) return true;
    if (room <= wide + tolerance_ || is_spent_) return false;
    wanted_ = room / pace.speed;
    return true;
  }

  double free_time(const Watch& watch) {
    wanted_ = 1 - time_ + 0x1p-40;
    watch.pair != nullptr ? watch_members(*watch.pair) : watch_scene(watch.member, 0);
    return wanted_;
  }

  const Workcell& cell_;
  const std::vector<Skeleton::Axis>& axes_;
  const Layout& layout_;
  Configuration from_, to_;
  double tolerance_;
  double blur_ = 0;   // How far the rounding of joints' values may move a point.
  double error_ = 0;  // That, and the stance's own.
  double time_ = 0;
  double wanted_ = 0;  // The least free time so far, for the watch that is being renewed.
  bool is_spent_ = false;
  std::vector<double> now_, rates_;
  std::vector<Flow> flows_;
  std::vector<Pace> paces_;  // For each member, as seen from its own frame and each one above it.
  std::vector<std::size_t> pace_starts_;
  std::vector<Watch> watches_;
  Stance stance_;
  std::optional<MoveCheck> stop_;
};

}  // namespace

MoveCheck prove_move(const Workcell& cell, Configuration from, Configuration to,
                     const MoveOptions& options) {
  return MoveProof(cell, from, to, options).run();
}

}  // namespace abut::detail::arm
