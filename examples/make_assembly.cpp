// Writes the assembly that ./run.sh checks, in millimetres, as one STL file for each part.
//
// A shaft runs along x through two bearings that stand on a base, and carries a pulley that
// clears the base by 1.5. A set screw comes down towards the shaft beside the pulley. It is the
// planted fault: its tip is sunk 1 into the shaft.

#include <abut/pose.hpp>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using abut::Pose;
using abut::Vec3;
using Facets = std::vector<std::array<Vec3, 3>>;
using Loop = std::vector<Vec3>;

// A multiple of 8, so that a circle has a corner on each axis and each diagonal.
constexpr int sides = 48;

Loop circle(double radius, double z) {
  Loop loop;
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    loop.push_back({radius * std::cos(angle), radius * std::sin(angle), z});
  }
  return loop;
}

// A circle pushed out to a rectangle, so that the two can be joined corner to corner.
Loop rectangle(double half_x, double half_y, double z) {
  Loop loop = circle(1, z);
  for (Vec3& point : loop) {
    const double reach = std::fmax(std::abs(point.x), std::abs(point.y));
    point = {point.x / reach * half_x, point.y / reach * half_y, z};
  }
  return loop;
}

// Joins each loop to the next, and the last to the first. A loop of radius 0 closes an end.
Facets skin(const std::vector<Loop>& loops) {
  Facets facets;
  for (std::size_t k = 0; k < loops.size(); ++k) {
    const Loop& from = loops[k];
    const Loop& to = loops[(k + 1) % loops.size()];
    for (int i = 0; i < sides; ++i) {
      const int next = (i + 1) % sides;
      if (from[i] != from[next]) facets.push_back({from[i], from[next], to[next]});
      if (to[i] != to[next]) facets.push_back({from[i], to[next], to[i]});
    }
  }
  return facets;
}

Facets tube(double bore, double radius, double length) {
  return skin({circle(bore, 0), circle(radius, 0), circle(radius, length), circle(bore, length)});
}

Facets block(double bore, double half_x, double half_y, double length) {
  return skin({circle(bore, 0), rectangle(half_x, half_y, 0), rectangle(half_x, half_y, length),
               circle(bore, length)});
}

std::ostream& operator<<(std::ostream& out, Vec3 v) {
  return out << v.x << ' ' << v.y << ' ' << v.z;
}

void write_stl(const std::filesystem::path& file, const Facets& facets, const Pose& pose) {
  std::ofstream out(file);
  out.precision(std::numeric_limits<double>::max_digits10);
  out << "solid " << file.stem().string() << '\n';
  for (const auto& facet : facets) {
    const Vec3 a = pose.apply(facet[0]), b = pose.apply(facet[1]), c = pose.apply(facet[2]);
    const Vec3 normal = cross(b - a, c - a);
    out << "facet normal " << normal / std::sqrt(dot(normal, normal)) << "\n outer loop\n";
    for (const Vec3 corner : {a, b, c}) out << "  vertex " << corner << '\n';
    out << " endloop\nendfacet\n";
  }
  out << "endsolid\n" << std::flush;
  if (!out) throw std::runtime_error("cannot write " + file.string());
}

void write_assembly(const std::filesystem::path& folder) {
  constexpr double axis_height = 20, shaft_radius = 6, screw_overshoot = 1;
  const auto on_axis = [](double x) {
    return Pose::from_rpy({x, 0, axis_height}, {0, std::numbers::pi / 2, 0});
  };
  const Facets bearing = block(shaft_radius, axis_height, 15, 10);
  std::filesystem::create_directories(folder);
  write_stl(folder / "base.stl", block(0, 60, 30, 8), Pose({0, 0, -8}));
  write_stl(folder / "bearing_left.stl", bearing, on_axis(-45));
  write_stl(folder / "bearing_right.stl", bearing, on_axis(35));
  write_stl(folder / "shaft.stl", tube(0, shaft_radius, 110), on_axis(-55));
  write_stl(folder / "pulley.stl", tube(shaft_radius, axis_height - 1.5, 12), on_axis(-6));
  write_stl(folder / "set_screw.stl", tube(0, 2, 10),
            Pose({15, 0, axis_height + shaft_radius - screw_overshoot}));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("usage: abut_make_assembly FOLDER");
    write_assembly(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
