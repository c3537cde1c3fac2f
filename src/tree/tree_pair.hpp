#pragma once

#include <array>
#include <cstdint>

#include "math/vector.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

/// Where one tree's centre and axes lie in another's frame.
struct Relation {
  Relation(const TreeExtent& a, const Pose& pose_a, const TreeExtent& b, const Pose& pose_b) {
    const Mat3 turn_a = rotation_of(pose_a), turn_b = rotation_of(pose_b);
    const Vec3 step = pose_b.xyz() - pose_a.xyz();
    rotation = transposed(turn_a) * turn_b;
    offset = transposed_times(turn_a, turn_b * b.centre + step) - a.centre;
    separation = length(offset);
    span = a.reach + b.reach + separation;
    // Two products (3 roundoffs each), three sums, and 46 for taking Rᵀ as R⁻¹.
    offset_error = 64 * roundoff * (sum_norm(a.centre) + sum_norm(b.centre) + sum_norm(step));
  }

  /// For b's frame at `turn` and `shift` in a's, where its points are off by at most `error`.
  Relation(const TreeExtent& a, const TreeExtent& b, const Mat3& turn, Vec3 shift, double error)
      : rotation(turn),
        offset(turn * b.centre + shift - a.centre),
        separation(length(offset)),
        span(a.reach + b.reach + separation),
        offset_error(error +
                     64 * roundoff * (sum_norm(a.centre) + sum_norm(b.centre) + sum_norm(shift))) {}

  /// How far apart a test in T may find two things that touch. See simd/padding.md.
  template <class T>
  double padding() const {
    return 64 * tree_roundoff<T> * span + 4 * offset_error;
  }

  Mat3 rotation;
  Vec3 offset;
  double separation;    ///< Of the centres.
  double span;          ///< Σ: no two points of the trees' boxes are further apart.
  double offset_error;  ///< The most that `offset` is off.
};

/// Two trees in one precision: `precise` if it is set, else `quick`.
struct TreePair {
  Relation relation;
  std::array<const BoxTree<float>*, 2> quick{};
  std::array<const BoxTree<double>*, 2> precise{};
};

/// Hears of pairs of triangles that culling could not rule out.
class PairVisitor {
 public:
  /// `proved` says that the pair is already known to pass. Returns true to end the walk.
  virtual bool visit(std::uint32_t a, std::uint32_t b, bool proved) = 0;

 protected:
  ~PairVisitor() = default;
};

template <class Function>
class Visiting final : public PairVisitor {
 public:
  explicit Visiting(Function function) : function_(function) {}
  bool visit(std::uint32_t a, std::uint32_t b, bool proved) override {
    return function_(a, b, proved);
  }

 private:
  Function function_;
};

}  // namespace abut::detail
