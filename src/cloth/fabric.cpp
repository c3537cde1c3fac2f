#include "cloth/fabric.hpp"

#include "cloth/fans.hpp"

namespace abut::detail::drape {
namespace {

// A block's substep then takes several times as long as handing it to a thread.
constexpr Index block_size = 1280;

// A side of a triangle: its lower end, its higher end, and the corner that faces it.
std::vector<Triangle> sorted_sides(std::span<const Triangle> triangles, Index first) {
  std::vector<Triangle> sides;
  for (const Triangle& t : triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(t[k], t[next(k)]);
      sides.push_back({first + low, first + high, first + t[previous(k)]});
    }
  }
  std::ranges::sort(sides);
  return sides;
}

// With the two triangles unfolded, the line between their tips crosses that of the edge. The sum is
// the step from the one crossing to the other.
Hinge hinge_on(const std::array<Index, 4>& particle, const Fabric& fabric) {
  const Vec3 start = fabric.rest[particle[0]], edge = fabric.rest[particle[1]] - start;
  const Vec3 left = fabric.rest[particle[2]] - start, right = fabric.rest[particle[3]] - start;
  const double left_height = length(cross(edge, left)), right_height = length(cross(edge, right));
  const double lean = right_height / (left_height + right_height);
  const Vec3 between = left * lean + right * (1 - lean);
  const double along = dot(between, edge) / dot(edge, edge);
  const std::array weight{along - 1, -along, lean, 1 - lean};
  Hinge hinge{particle, {weight[1], weight[2], weight[3]}, {}, length(between - edge * along)};
  if (constexpr double flat = 1e-9; hinge.rest < flat * length(edge)) hinge.rest = 0;
  double give = 0;
  for (int i = 0; i < 4; ++i) {
    hinge.share[i] = weight[i] * fabric.inverse_mass[particle[i]];
    give += hinge.share[i] * weight[i];
  }
  // Where pins have nearly all the weight, the rest must not move far to make up for them.
  double most = 0;
  for (const Index i : particle) most = std::max(most, fabric.inverse_mass[i]);
  for (double& share : hinge.share) share /= std::max({give, most / 4, least_size});
  return hinge;
}

void index_corners(Patch& patch, const Fabric& fabric) {
  const auto slot_of = [&patch](Index particle) {
    const auto slot = std::ranges::find(patch.particles, particle) - patch.particles.begin();
    if (slot == std::ssize(patch.particles)) patch.particles.push_back(particle);
    return static_cast<std::uint8_t>(slot);
  };
  const std::span<const std::uint8_t> owners = fabric.mesh().wiring().owners();
  for (const Index t : patch.triangles) {
    for (int k = 0; k < 3; ++k) {
      if (Wiring::owns_corner(owners[t], k)) slot_of(fabric.triangles[t][k]);
    }
  }
  patch.owned = patch.particles.size();
  for (const Index t : patch.triangles) {
    const auto [a, b, c] = fabric.triangles[t];
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}})
      patch.longest = std::max(patch.longest, length(fabric.rest[to] - fabric.rest[from]));
    patch.thickness = std::min(patch.thickness, fabric.thickness[a]);
    patch.corners.push_back({slot_of(a), slot_of(b), slot_of(c)});
  }
}

}  // namespace

Fabric::Fabric(std::vector<std::shared_ptr<const Panel>> given) : panels(std::move(given)) {
  for (const auto& panel : panels) {
    append(*panel);
    weave(*panel);
  }
  closed_fan = find_closed_fans(rest.size(), triangles);
  shape = abut::mesh(rest, triangles, {.threads = 1});
  cut_patches(mesh().tree().nodes[0].child[0]);
  for (Patch& patch : patches) index_corners(patch, *this);
}

void Fabric::append(const Panel& panel) {
  const auto first = static_cast<Index>(rest.size());
  rest.insert(rest.end(), panel.surface.vertices.begin(), panel.surface.vertices.end());
  panel_of.resize(rest.size(), static_cast<Index>(first_particle.size()));
  first_particle.push_back(first);
  thickness.resize(rest.size(), panel.thickness);
  most_thickness = std::max(most_thickness, panel.thickness);
  root_friction.resize(rest.size(), std::sqrt(panel.given.friction));
  mass.resize(rest.size());
  for (const auto& [a, b, c] : panel.surface.triangles) {
    const Triangle& t = triangles.emplace_back(Triangle{first + a, first + b, first + c});
    const double area = length(cross(rest[t[1]] - rest[t[0]], rest[t[2]] - rest[t[0]])) / 2;
    for (const Index corner : t) mass[corner] += panel.given.density * area / 3;
  }
  for (std::size_t i = first; i < rest.size(); ++i) inverse_mass.push_back(1 / mass[i]);
  for (const Index pin : panel.given.pinned) {
    if (panel.particle_of[pin] != no_index) inverse_mass[first + panel.particle_of[pin]] = 0;
  }
}

void Fabric::weave(const Panel& panel) {
  const Index first = first_particle.back(), end = static_cast<Index>(rest.size());
  const Index count = (end - first + block_size - 1) / block_size;
  const Index size = (end - first + count - 1) / count;
  // The seams come after the blocks.
  std::vector<std::vector<Thread>> threads(count + 1);
  std::vector<std::vector<Hinge>> hinges(count + 1);
  const auto home = [&](const auto& particles) {
    const auto [low, high] = std::ranges::minmax(particles);
    return (low - first) / size == (high - first) / size ? (low - first) / size : count;
  };
  const std::vector<Triangle> sides = sorted_sides(panel.surface.triangles, first);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto [a, b, tip] = sides[i];
    if (i > 0 && sides[i - 1][0] == a && sides[i - 1][1] == b) {
      const Hinge hinge = hinge_on({a, b, sides[i - 1][2], tip}, *this);
      if (panel.given.bending > 0) hinges[home(hinge.particle)].push_back(hinge);
    } else if (const double give = inverse_mass[a] + inverse_mass[b]; give > 0) {
      const Vec3 edge = rest[b] - rest[a];
      const Thread thread{{a, b}, dot(edge, edge), inverse_mass[a] / give};
      threads[home(thread.particle)].push_back(thread);
    }
  }
  for (Index i = 0; i < count; ++i) {
    blocks.push_back({panel_of[first],
                      std::min(first + i * size, end),
                      std::min(first + (i + 1) * size, end),
                      {threads[i], hinges[i]}});
  }
  seams.emplace_back(threads[count], hinges[count]);
}

void Fabric::cut_patches(Link link) {
  const BoxTree<float>& tree = mesh().tree();
  if (!link.is_leaf()) {
    if (patches.empty() || !patches.back().leaves.empty()) patches.emplace_back();
    for (int lane = 0; lane < link.count(); ++lane)
      cut_patches(tree.nodes[link.index()].child[lane]);
    return;
  }
  if (patches.empty() || patches.back().triangles.size() + link.count() > Patch::most_triangles)
    patches.emplace_back();
  patches.back().leaves.push_back(link);
  for (int lane = 0; lane < link.count(); ++lane)
    patches.back().triangles.push_back(tree.leaves[link.index()].triangle[lane]);
}

}  // namespace abut::detail::drape
