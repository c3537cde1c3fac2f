#include "abut/query.hpp"
#include "harness/contender.hpp"

namespace abut::bench {
namespace {

class Abut {
 public:
  void build(const MeshData& a, const MeshData& b) {
    a_ = mesh(a.vertices, a.triangles, {.threads = 1});
    b_ = mesh(b.vertices, b.triangles, {.threads = 1});
  }
  std::size_t bytes() const { return memory_bytes(a_) + memory_bytes(b_); }
  static Pose place(const Pose& pose) { return pose; }

  double answer(Query query, const Pose& pose, double margin, TrianglePairs* witnesses) const {
    if (query == Query::pairs) {
      Intersection found = intersection(a_, origin_, b_, pose, {.segments = false});
      const auto count = static_cast<double>(found.triangle_pairs.size());
      if (witnesses != nullptr) *witnesses = std::move(found.triangle_pairs);
      return count;
    }
    if (witnesses != nullptr) {
      const Distance nearest = distance(a_, origin_, b_, pose);
      *witnesses = {{nearest.feature_a.element, nearest.feature_b.element}};
    }
    if (query == Query::distance) return distance(a_, origin_, b_, pose).distance;
    if (query == Query::within) return within(a_, origin_, b_, pose, margin) ? 1 : 0;
    return collide(a_, origin_, b_, pose) ? 1 : 0;
  }

 private:
  Shape a_, b_;
  Pose origin_;
};

}  // namespace
}  // namespace abut::bench

int main() { return abut::bench::serve(abut::bench::Abut()); }
