#pragma once

#include <vector>

#include "abut/query.hpp"
#include "math/pair_frame.hpp"
#include "shape/topology.hpp"

namespace abut::detail {

class Mesh;

/// The inside of a closed mesh. Each connected shell encloses what the even-odd rule says, so the
/// winding doesn't matter. A shell nested in an odd number of others is a cavity. Shells that cut
/// through each other are united.
class Interior {
 public:
  /// `mesh` has its tree already, and outlives this.
  Interior(const Mesh& mesh, std::vector<Shell> shell_of_triangle);

  /// Whether `point`, on the frame's second side, is inside or on the mesh, on its first. Exact.
  bool contains(const PairFrame& frame, Vec3 point, Counters& counters) const;

  std::size_t bytes() const { return shell_of_.capacity() * sizeof(Shell) + cavity_.size() / 8; }

 private:
  struct Surroundings {
    std::vector<Shell> around;  // Sorted. Whether it lists a shell that is touched means nothing.
    std::vector<Shell> touched;
  };

  void survey(const PairFrame& frame, Vec3 point, Surroundings& found, Counters& counters) const;
  void find_cavities();

  const Mesh& mesh_;
  std::vector<Shell> shell_of_;  // Empty if every triangle is in shell 0.
  std::vector<bool> cavity_;
};

}  // namespace abut::detail
