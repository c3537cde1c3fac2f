#include "cloth/panel.hpp"

#include <fmt/core.h>

#include "abut/error.hpp"
#include "abut/query.hpp"
#include "math/require.hpp"
#include "shape/mesh.hpp"

namespace abut::detail::drape {
namespace {

// Products of six such numbers neither overflow nor underflow.
constexpr double least_figure = 1e-30, most_figure = 1e30;

void require_between(double value, double least, double most, const char* field) {
  if (!(value >= least && value <= most))
    throw Error(fmt::format("{} must be from {} to {}, not {}", field, least, most, value));
}

void require_positive(double value, const char* field) {
  if (value <= 0) throw Error(fmt::format("{} must be above 0, not {}", field, value));
  require_between(value, least_figure, most_figure, field);
}

void check_fields(const Cloth& cloth) {
  require_positive(cloth.density, "density");
  if (cloth.thickness) require_positive(*cloth.thickness, "thickness");
  require_length(cloth.friction, "friction");
  require_between(cloth.bending, 0, 1, "bending");
  require_positive(cloth.stretch, "stretch");
  require_length(cloth.drag, "drag");
  require_point(cloth.velocity, "velocity");
  if (cloth.surface.triangles.empty()) throw Error("surface has no triangles, and so no area");
  for (std::size_t i = 0; i < cloth.pinned.size(); ++i) {
    if (cloth.pinned[i] < cloth.surface.vertices.size()) continue;
    throw Error(fmt::format("pinned[{}] names vertex {}, but there are {}, counted from 0", i,
                            cloth.pinned[i], cloth.surface.vertices.size()));
  }
}

void weld_surface(Panel& panel) {
  const auto& [vertices, triangles] = panel.given.surface;
  panel.surface.triangles = welded(vertices, triangles);
  panel.particle_of.assign(vertices.size(), no_index);
  for (const Triangle& triangle : panel.surface.triangles) {
    for (const Index corner : triangle) panel.particle_of[corner] = 0;
  }
  for (Index i = 0; i < vertices.size(); ++i) {
    if (panel.particle_of[i] == no_index) continue;
    panel.particle_of[i] = static_cast<Index>(panel.surface.vertices.size());
    panel.surface.vertices.push_back(vertices[i]);
  }
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (int k = 0; k < 3; ++k) {
      Index& corner = panel.surface.triangles[i][k];
      corner = panel.particle_of[triangles[i][k]] = panel.particle_of[corner];
    }
  }
}

void measure(Panel& panel) {
  const auto& [vertices, triangles] = panel.surface;
  const Aabb box = box_of_corners(vertices, triangles);
  panel.span = length(box.hi - box.lo);
  if (panel.span > 0) require_between(panel.span, least_figure, most_figure, "the surface's size");
  std::vector<double> edges;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const auto corner = [&](int k) { return vertices[triangles[i][k]]; };
    double longest = 0;
    for (int k = 0; k < 3; ++k)
      longest = std::max(longest, edges.emplace_back(length(corner(next(k)) - corner(k))));
    constexpr double least_height = 1e-9;  // Of the span. Below it a triangle is all rounding.
    if (length(cross(corner(1) - corner(0), corner(2) - corner(0))) <=
        least_height * panel.span * longest)
      throw Error(fmt::format("triangles[{}] has no area", i));
  }
  const auto middle = edges.begin() + std::ssize(edges) / 2;
  std::ranges::nth_element(edges, middle);
  panel.edge = *middle;
  panel.longest_edge = std::ranges::max(edges);
  panel.thickness = panel.given.thickness.value_or(panel.edge / 5);
  if (const double far = max_norm(highest(box.hi, -box.lo));
      far > most_thicknesses * panel.thickness) {
    throw Error(fmt::format("a thickness of {} is lost in the rounding of coordinates of {}",
                            panel.thickness, far));
  }
}

}  // namespace

Panel::Panel(const Cloth& cloth, std::size_t number)
    : given(cloth),
      label(cloth.name.empty() ? fmt::format("cloth {}", number)
                               : fmt::format("cloth \"{}\"", cloth.name)) {
  try {
    check_fields(cloth);
    const Shape shape = mesh(cloth.surface.vertices, cloth.surface.triangles, {.threads = 1});
    weld_surface(*this);
    measure(*this);
    const auto pairs = self_intersection(shape, {}, {.segments = false}).triangle_pairs;
    if (!pairs.empty()) {
      throw Error(fmt::format("it touches itself, where triangles[{}] meets triangles[{}]",
                              pairs[0][0], pairs[0][1]));
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", label, error.what()));
  }
}

}  // namespace abut::detail::drape
