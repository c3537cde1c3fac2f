#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "abut/pose.hpp"

namespace abut::detail {

/// An integer of any size times a power of two. Sums and products of doubles are exact in it, with
/// no overflow or underflow, which floating-point expansions cannot promise. It allocates only
/// when the inputs span hundreds of binary orders of magnitude.
class Dyadic {
 public:
  Dyadic() {}  // Not defaulted, so that value initialisation doesn't clear the limbs.
  explicit Dyadic(double value);
  Dyadic(const Dyadic& other) { *this = other; }
  Dyadic& operator=(const Dyadic& other);
  ~Dyadic() = default;

  int sign() const { return sign_; }

  friend Dyadic operator+(const Dyadic& a, const Dyadic& b) { return sum(a, b, b.sign_); }
  friend Dyadic operator-(const Dyadic& a, const Dyadic& b) { return sum(a, b, -b.sign_); }
  friend Dyadic operator-(const Dyadic& a) { return sum(Dyadic(), a, -a.sign_); }
  friend Dyadic operator*(const Dyadic& a, const Dyadic& b);

  /// The value as fraction · 2^exponent, to within 2 roundoffs, with |fraction| in [0.5, 1] or 0.
  struct Rounded {
    double fraction = 0;
    int exponent = 0;
  };
  Rounded rounded() const;

  /// The value to within 2 roundoffs, if doubles can hold it.
  double to_double() const;

 private:
  using Limb = std::uint64_t;
  static constexpr int inline_limbs = 28;

  static Dyadic sum(const Dyadic& a, const Dyadic& b, int b_sign);
  static int compare_magnitudes(const Dyadic& a, const Dyadic& b);
  Limb* make_room(int count);
  void trim();
  Limb limb_at(int place) const {
    const auto index = static_cast<unsigned>(place - lowest_);
    return index < static_cast<unsigned>(size_) ? limbs_[index] : 0;
  }

  // The magnitude is the sum of limbs_[i] · 2^(64 (lowest_ + i)). Neither end limb is zero.
  int sign_ = 0, size_ = 0, lowest_ = 0;
  std::array<Limb, inline_limbs> inline_;
  Limb* limbs_ = inline_.data();
  std::unique_ptr<Limb[]> spilled_;
};

/// top / bottom, rounded to nearest but for ties. `bottom` must not be zero.
double quotient(const Dyadic& top, const Dyadic& bottom);

/// The square root of top / bottom, to within 4 roundoffs. Both must be positive, or `top` zero.
double root_of_quotient(const Dyadic& top, const Dyadic& bottom);

/// A point or direction in exact arithmetic.
struct ExactVec {
  Dyadic x, y, z;

  const Dyadic& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  bool is_zero() const { return x.sign() == 0 && y.sign() == 0 && z.sign() == 0; }
};

using ExactCorners = std::array<ExactVec, 3>;

ExactVec exact(Vec3 v);

/// R·v + t, with no rounding.
ExactVec exact(const Pose& pose, Vec3 v);
ExactCorners exact(const Pose& pose, const std::array<Vec3, 3>& corners);

ExactVec operator-(const ExactVec& a, const ExactVec& b);
Dyadic dot(const ExactVec& a, const ExactVec& b);
ExactVec cross(const ExactVec& a, const ExactVec& b);

/// The direction of `v`, which must not be zero, at unit length.
Vec3 unit(const ExactVec& v);

}  // namespace abut::detail
