// The ray advances to each cell by steps that are proved free, and the cell that it meets first is
// divided. Newton's method then takes it to the surface.

#include <queue>

#include "query/curved_search.hpp"
#include "query/leaf_cells.hpp"

namespace abut::detail {
namespace {

class CurvedRay {
 public:
  CurvedRay(const Geometry& shape, const Ray& ray, double limit, Tolerance asked,
            Counters& counters)
      : cells_(cells_of(shape, ray.origin, limit)), ray_(ray), limit_(limit), counters_(counters) {
    const Core whole = cells_->root() != nullptr ? cells_->root()->core : Core{};
    error_ = Placing(Mat3{}, ray.origin).error(2 * (whole.reach + whole.radius)) + cells_->error();
    tolerance_ =
        std::max(asked.value_or(curved_tolerance(shape.own_bounds(), {}, error_)), 32 * error_);
    lever_ = std::max(0x1p-16 * whole.size(), 0x1p16 * error_);
  }

  std::optional<RayHit> run() {
    constexpr int most_steps = 100'000;
    if (cells_->root() == nullptr) return std::nullopt;
    if (cells_->holds(ray_.origin, 0)) return RayHit{0, true, ray_.origin, -ray_.direction};
    approach({0, cells_->root(), {}, -ray_.direction});
    for (int steps = 0; !open_.empty(); ++steps) {
      const Meeting top = open_.top();
      open_.pop();
      const double excess = top.cell->excess;
      if (const auto hit = excess <= tolerance_ ? landing(top) : std::nullopt)
        return hit->distance <= limit_ ? hit : std::nullopt;
      if (excess <= std::max(tolerance_ / 1024, error_) || steps >= most_steps)
        return RayHit{top.distance, false, at(top.distance), top.normal, {0, top.cell->element}};
      for (Cell* const cell : cells_->below(*top.cell))
        approach({top.distance, cell, {}, top.normal});
    }
    return std::nullopt;
  }

 private:
  struct Meeting {
    bool operator<(const Meeting& other) const {
      return distance != other.distance ? distance > other.distance
                                        : cell->excess > other.cell->excess;
    }

    double distance;
    Cell* cell;
    Vec3 on_core, normal;
  };

  Vec3 at(double distance) const { return ray_.origin + ray_.direction * distance; }

  void approach(Meeting meeting) {
    constexpr int most_steps = 64;
    ++counters_.volume_tests;
    Core bare = meeting.cell->core;
    bare.radius = 0;
    const Core point;
    SimplexMemory memory;
    for (int steps = 0; steps < most_steps; ++steps) {
      const Separation gap =
          separate({bare, point, {Mat3{}, at(meeting.distance)}}, {error_}, &memory);
      const double free = gap.lower - cells_->radius() - cells_->error();
      meeting.on_core = gap.point_a;
      if (free <= meeting.cell->excess / 16 + error_) break;
      const double closing = -dot(gap.normal, ray_.direction);
      if (closing <= 0 || free > closing * (limit_ - meeting.distance)) return;
      meeting.distance += free / closing;
      meeting.normal = gap.normal;
      if (meeting.distance > length(ray_.origin) + 2 * (bare.reach + cells_->radius())) return;
    }
    open_.push(meeting);
  }

  // Null unless the ray crosses the surface there.
  std::optional<RayHit> landing(const Meeting& meeting) const {
    constexpr int most_steps = 12;
    std::optional<Site> site = cells_->settle(*meeting.cell, meeting.on_core);
    if (!site) return std::nullopt;
    RayHit hit{
        meeting.distance, true, at(meeting.distance), meeting.normal, {0, meeting.cell->element}};
    if (hit.distance == 0 && length(hit.point - site->point) <= cells_->radius() + 16 * error_)
      return hit;
    for (int steps = 0; steps < most_steps; ++steps) {
      const Vec3 target = hit.point + hit.normal * lever_, before = site->point;
      site->place = cells_->toward(*site, target);
      site->point = cells_->point_at(*site);
      if (site->point == target) break;
      hit.normal = unit(target - site->point);
      const double height = dot(hit.normal, hit.point - site->point) - cells_->radius();
      const double closing = -dot(hit.normal, ray_.direction);
      hit.distance += height / closing;
      const double moved = hit.distance - meeting.distance;
      if (!(closing > 0 && moved >= -tolerance_ && hit.distance >= 0 && moved <= 1024 * tolerance_))
        break;
      hit.point = at(hit.distance);
      if (std::abs(height) <= error_ && length(site->point - before) <= error_)
        return cells_->confirm(*site) ? std::optional(hit) : std::nullopt;
    }
    return std::nullopt;
  }

  std::unique_ptr<Cells> cells_;
  const Ray& ray_;
  double limit_, error_, tolerance_;
  double lever_;  // How far off the surface a point is put, so that the way back is the normal.
  Counters& counters_;
  std::priority_queue<Meeting> open_;
};

}  // namespace

std::optional<RayHit> cast_at_curved(const Geometry& shape, const Ray& ray, double limit,
                                     Tolerance asked, Counters& counters) {
  return CurvedRay(shape, ray, limit, asked, counters).run();
}

}  // namespace abut::detail
