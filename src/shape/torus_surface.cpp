#include "shape/torus_surface.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"

namespace abut::detail {
namespace {

// The angle from the outer equator at which the tube's circle meets the axis, or else half a turn.
double tube_end(double major, double minor) {
  return major < minor ? std::acos(-major / minor) : std::numbers::pi;
}

}  // namespace

MeshData tessellate_torus(double major, double minor, double tolerance) {
  if (major + minor == 0) return {{Vec3{}}, {{0, 0, 0}}};
  // A chord over an angle θ sags by at most rθ²/8, and each direction has half of the tolerance.
  const auto steps = [&](double radius, double angle) {
    return 4 * std::max(2.0, std::ceil(angle * std::sqrt(radius / (4 * tolerance)) / 4));
  };
  const double end = tube_end(major, minor), full = 2 * std::numbers::pi;
  const double around = steps(major + minor, full), along = minor > 0 ? steps(minor, 2 * end) : 1;
  if (!(2 * around * along <= max_triangles)) {
    throw Error(
        fmt::format("tolerance {} would need more than {} triangles", tolerance, max_triangles));
  }
  const auto columns = static_cast<std::uint32_t>(around), rows = static_cast<std::uint32_t>(along);
  const bool has_hole = major > minor;
  MeshData data;
  std::vector<std::uint32_t> starts;
  const auto is_pole = [&](std::uint32_t row) { return !has_hole && row % rows == 0; };
  for (std::uint32_t row = 0; row < rows + (has_hole ? 0 : 1); ++row) {
    const double angle = end * (2 * row / along - 1), reach = major + minor * std::cos(angle);
    const double z = major == minor && is_pole(row) ? 0 : minor * std::sin(angle);
    starts.push_back(static_cast<std::uint32_t>(data.vertices.size()));
    if (is_pole(row)) data.vertices.push_back({0, 0, z});
    for (std::uint32_t i = 0; i < columns && !is_pole(row); ++i) {
      const double turn = full * i / around;
      data.vertices.push_back({reach * std::cos(turn), reach * std::sin(turn), z});
    }
  }
  const auto corner = [&](std::uint32_t row, std::uint32_t i) {
    return starts[row % starts.size()] + (is_pole(row) ? 0 : i % columns);
  };
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t i = 0; i < columns; ++i) {
      const std::uint32_t low = corner(row, i), high = corner(row + 1, i + 1);
      if (!is_pole(row)) data.triangles.push_back({low, corner(row, i + 1), high});
      if (!is_pole(row + 1) && minor > 0) data.triangles.push_back({low, high, corner(row + 1, i)});
    }
  }
  return data;
}

// By slices across z, in terms of the integrals over the tube's arc of cos(t)^k.
Moments torus_moments(double major, double minor) {
  if (minor == 0) return {};
  const double size = major + minor, a = major / size, b = minor / size;
  const double end = tube_end(major, minor), sine = major < minor ? std::sin(end) : 0;
  std::array<double, 6> c{2 * end, 2 * sine};
  for (int k = 2; k < 6; ++k) {
    c[k] = (2 * std::pow(std::cos(end), k - 1) * sine + (k - 1) * c[k - 2]) / k;
  }
  // With ρ = a + b cos t and z = b sin t, these integrate ρ², ρ⁴/4 and ρ²z² by z, over πb.
  const auto squares = [&](int k) {
    return a * a * c[k] + 2 * a * b * c[k + 1] + b * b * c[k + 2];
  };
  const double volume = squares(1);
  const double across = (a * a * volume + 2 * a * b * squares(2) + b * b * squares(3)) / 4;
  const double axial = b * b * (volume - squares(3));
  return Moments::of_primitive(std::numbers::pi * minor * size * size * volume, {},
                               Vec3{across, across, axial} * (size * size / volume));
}

}  // namespace abut::detail
