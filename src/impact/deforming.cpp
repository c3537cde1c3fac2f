#include "impact/deforming.hpp"

#include "impact/leaf_sweep.hpp"
#include "impact/triangle_impacts.hpp"
#include "math/parallel.hpp"
#include "simd/moving_walks.hpp"

namespace abut::detail {
namespace {

// Fewer take less time than waking a thread does.
constexpr std::size_t triangles_for_threads = 1024;

// A deforming triangle as a convex piece. Its frame lies in its plane and goes with its middle, so
// that its box is tight.
struct LooseTriangle {
  explicit LooseTriangle(const MovingTriangle& triangle) {
    const auto& [start, end] = triangle.at;
    const Mat3 axes =
        axes_along(start[1] - start[0] == Vec3{} ? start[2] - start[0] : start[1] - start[0],
                   start[2] - start[0]);
    const Vec3 velocity = ((end[0] - start[0]) + (end[1] - start[1]) + (end[2] - start[2])) / 3;
    Aabb box = empty_box;
    for (int i = 0; i < 3; ++i) {
      corners[i] = axes * (start[i] - start[0]);
      creep[i] = axes * ((end[i] - start[i]) - velocity);
      box = including(including(box, corners[i]), corners[i] + creep[i]);
    }
    core = {Core::Kind::triangle,
            (box.lo + box.hi) / 2,
            (box.hi - box.lo) / 2,
            triangle.error,
            length(highest(box.hi, -box.lo)),
            nullptr,
            &corners};
    leaf = {nullptr,
            &core,
            {start[0], velocity, {}, {transposed(axes)}},
            triangle.feature,
            triangle.corners,
            &creep,
            &triangle};
  }
  LooseTriangle(const LooseTriangle&) = delete;
  LooseTriangle& operator=(const LooseTriangle&) = delete;

  Corners corners, creep;
  Core core;
  MovingLeaf leaf;
};

class PairTester final : public SweepVisitor {
 public:
  PairTester(const DeformingMesh& a, const DeformingMesh& b, const ImpactOptions& options,
             Findings& findings)
      : a_(a), b_(b), options_(options), findings_(findings) {}
  ~PairTester() { findings_.count(counters, options_.counters); }

  // Within one mesh the lower triangle is a, whatever its tree is like. A walk ends at its own
  // first impact at time 0, and never at another thread's, which would make the answer a race.
  double visit(std::uint32_t i, std::uint32_t j) override {
    const bool one_mesh = &a_ == &b_;
    if (one_mesh && j < i) std::swap(i, j);
    TriangleImpacts tests(options_, findings_, counters);
    tests.run(a_.triangle(i), b_.triangle(j), one_mesh);
    return tests.settled() ? -1 : findings_.limit();
  }

  Counters counters;

 private:
  const DeformingMesh &a_, &b_;
  const ImpactOptions& options_;
  Findings& findings_;
};

}  // namespace

DeformingMesh::DeformingMesh(const Sweep& sweep, const Mover& mover)
    : mesh_(*mesh_of(sweep.shape)) {
  for (int end = 0; end < 2; ++end) {
    const Mesh& mesh = end == 1 && sweep.end_shape ? *mesh_of(*sweep.end_shape) : mesh_;
    at_[end] = mesh.given_vertices(placed_[end]);
    const Pose& given = end == 1 && sweep.end_pose ? *sweep.end_pose : sweep.pose;
    const bool driven = end == 1 && sweep.velocity;
    const Mat3 rotation = driven ? mover.at(1).axes : rotation_of(given);
    const Vec3 shift = driven ? mover.origin + mover.velocity : given.xyz();
    if (rotation == Mat3{} && shift == Vec3{} && !(driven && mover.spins())) continue;
    placed_[end].resize(at_[end].size());
    std::ranges::transform(at_[end], placed_[end].begin(),
                           [&](Vec3 vertex) { return rotation * vertex + shift; });
    at_[end] = placed_[end];
    const Aabb& own = mesh.own_bounds();
    const double reach = sum_norm(highest(own.hi, -own.lo));
    error_ =
        std::max(error_, driven ? mover.error(reach) : 5 * roundoff * (reach + sum_norm(shift)));
  }
}

std::array<Aabb, 2> DeformingMesh::bounds() const {
  const std::span<const Triangle> triangles = mesh_.wiring().triangles();
  return {box_of_corners(at_[0], triangles), box_of_corners(at_[1], triangles)};
}

void sweep_deforming(const DeformingMesh& a, const DeformingMesh& b, const ImpactOptions& options,
                     Findings& findings) {
  const bool one_mesh = &a == &b;
  if (constexpr std::size_t few_pairs = 4; a.size() * b.size() <= few_pairs) {
    PairTester tester(a, b, options, findings);
    for (std::uint32_t i = 0; i < a.size(); ++i) {
      for (std::uint32_t j = one_mesh ? i + 1 : 0; j < b.size(); ++j) tester.visit(i, j);
    }
    return;
  }
  const std::array first = a.bounds(), second = one_mesh ? first : b.bounds();
  const MovingFrame frame({joined(first[0], second[0]), joined(first[1], second[1])},
                          (options.margin + a.error() + b.error()) / 2);
  const bool large = a.size() + b.size() > triangles_for_threads;
  with_threads(large ? options.threads : 1, [&] {
    MovingTree tree_a, tree_b;
    tree_a.fit(a.mesh().tree(), a.mesh().wiring().triangles(), a.vertices(), frame);
    if (!one_mesh) tree_b.fit(b.mesh().tree(), b.mesh().wiring().triangles(), b.vertices(), frame);
    const MovingTrees trees{tree_a, one_mesh ? tree_a : tree_b};
    Counters dividing;
    const std::vector<LinkPair> parts = divide_walk(trees, large ? 512 : 1, dividing);
    findings.count(dividing, options.counters);
    parallel_for(parts.size(), [&](std::size_t begin, std::size_t end) {
      PairTester tester(a, b, options, findings);
      for (std::size_t i = begin; i < end; ++i)
        visit_moving(trees, parts[i], findings.limit(), tester, tester.counters);
    });
  });
}

void sweep_deforming(const DeformingMesh& mesh, const MovingLeaf& rigid, bool swapped,
                     const ImpactOptions& options, Findings& findings) {
  const Aabb reach = swept_bounds(*rigid.geometry, rigid.mover, options.margin + mesh.error());
  with_threads(mesh.size() > triangles_for_threads ? options.threads : 1, [&] {
    parallel_for(mesh.size(), [&](std::size_t begin, std::size_t end) {
      Counters counters{.volume_tests = end - begin};
      LeafSweep sweep(options, findings, counters);
      for (std::size_t i = begin; i < end; ++i) {
        const MovingTriangle triangle = mesh.triangle(static_cast<std::uint32_t>(i));
        Aabb box = empty_box;
        for (int k = 0; k < 3; ++k)
          box = including(including(box, triangle.at[0][k]), triangle.at[1][k]);
        if (!overlap(box, reach)) continue;
        const LooseTriangle loose(triangle);
        swapped ? sweep.run(rigid, loose.leaf) : sweep.run(loose.leaf, rigid);
      }
      findings.count(counters, options.counters);
    });
  });
}

}  // namespace abut::detail
