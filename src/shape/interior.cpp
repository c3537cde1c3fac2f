#include "shape/interior.hpp"

#include <numeric>

#include "convex/triangle_meeting.hpp"
#include "shape/mesh.hpp"

namespace abut::detail {

Interior::Interior(const Mesh& mesh, Shells shells)
    : mesh_(mesh), shells_(std::move(shells)), nesting_(shells_.traits.size()) {
  if (std::ranges::all_of(shells_.of_triangle, [](Shell shell) { return shell == 0; })) {
    shells_.of_triangle = std::vector<Shell>();
  } else if (nesting_.size() > 1) {
    find_hosts();
    drop_hosts_that_are_met();
    find_cavities();
  }
}

std::size_t Interior::bytes() const {
  return shells_.of_triangle.capacity() * sizeof(Shell) +
         nesting_.size() * (sizeof(Nesting) + sizeof(Shells::Traits));
}

// A shell is around a point if the ray from it crosses the shell an odd number of times. Where
// its winding can be trusted, a body that lies in itself is also around what it winds about twice.
void Interior::survey(const PairFrame& frame, Vec3 point, Surroundings& found,
                      Counters& counters) const {
  found.crossings.clear();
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
    const Shell shell = shells_.of_triangle.empty() ? 0 : shells_.of_triangle[triangle];
    const Crossing crossing = parity_crossing(frame, mesh_.corners(triangle), point);
    if (crossing == Crossing::starts_on) found.touched.push_back(shell);
    if (crossing == Crossing::leaves && shell != no_shell) found.crossings.emplace_back(shell, 1);
    if (crossing == Crossing::enters && shell != no_shell) found.crossings.emplace_back(shell, -1);
    return infinity;
  });
  mesh_.visit_along({start - extent.centre, direction, error, infinity}, count_crossings, counters);
  std::ranges::sort(found.crossings);
  for (auto crossing = found.crossings.begin(); crossing != found.crossings.end();) {
    const Shell shell = crossing->first;
    int winding = 0;
    for (; crossing != found.crossings.end() && crossing->first == shell; ++crossing)
      winding += crossing->second;
    if (winding % 2 != 0 || (winding != 0 && shells_.traits[shell].oriented))
      found.around.push_back(shell);
  }
}

// The shells around each one's first corner that is on no other.
void Interior::find_hosts() {
  std::vector<bool> done(nesting_.size());
  const PairFrame unmoved({}, {}, {}, {});
  Surroundings found;
  Counters unused;
  for (std::uint32_t i = 0; i < shells_.of_triangle.size(); ++i) {
    const Shell shell = shells_.of_triangle[i];
    for (int k = 0; k < 3 && shell != no_shell && !done[shell]; ++k) {
      survey(unmoved, mesh_.corners(i)[k], found, unused);
      done[shell] = std::ranges::all_of(found.touched,
                                        [shell](Shell s) { return s == shell || s == no_shell; });
      std::erase(found.around, shell);
      if (done[shell]) nesting_[shell].hosts = found.around;
    }
  }
}

// Corners alone don't show nesting: a spoke has all of them in its rim.
void Interior::drop_hosts_that_are_met() {
  if (std::ranges::all_of(nesting_, [](const Nesting& n) { return n.hosts.empty(); })) return;
  const PairFrame unmoved({}, {}, {}, {});
  Visiting drop([&](std::uint32_t i, std::uint32_t j, bool proved) {
    const Shell a = shells_.of_triangle[i], b = shells_.of_triangle[j];
    if (a == b || a == no_shell || b == no_shell) return false;
    const bool nested = std::ranges::binary_search(nesting_[a].hosts, b) ||
                        std::ranges::binary_search(nesting_[b].hosts, a);
    if (nested && (proved || triangles_overstep(unmoved, mesh_.corners(i), mesh_.corners(j)))) {
      std::erase(nesting_[a].hosts, b);
      std::erase(nesting_[b].hosts, a);
    }
    return false;
  });
  Counters unused;
  visit_self_overlaps(mesh_.tree_against_itself(), drop, unused);
}

// A shell is a cavity if it lies in a solid one, and in none of that one's cavities. A surface
// that faces both ways is a body, or else a cavity and the body that fills it.
void Interior::find_cavities() {
  std::vector<Shell> outermost_first(nesting_.size());
  std::iota(outermost_first.begin(), outermost_first.end(), 0);
  std::ranges::sort(outermost_first, {},
                    [this](Shell s) { return std::pair(nesting_[s].hosts.size(), s); });
  for (const Shell shell : outermost_first) {
    nesting_[shell].cavity =
        !shells_.traits[shell].two_sided && has_material(nesting_[shell].hosts);
  }
}

bool Interior::has_material(const std::vector<Shell>& around) const {
  return std::ranges::any_of(around, [&](Shell solid) {
    return !nesting_[solid].cavity && std::ranges::none_of(around, [&](Shell other) {
      return nesting_[other].cavity && std::ranges::binary_search(nesting_[other].hosts, solid);
    });
  });
}

bool Interior::contains(const PairFrame& frame, Vec3 point, Counters& counters) const {
  thread_local Surroundings found;  // Kept so that repeated queries don't allocate.
  survey(frame, point, found, counters);
  return !found.touched.empty() || has_material(found.around);
}

}  // namespace abut::detail
