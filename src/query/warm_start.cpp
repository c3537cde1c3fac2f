#include "query/warm_start.hpp"

#include <numbers>

namespace abut {

Cache::Cache() = default;
Cache::Cache(const Cache& other) { *this = other; }
Cache::Cache(Cache&& other) noexcept = default;
Cache& Cache::operator=(Cache&& other) noexcept = default;
Cache::~Cache() = default;

Cache& Cache::operator=(const Cache& other) {
  if (this != &other) {
    state_ = other.state_ ? std::make_unique<detail::WarmStart>(*other.state_) : nullptr;
  }
  return *this;
}

void Cache::clear() {
  if (state_) *state_ = {};
}

namespace detail {
namespace {

// The difference of two rotations stretches a vector by at most its Frobenius norm over √2.
double travel(const Relation& from, const MeshPair& pair) {
  const Relation& to = pair.relation();
  double squares = 0;
  for (int i = 0; i < 3; ++i) {
    const Vec3 change = to.rotation.row[i] - from.rotation.row[i];
    squares += dot(change, change);
  }
  return std::sqrt(squares) / std::numbers::sqrt2 * pair.b().tree().extent.reach +
         length(to.offset - from.offset) + from.padding<double>() + to.padding<double>();
}

}  // namespace

WarmStart* WarmStart::of(Cache* cache, const Shape& a, const Shape& b) {
  const std::array shapes{Access::geometry(a).get(), Access::geometry(b).get()};
  if (cache == nullptr ||
      std::max(shapes[0]->kind(), shapes[1]->kind()) == Geometry::Kind::compound)
    return nullptr;
  return &claim(*cache, a, b);
}

WarmStart& WarmStart::claim(Cache& cache, const Shape& a, const Shape& b) {
  const std::array shapes{Access::geometry(a).get(), Access::geometry(b).get()};
  std::unique_ptr<WarmStart>& state = Access::state(cache);
  if (!state) state = std::make_unique<WarmStart>();
  if (state->shapes != shapes) {
    *state = {};
    state->held = {Access::geometry(a), Access::geometry(b)};
    state->shapes = shapes;
  }
  return *state;
}

double WarmStart::clearance_at(const MeshPair& now) const {
  return proved_at ? clearance - travel(*proved_at, now) : 0;
}

void WarmStart::prove_clearance(const MeshPair& now, double distance) {
  proved_at = now.relation();
  clearance = distance;
}

double WarmStart::take_step(const MeshPair& now) {
  const double step = last_seen ? travel(*last_seen, now) : infinity;
  last_seen = now.relation();
  return step;
}

}  // namespace detail
}  // namespace abut
