#include "shape/moments.hpp"

#include "abut/error.hpp"

namespace abut::detail {
namespace {

void add_outer_product(Mat3& sum, Vec3 a, Vec3 b) {
  for (int i = 0; i < 3; ++i) sum.row[i] = sum.row[i] + b * component(a, i);
}

}  // namespace

Moments Moments::of_primitive(double volume, Vec3 centre, Vec3 mean_squares) {
  const Vec3 s = mean_squares * volume;
  return {centre, volume, {}, {{Vec3{s.x, 0, 0}, Vec3{0, s.y, 0}, Vec3{0, 0, s.z}}}};
}

void Moments::add_cone_over(const Corners& triangle) {
  const Vec3 a = triangle[0] - origin, b = triangle[1] - origin, c = triangle[2] - origin;
  const double size = dot(cross(b - a, c - a), a) / 6;
  volume += size;
  first = first + (a + b + c) * (size / 4);
  for (const Vec3 p : {a, b, c, a + b + c}) add_outer_product(second, p, p * (size / 20));
}

void Moments::add(const Moments& other, const Pose& pose) {
  const Mat3 turn = rotation_of(pose), turned = turn * other.second * transposed(turn);
  const Vec3 step = pose.apply(other.origin) - origin, moment = turn * other.first;
  volume += other.volume;
  first = first + moment + step * other.volume;
  for (int i = 0; i < 3; ++i) second.row[i] = second.row[i] + turned.row[i];
  add_outer_product(second, step, moment + step * other.volume);
  add_outer_product(second, moment, step);
}

MassProperties Moments::at_density(double density) const {
  if (volume <= 0) return {.centre = origin};
  const Vec3 shift = first / volume;
  Mat3 spread = second;
  add_outer_product(spread, shift, -first);
  const auto [x, y, z] = spread.row;
  MassProperties result{volume,
                        volume * density,
                        origin + shift,
                        {y.y + z.z, -x.y, -x.z, -x.y, x.x + z.z, -y.z, -x.z, -y.z, x.x + y.y}};
  for (double& entry : result.inertia) entry = entry * density + 0.0;
  if (!std::ranges::all_of(result.inertia, [](double v) { return std::isfinite(v); }) ||
      !std::isfinite(result.mass)) {
    throw Error("the shape is too large or dense for its inertia to fit in a double");
  }
  return result;
}

}  // namespace abut::detail
