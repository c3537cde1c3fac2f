#include "abut/query.hpp"
#include "convex/shapes.hpp"

namespace abut::bench {
namespace {

struct ConvexAbut {
  void build(const Body& first, const Body& second) {
    a = shape_of(first);
    b = shape_of(second);
  }
  static std::size_t bytes() { return 0; }
  static Pose place(const Pose& pose) { return pose; }

  double answer(Query query, const Pose& pose, double /*margin*/, TrianglePairs* /*witnesses*/) {
    Cache* const start = warm ? &cache : nullptr;
    if (query == Query::collide)
      return collide(a, origin, b, pose, {convex_tolerance, start}) ? 1 : 0;
    if (query == Query::distance)
      return distance(a, origin, b, pose, {convex_tolerance, start}).distance;
    return -contact(a, origin, b, pose, {convex_tolerance, start}).signed_distance;
  }

  Shape a, b;
  Pose origin;
  Cache cache;
  bool warm = false;
};

}  // namespace
}  // namespace abut::bench

int main() { return abut::bench::serve(abut::bench::ConvexAbut()); }
