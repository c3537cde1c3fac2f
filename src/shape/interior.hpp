#pragma once

#include <vector>

#include "abut/query.hpp"
#include "math/pair_frame.hpp"
#include "shape/shells.hpp"

namespace abut::detail {

class Mesh;

/// The inside of a closed mesh: the union of its shells, less the cavities in each. A cavity is a
/// shell that is nested in a solid one, clear of its surface. Wherever a mesh could be read either
/// way it is read as filled, since a point wrongly taken to be outside is a missed collision.
class Interior {
 public:
  /// `mesh` has its tree already, and outlives this.
  Interior(const Mesh& mesh, Shells shells);

  /// Whether `point`, on the frame's second side, is inside or on the mesh, on its first. Exact.
  bool contains(const PairFrame& frame, Vec3 point, Counters& counters) const;

  /// False for a triangle that repeats another or has collapsed.
  bool counts(std::uint32_t triangle) const {
    return shells_.of_triangle.empty() || shells_.of_triangle[triangle] != no_shell;
  }

  std::size_t bytes() const;

 private:
  struct Surroundings {
    std::vector<std::pair<Shell, int>> crossings;
    std::vector<Shell> around;  // Sorted. Whether it lists a shell that is touched means nothing.
    std::vector<Shell> touched;
  };

  struct Nesting {
    std::vector<Shell> hosts;  // Sorted.
    bool cavity = false;
  };

  void survey(const PairFrame& frame, Vec3 point, Surroundings& found, Counters& counters) const;
  void find_hosts();
  void drop_hosts_that_are_met();
  void find_cavities();
  bool has_material(const std::vector<Shell>& around) const;

  const Mesh& mesh_;
  Shells shells_;  // `of_triangle` is empty if every triangle is in shell 0.
  std::vector<Nesting> nesting_;
};

}  // namespace abut::detail
