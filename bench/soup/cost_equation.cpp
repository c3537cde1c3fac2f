#include <fmt/core.h>

#include "sections.hpp"
#include "soup/classic_trees.hpp"
#include "soup/workloads.hpp"

namespace abut::bench {
namespace {

// At the last gap the facets cross. It checks the trees against each other, and is not fitted, as
// the equation has no term for the pairs that are reported.
constexpr std::array shell_gaps{1e-1, 3e-2, 1e-2, 3e-3, 1e-3, 1e-4};
constexpr int shell_levels = 5;

struct Sample {
  double volumes, primitives, seconds;
  std::size_t crossings;
};

template <class Count>
Sample take_sample(Count count) {
  Counters counters;
  const std::size_t crossings = count(counters);
  [[maybe_unused]] volatile std::size_t sink = 0;
  Counters unused;
  return {static_cast<double>(counters.volume_tests), static_cast<double>(counters.primitive_tests),
          least_time([&] { sink = count(unused); }), crossings};
}

template <class Volume>
Sample sample_classic(const MeshData& outer, const MeshData& inner, const Pose& pose) {
  const ClassicTree<Volume> a(outer), b(inner);
  return take_sample([&](Counters& counters) { return a.crossings(b, Placed(pose), counters); });
}

Sample sample_abut(const MeshData& outer, const MeshData& inner, const Pose& pose) {
  const Shape a = mesh(outer.vertices, outer.triangles), b = mesh(inner.vertices, inner.triangles);
  return take_sample([&](Counters& counters) {
    return intersection(a, {}, b, pose, {.counters = &counters, .segments = false})
        .triangle_pairs.size();
  });
}

// Cv and Cp by least squares on the relative error.
std::array<double, 2> fit_costs(const std::vector<Sample>& samples) {
  double vv = 0, vp = 0, pp = 0, v_sum = 0, p_sum = 0;
  for (const Sample& sample : samples) {
    const double v = sample.volumes / sample.seconds, p = sample.primitives / sample.seconds;
    vv += v * v;
    vp += v * p;
    pp += p * p;
    v_sum += v;
    p_sum += p;
  }
  const double determinant = vv * pp - vp * vp;
  return {(v_sum * pp - p_sum * vp) / determinant, (p_sum * vv - v_sum * vp) / determinant};
}

}  // namespace

void fit_cost_equation(Report& report) {
  constexpr std::array names{"spheres", "aligned boxes", "oriented boxes (abut)"};
  const MeshData outer = icosphere(1, shell_levels);
  const Pose pose = random_turns(1)[0];
  std::array<std::vector<Sample>, names.size()> samples;
  for (const double gap : shell_gaps) {
    const MeshData inner = icosphere(1 - gap, shell_levels);
    samples[0].push_back(sample_classic<SphereVolume>(outer, inner, pose));
    samples[1].push_back(sample_classic<AlignedVolume>(outer, inner, pose));
    samples[2].push_back(sample_abut(outer, inner, pose));
    for (const std::vector<Sample>& tree : samples) {
      if (tree.back().crossings != samples[2].back().crossings) {
        report.fail(fmt::format("the trees find different crossings at a gap of {}", gap));
      }
    }
  }
  Table table{"The cost equation",
              {"tree", "gap", "Nv", "Cv, ns", "Np", "Cp, ns", "Nv·Cv + Np·Cp, ms", "measured, ms"}};
  for (std::size_t tree = 0; tree < names.size(); ++tree) {
    samples[tree].pop_back();
    const auto [volume_cost, primitive_cost] = fit_costs(samples[tree]);
    for (std::size_t i = 0; i < samples[tree].size(); ++i) {
      const Sample& s = samples[tree][i];
      table.rows.push_back({names[tree], fmt::format("{:g}%", 100 * shell_gaps[i]), s.volumes,
                            1e9 * volume_cost, s.primitives, 1e9 * primitive_cost,
                            1e3 * (s.volumes * volume_cost + s.primitives * primitive_cost),
                            1e3 * s.seconds});
    }
  }
  report.add(table);
}

}  // namespace abut::bench
