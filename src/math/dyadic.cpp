#include "math/dyadic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "math/vector.hpp"

namespace abut::detail {
namespace {

__extension__ using Wide = unsigned __int128;

}  // namespace

Dyadic::Dyadic(double value) {
  if (value == 0) return;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const int biased = static_cast<int>(bits >> 52) & 0x7ff;
  const Limb hidden_bit = Limb{1} << 52;
  const Limb mantissa = (bits & (hidden_bit - 1)) | (biased > 0 ? hidden_bit : 0);
  const int exponent = std::max(biased, 1) - 1075;
  const Wide shifted = Wide{mantissa} << (exponent & 63);
  sign_ = value < 0 ? -1 : 1;
  lowest_ = exponent >> 6;
  size_ = 2;
  inline_[0] = static_cast<Limb>(shifted);
  inline_[1] = static_cast<Limb>(shifted >> 64);
  trim();
}

Dyadic& Dyadic::operator=(const Dyadic& other) {
  if (this == &other) return *this;
  std::copy_n(other.limbs_, other.size_, make_room(other.size_));
  sign_ = other.sign_;
  lowest_ = other.lowest_;
  return *this;
}

Dyadic::Limb* Dyadic::make_room(int count) {
  size_ = count;
  limbs_ = inline_.data();
  if (count > inline_limbs) {
    spilled_ = std::make_unique<Limb[]>(count);
    limbs_ = spilled_.get();
  }
  return limbs_;
}

void Dyadic::trim() {
  while (size_ > 0 && limbs_[size_ - 1] == 0) --size_;
  while (size_ > 0 && limbs_[0] == 0) {
    ++limbs_;
    ++lowest_;
    --size_;
  }
  if (size_ == 0) sign_ = 0;
}

int Dyadic::compare_magnitudes(const Dyadic& a, const Dyadic& b) {
  const int top_a = a.lowest_ + a.size_, top_b = b.lowest_ + b.size_;
  if (top_a != top_b) return top_a < top_b ? -1 : 1;
  for (int place = top_a - 1; place >= std::min(a.lowest_, b.lowest_); --place) {
    const Limb x = a.limb_at(place), y = b.limb_at(place);
    if (x != y) return x < y ? -1 : 1;
  }
  return 0;
}

Dyadic Dyadic::sum(const Dyadic& a, const Dyadic& b, int b_sign) {
  Dyadic result;
  if (a.sign_ == 0 || b_sign == 0) {
    result = b_sign == 0 ? a : b;
    result.sign_ = a.sign_ + b_sign;
    return result;
  }
  const int lowest = std::min(a.lowest_, b.lowest_);
  const int count = std::max(a.lowest_ + a.size_, b.lowest_ + b.size_) - lowest + 1;
  Limb* out = result.make_room(count);
  result.lowest_ = lowest;
  if (a.sign_ == b_sign) {
    result.sign_ = b_sign;
    Wide carry = 0;
    for (int i = 0; i < count; ++i) {
      carry = (carry >> 64) + a.limb_at(lowest + i) + b.limb_at(lowest + i);
      out[i] = static_cast<Limb>(carry);
    }
  } else {
    const bool a_larger = compare_magnitudes(a, b) >= 0;
    const Dyadic& large = a_larger ? a : b;
    const Dyadic& small = a_larger ? b : a;
    result.sign_ = a_larger ? a.sign_ : b_sign;
    Limb borrow = 0;
    for (int i = 0; i < count; ++i) {
      const Wide step = Wide{large.limb_at(lowest + i)} - small.limb_at(lowest + i) - borrow;
      out[i] = static_cast<Limb>(step);
      borrow = static_cast<Limb>(step >> 127);
    }
  }
  result.trim();
  return result;
}

Dyadic operator*(const Dyadic& a, const Dyadic& b) {
  Dyadic result;
  if (a.sign_ == 0 || b.sign_ == 0) return result;
  Dyadic::Limb* out = result.make_room(a.size_ + b.size_);
  for (int i = 0; i < a.size_; ++i) {
    Wide carry = 0;
    for (int j = 0; j < b.size_; ++j) {
      carry = (carry >> 64) + Wide{a.limbs_[i]} * b.limbs_[j] + (i > 0 ? out[i + j] : 0);
      out[i + j] = static_cast<Dyadic::Limb>(carry);
    }
    out[i + b.size_] = static_cast<Dyadic::Limb>(carry >> 64);
  }
  result.sign_ = a.sign_ * b.sign_;
  result.lowest_ = a.lowest_ + b.lowest_;
  result.trim();
  return result;
}

Dyadic::Rounded Dyadic::rounded() const {
  if (sign_ == 0) return {};
  const int top = lowest_ + size_ - 1;
  const int zeros = std::countl_zero(limb_at(top));
  const Wide leading = (Wide{limb_at(top)} << 64 | limb_at(top - 1)) << zeros;
  return {sign_ * static_cast<double>(static_cast<Limb>(leading >> 64)) * 0x1p-64,
          64 * (top + 1) - zeros};
}

double Dyadic::to_double() const {
  const auto [fraction, exponent] = rounded();
  return std::ldexp(fraction, exponent);
}

// One correction by the exact remainder makes equal ratios round to equal doubles.
double quotient(const Dyadic& top, const Dyadic& bottom) {
  const Dyadic::Rounded below = bottom.rounded();
  const auto divide = [&below](const Dyadic& value) {
    const auto [fraction, exponent] = value.rounded();
    return std::ldexp(fraction / below.fraction, exponent - below.exponent);
  };
  const double first = divide(top);
  return std::isfinite(first) ? first + divide(top - bottom * Dyadic(first)) : first;
}

double root_of_quotient(const Dyadic& top, const Dyadic& bottom) {
  const Dyadic::Rounded above = top.rounded(), below = bottom.rounded();
  const int exponent = above.exponent - below.exponent;
  const double fraction = above.fraction / below.fraction * ((exponent & 1) != 0 ? 2 : 1);
  return std::ldexp(std::sqrt(fraction), exponent >> 1);
}

ExactVec exact(Vec3 v) { return {Dyadic(v.x), Dyadic(v.y), Dyadic(v.z)}; }

ExactVec exact(const Pose& pose, Vec3 v) {
  const Mat3 rotation = rotation_of(pose);
  const ExactVec point = exact(v);
  const auto coordinate = [&](int axis) {
    return dot(exact(rotation.row[axis]), point) + Dyadic(component(pose.xyz(), axis));
  };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

ExactCorners exact(const Pose& pose, const Corners& corners) {
  return {exact(pose, corners[0]), exact(pose, corners[1]), exact(pose, corners[2])};
}

ExactVec operator-(const ExactVec& a, const ExactVec& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

Dyadic dot(const ExactVec& a, const ExactVec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

ExactVec cross(const ExactVec& a, const ExactVec& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vec3 unit(const ExactVec& v) {
  const std::array parts{v.x.rounded(), v.y.rounded(), v.z.rounded()};
  int top = std::numeric_limits<int>::min();
  for (const auto& part : parts) top = part.fraction != 0 ? std::max(top, part.exponent) : top;
  const auto scaled = [&](int i) { return std::ldexp(parts[i].fraction, parts[i].exponent - top); };
  return unit(Vec3{scaled(0), scaled(1), scaled(2)});
}

}  // namespace abut::detail
