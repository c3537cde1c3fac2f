#include "io/obj_parts.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "io/readers.hpp"

namespace abut::detail {
namespace {

struct Run {
  std::string_view name;
  std::span<const Triangle> triangles;
};

// Exporters state a group again at each change of material, so `join` makes one run of those.
// Objects of one name are distinct.
std::vector<Run> runs_of(std::span<const Triangle> triangles, const std::vector<Heading>& headings,
                         bool join) {
  std::vector<Run> runs;
  std::string_view name;
  std::size_t begin = 0;
  const auto end_at = [&](std::size_t end) {
    if (end == begin) return;
    if (join && !runs.empty() && runs.back().name == name) {
      begin -= runs.back().triangles.size();
      runs.pop_back();
    }
    runs.push_back({name, triangles.subspan(begin, end - begin)});
    begin = end;
  };
  for (const Heading& heading : headings) {
    end_at(heading.first_triangle);
    name = heading.name;
  }
  end_at(triangles.size());
  return runs;
}

// `renumbered` is scratch space with an entry for each vertex.
MeshData extract(const std::vector<Vec3>& vertices, const Run& run,
                 std::vector<std::uint32_t>& renumbered) {
  constexpr std::uint32_t unseen = ~0U;
  std::vector<std::uint32_t> used;
  for (const Triangle& triangle : run.triangles) {
    for (const std::uint32_t v : triangle) renumbered[v] = unseen;
  }
  for (const Triangle& triangle : run.triangles) {
    for (const std::uint32_t v : triangle) {
      if (std::exchange(renumbered[v], 0) == unseen) used.push_back(v);
    }
  }
  std::sort(used.begin(), used.end());
  MeshData part{std::vector<Vec3>(used.size()), {run.triangles.begin(), run.triangles.end()}};
  for (std::uint32_t i = 0; i < used.size(); ++i) {
    part.vertices[i] = vertices[used[i]];
    renumbered[used[i]] = i;
  }
  for (Triangle& triangle : part.triangles) {
    for (std::uint32_t& v : triangle) v = renumbered[v];
  }
  return part;
}

// Patches of one surface often have their own copies of the vertices on a seam, so positions are
// compared too. Closed bodies are no patches, though they may meet at a corner.
bool are_separate_bodies(const std::vector<Vec3>& vertices, const std::vector<Run>& runs) {
  std::vector<const Run*> owner(vertices.size());
  std::vector<std::uint32_t> used;
  for (const Run& run : runs) {
    for (const Triangle& triangle : run.triangles) {
      for (const std::uint32_t v : triangle) {
        const Run* const earlier = std::exchange(owner[v], &run);
        if (earlier == nullptr) used.push_back(v);
        if (earlier != nullptr && earlier != &run) return false;
      }
    }
  }
  std::sort(used.begin(), used.end(), [&](std::uint32_t i, std::uint32_t j) {
    const Vec3 &a = vertices[i], &b = vertices[j];
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
  });
  const auto shared = [&](std::uint32_t i, std::uint32_t j) {
    return vertices[i] == vertices[j] && owner[i] != owner[j];
  };
  if (std::adjacent_find(used.begin(), used.end(), shared) == used.end()) return true;
  std::vector<std::uint32_t> renumbered(vertices.size());
  return std::all_of(runs.begin(), runs.end(), [&](const Run& run) {
    const MeshData body = extract(vertices, run, renumbered);
    return is_closed(body.vertices, body.triangles);
  });
}

}  // namespace

Model divide_into_parts(MeshData mesh, const std::vector<Heading>& objects,
                        const std::vector<Heading>& groups) {
  const bool by_group = objects.empty();
  const std::vector<Run> runs = runs_of(mesh.triangles, by_group ? groups : objects, by_group);
  Model model;
  if (runs.size() <= 1 || (by_group && !are_separate_bodies(mesh.vertices, runs))) {
    add_part(model, runs.size() == 1 ? runs[0].name : "", std::move(mesh));
    return model;
  }
  std::vector<std::uint32_t> renumbered(mesh.vertices.size());
  for (const Run& run : runs) add_part(model, run.name, extract(mesh.vertices, run, renumbered));
  return model;
}

}  // namespace abut::detail
