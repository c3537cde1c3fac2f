// Seen from a body that spins by s, a point of one that spins by o, at r from its origin, has
//   y'' = w × (o × r) - s × (drift + y'),   where w = o - s.
// Only points that come to a contact matter, and they are within reach of both bodies.

#include "impact/slices.hpp"

namespace abut::detail {
namespace {

// Of half a slice, in radians. The first keeps the growth of a turning box to an eighth of its
// size.
constexpr double most_relative_turn = 1.0 / 8, most_turn = 1.0 / 4;

// A tree that is one box, which is never opened.
template <class T>
const BoxTree<T>& lone_box(Vec3 centre, Vec3 half) {
  thread_local BoxTree<T> tree{{Node<T>{}}, {}, {}};  // Kept so that queries don't allocate.
  const double reach = length(half) * (1 + 8 * tree_roundoff<T>)+least_size;
  tree.extent = {centre, 1 / normaliser(reach), reach, reach};
  for (int k = 0; k < 3; ++k) {
    tree.nodes[0].axis[k][k][0] = 1;
    tree.nodes[0].half[k][0] =
        static_cast<T>((component(half, k) + 2 * tree_roundoff<T> * reach) / tree.extent.unit);
  }
  return tree;
}

}  // namespace

Slices::Slices(const MovingLeaf& mesh, const MovingLeaf& other, TimeSpan span, double margin)
    : mesh_(mesh),
      other_(other),
      span_(span),
      offset_(other.mover.origin - mesh.mover.origin),
      drift_(other.mover.velocity - mesh.mover.velocity),
      relative_(other.mover.spin - mesh.mover.spin),
      axis_{0, 0, 1},
      margin_(margin + (other.core != nullptr ? other.core->radius : 0)) {
  const std::array leaves{&mesh, &other};
  const std::array ends{offset_ + drift_ * span.from, offset_ + drift_ * span.until};
  const double apart = std::max(length(ends[0]), length(ends[1]));
  std::array<double, 2> reach{};
  for (int side = 0; side < 2; ++side) {
    const MovingLeaf& leaf = *leaves[side];
    reach[side] = length(leaf.mover.arm_to(leaf.centre())) + leaf.radius() + margin;
  }
  const Halfspace* const floor = other.as<Halfspace>();
  const double sizes =
      reach[0] + apart + (floor != nullptr ? std::abs(floor->offset()) : reach[1]) + least_size;
  // Above all that the search on two pieces may take for contact.
  error_ = 16 * (96 * roundoff * sizes + mesh.mover.error(sizes) + other.mover.error(sizes));
  for (int side = 0; side < 2; ++side) {
    const MovingLeaf& leaf = *leaves[side];
    const Vec3 spin = leaf.mover.spin, still = leaves[1 - side]->mover.spin;
    const double within = std::min(reach[side], apart + reach[1 - side]);
    if (leaf.mover.spins()) {
      const double own =
          length(cross(spin, leaf.mover.arm_to(leaf.centre()))) + length(spin) * leaf.radius();
      rim_ = std::max(rim_, std::min(own, length(spin) * within));
      axis_ = unit(relative_ != Vec3{} ? relative_ : spin);
    }
    const double carried =
        std::max(length(drift_ - cross(still, ends[0])), length(drift_ - cross(still, ends[1])));
    speed_ = std::min(speed_, carried + length(relative_) * within);
  }

  const double time = span.until - span.from;
  const double fastest = std::max(length(mesh.mover.spin), length(other.mover.spin));
  double slices = time / 2 * std::max(length(relative_) / most_relative_turn, fastest / most_turn);
  if (slices > 0) {
    // More slices keep the straying to a share of the leaves' width.
    constexpr double share_of_grain = 1.0 / 4, most_refinement = 8;
    double grain = mesh.as<Mesh>()->tree().extent.grain;
    if (other.as<Mesh>() != nullptr) grain = std::min(grain, other.as<Mesh>()->tree().extent.grain);
    bound_straying(time / 2 / std::ceil(slices));
    const double fine = time / 2 * std::sqrt((bend_ + wobble_) / (2 * share_of_grain * grain));
    slices = std::clamp(fine, slices, most_refinement * std::ceil(slices));
  }
  if (floor != nullptr) {
    // A box stands for the halfspace, and one far larger than the mesh would blur it.
    constexpr double most_travel = 64, most_slices = 4096;
    slices = std::max(slices,
                      std::min(time * speed_ / (most_travel * reach[0] + least_size), most_slices));
  }
  count_ = std::max(std::ceil(slices), 1.0);
  bound_straying(time / 2 / count_);
}

void Slices::bound_straying(double half_slice) {
  const Vec3 first = mesh_.mover.spin, second = other_.mover.spin;
  const double fastest = std::max(length(first), length(second)), rate = length(relative_);
  // The speed at any time in a slice, from that at the contact and the acceleration.
  const double speed = (speed_ + 2 * half_slice * (rate * rim_ + fastest * length(drift_))) /
                       (1 - 2 * half_slice * fastest);
  bend_ = rate * rim_ + fastest * (length(drift_) + speed);
  const double askew = std::max(length(cross(first, axis_)), length(cross(second, axis_)));
  wobble_ = askew * (length(drift_) + speed) + half_slice * length(cross(first, second)) * rim_;
}

void Slices::walk(TimeSpan slice, double limit, SweepVisitor& visitor, Counters& counters) const {
  const Mesh &mesh = *mesh_.as<Mesh>(), *const second = other_.as<Mesh>();
  const double middle = (slice.from + slice.until) / 2, half = (slice.until - slice.from) / 2;
  const Mover::Stance a = mesh_.mover.at(middle), b = other_.mover.at(middle);
  const Vec3 apart = offset_ + drift_ * middle, centre = mesh.tree().extent.centre;
  const Vec3 from_a = a.arm + a.axes * centre;
  const Vec3 velocity =
      drift_ + cross(other_.mover.spin, from_a - apart) - cross(mesh_.mover.spin, from_a);
  const TreeSweep sweep{transposed_times(a.axes, velocity) * half,
                        transposed_times(a.axes, axis_),
                        length(relative_) * half,
                        bend_ * half * half / 2,
                        wobble_ * half * half / 2,
                        margin_,
                        limit,
                        second == nullptr};
  const double travel = length(sweep.velocity) + 2 * (sweep.bend + sweep.wobble) + margin_;

  Mat3 turn = transposed(a.axes) * b.axes;
  Vec3 shift = transposed_times(a.axes, apart + b.arm - a.arm), box_centre{}, box_half{};
  if (const Halfspace* const floor = other_.as<Halfspace>()) {
    // A cube around all that the mesh may reach, cut off at the plane.
    const Vec3 up = turn * floor->normal();
    const double size = 2 * (mesh_.radius() + travel + error_);
    const double top = std::min(floor->offset() - dot(up, centre - shift), size);
    if (top < -size) return;
    turn = transposed(axes_along(up, {}));
    shift = centre + up * (top - 2 * size);
    box_half = {2 * size, size, size};
  } else if (second == nullptr) {
    box_centre = other_.core->centre;
    box_half = other_.core->half;
  }

  const auto relate = [&](const TreeExtent& first, const TreeExtent& other) {
    Relation relation(first, other, turn, shift, error_);
    relation.span = 2 * (relation.span * (1 + sweep.rate) + travel);
    return relation;
  };
  const BoxTree<float>& quick =
      second != nullptr ? second->tree() : lone_box<float>(box_centre, box_half);
  TreePair trees{relate(mesh.tree().extent, quick.extent), {&mesh.tree(), &quick}};
  const double padding = trees.relation.padding<float>();
  if (constexpr double most_crowd = 64;
      mesh.crowd_at_point(padding) *
          (second != nullptr ? second->crowd_at_point(padding) / 64 : 1) >
      most_crowd) {
    const BoxTree<double>& precise =
        second != nullptr ? second->precise_tree() : lone_box<double>(box_centre, box_half);
    trees = {
        relate(mesh.precise_tree().extent, precise.extent), {}, {&mesh.precise_tree(), &precise}};
  }
  visit_sweep(trees, sweep, visitor, counters);
}

}  // namespace abut::detail
