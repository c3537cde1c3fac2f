#include "shape/interior.hpp"

#include "convex/triangle_meeting.hpp"
#include "shape/mesh.hpp"

namespace abut::detail {
namespace {

// Leaves, in order, the values that occur an odd number of times.
void keep_odd(std::vector<Shell>& shells) {
  std::ranges::sort(shells);
  std::size_t kept = 0;
  for (const Shell shell : shells) {
    if (kept > 0 && shells[kept - 1] == shell) {
      --kept;
    } else {
      shells[kept++] = shell;
    }
  }
  shells.resize(kept);
}

bool lists(const std::vector<Shell>& shells, Shell shell) {
  return std::ranges::find(shells, shell) != shells.end();
}

}  // namespace

Interior::Interior(const Mesh& mesh, std::vector<Shell> shell_of_triangle)
    : mesh_(mesh), cavity_(1) {
  if (std::ranges::all_of(shell_of_triangle, [](Shell shell) { return shell == 0; })) return;
  shell_of_ = std::move(shell_of_triangle);
  for (const Shell shell : shell_of_) {
    if (shell == cavity_.size()) cavity_.push_back(false);
  }
  if (cavity_.size() > 1) find_cavities();
}

void Interior::survey(const PairFrame& frame, Vec3 point, Surroundings& found,
                      Counters& counters) const {
  found.around.clear();
  found.touched.clear();
  const auto& [own, other] = frame.side;
  const TreeExtent& extent = mesh_.tree().extent;
  const Vec3 step = other.pose.xyz() - own.pose.xyz();
  const Vec3 start = transposed_times(own.rotation, other.rotation * point + step);
  // As Relation::offset_error, and as much again for the direction over the length of the run.
  const double error =
      128 * roundoff * (sum_norm(point) + sum_norm(step) + sum_norm(extent.centre) + extent.reach);
  if (!holds(widened(mesh_.own_bounds(), error), start)) return;

  const Vec3 direction = frame.same_pose ? Vec3{1, 0, 0} : own.rotation.row[0];
  Casting count_crossings([&](std::uint32_t triangle) {
    ++counters.exact_tests;
    const Shell shell = shell_of_.empty() ? 0 : shell_of_[triangle];
    const Crossing crossing = parity_crossing(frame, mesh_.corners(triangle), point);
    if (crossing == Crossing::starts_on) found.touched.push_back(shell);
    if (crossing == Crossing::crossed && shell != no_shell) found.around.push_back(shell);
    return infinity;
  });
  mesh_.visit_along({start - extent.centre, direction, error, infinity}, count_crossings, counters);
  keep_odd(found.around);
}

// One shell is nested in another if some of its corners are inside that one and none is outside.
void Interior::find_cavities() {
  struct Host {
    Shell shell;
    bool entered = false;
  };
  std::vector<std::optional<std::vector<Host>>> hosts(cavity_.size());
  std::vector<bool> seen(mesh_.vertices().size());
  const PairFrame unmoved({}, {}, {}, {});
  Surroundings found;
  Counters unused;
  for (std::size_t i = 0; i < shell_of_.size(); ++i) {
    const Shell shell = shell_of_[i];
    for (const std::uint32_t vertex : mesh_.triangles()[i]) {
      if (shell == no_shell || seen[vertex] || (hosts[shell] && hosts[shell]->empty())) continue;
      seen[vertex] = true;
      survey(unmoved, mesh_.vertices()[vertex], found, unused);
      if (!hosts[shell]) {
        std::vector<Shell> near = found.around;
        near.insert(near.end(), found.touched.begin(), found.touched.end());
        std::ranges::sort(near);
        near.erase(std::unique(near.begin(), near.end()), near.end());
        hosts[shell].emplace();
        for (const Shell other : near) {
          if (other != shell && other != no_shell) hosts[shell]->push_back({other});
        }
      }
      std::erase_if(*hosts[shell], [&found](const Host& host) {
        return !lists(found.touched, host.shell) && !lists(found.around, host.shell);
      });
      for (Host& host : *hosts[shell]) host.entered |= !lists(found.touched, host.shell);
    }
  }
  for (std::size_t shell = 0; shell < hosts.size(); ++shell) {
    cavity_[shell] = std::ranges::count(*hosts[shell], true, &Host::entered) % 2 == 1;
  }
}

bool Interior::contains(const PairFrame& frame, Vec3 point, Counters& counters) const {
  thread_local Surroundings found;  // Kept so that repeated queries don't allocate.
  survey(frame, point, found, counters);
  int layers = 0;
  for (const Shell shell : found.around) layers += cavity_[shell] ? -1 : 1;
  return layers > 0 || !found.touched.empty();
}

}  // namespace abut::detail
