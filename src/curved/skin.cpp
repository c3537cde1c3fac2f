#include "curved/skin.hpp"

#include <queue>
#include <tuple>
#include <utility>

namespace abut::detail {
namespace {

bool uses_point(const Triangle& corners, std::uint32_t point) {
  return corners[0] == point || corners[1] == point || corners[2] == point;
}

// Zero if there is none.
Vec3 direction_of(Vec3 gradient) { return gradient / (steepness_of(gradient) + least_size); }

}  // namespace

// The middle of a triangle sags by up to 4/3 as much as its edges.
Skin::Skin(Patchwork patchwork, double tolerance)
    : work_(std::move(patchwork)),
      tolerance_(tolerance),
      most_sag_(0.75 * tolerance),
      fans_(work_.points.size()) {
  for (Index face = 0; face < work_.faces.size(); ++face) {
    for (const Index corner : work_.faces[face].corners) fans_[corner].push_back(face);
  }
  for (Index point = 0; point < fans_.size(); ++point) settle(point);
  remove_points(true);
}

// By Newton's shortest steps. Where walls are tangent, each only halves the distance.
std::optional<Vec3> Skin::projected(Vec3 point, std::span<const Index> walls, double reach) const {
  constexpr int most_steps = 30;
  const Vec3 start = point;
  for (int round = 0; length(point - start) <= reach; ++round) {
    std::array<Vec3, 3> spent{};
    std::size_t count = 0;
    Vec3 step{};
    double worst = 0;
    for (const Index wall : walls) {
      const Jet jet = work_.formula.walls[wall].at(point);
      const double height = jet.value / steepness_of(jet.gradient);
      if (!std::isfinite(height)) return std::nullopt;
      worst = std::max(worst, std::abs(height));
      const Vec3 normal = direction_of(jet.gradient);
      Vec3 free = normal;
      for (const Vec3& used : spent) free = free - used * dot(used, free);
      if (count == 3 || dot(free, free) < 1e-14) continue;
      step = step - free * ((height + dot(normal, step)) / dot(free, free));
      spent[count++] = direction_of(free);
    }
    if (worst <= work_.noise * (round < most_steps ? 1 : 1e4)) return point;
    if (round == most_steps) break;
    point = point + step;
  }
  return std::nullopt;
}

// Walls may cross only as interpolated. The point then goes on one that bounds the solid there.
void Skin::settle(Index point) {
  std::vector<Index> walls;
  for (const Index face : fans_[point]) {
    const Index wall = work_.faces[face].side.wall;
    if (std::ranges::find(walls, wall) == walls.end()) walls.push_back(wall);
  }
  auto& [at, span] = work_.points[point];
  std::optional<Vec3> found = projected(at, walls, 2 * span);
  for (std::size_t i = 0; !found && i < walls.size(); ++i) {
    found = projected(at, {&walls[i], 1}, span);
    if (found && work_.formula.holds(*found, 1e4 * work_.noise) != Truth::maybe) found.reset();
  }
  at = found.value_or(at);
}

std::optional<Skin::Point> Skin::midpoint(const Point& a, const Point& b, WallPair walls) const {
  if (a.span == 0 || b.span == 0) return std::nullopt;
  const WallPair sorted{std::min(walls[0], walls[1]), std::max(walls[0], walls[1])};
  const std::optional<Vec3> at = projected(
      (a.at + b.at) / 2, {sorted.data(), walls[0] == walls[1] ? 1U : 2U}, length(b.at - a.at) / 2);
  if (!at) return std::nullopt;
  return Point{*at, std::min(a.span, b.span)};
}

Skin::WallPair Skin::walls_along(Index a, Index b) const {
  WallPair walls{~Index{0}, 0};
  for (const Index i : fans_[a].size() < fans_[b].size() ? fans_[a] : fans_[b]) {
    const auto& [corners, side] = work_.faces[i];
    if (!uses_point(corners, a) || !uses_point(corners, b)) continue;
    walls = {std::min(walls[0], side.wall), std::max(walls[1], side.wall)};
  }
  return walls;
}

// How far a chord strays from a wall. An expression's may also wave or twist, which shows in the
// normals at its ends.
double Skin::sag(Vec3 a, Vec3 b, Index wall) const {
  const Wall& own = work_.formula.walls[wall];
  if (own.kind == Wall::Kind::plane) return 0;
  const Jet jet = own.at((a + b) / 2);
  const double height = std::abs(jet.value) / steepness_of(jet.gradient);
  if (!own.function) return height;
  const Vec3 m = direction_of(own.at(a).gradient), n = direction_of(own.at(b).gradient);
  return std::max({height, (std::abs(dot(m, b - a)) + std::abs(dot(n, b - a))) / 8,
                   length(m - n) * length(b - a) / 12});
}

// Fills `ring_` in order, if the point's faces form one loop that has no corner.
bool Skin::find_ring(Index point) {
  constexpr std::size_t most_spokes = 64;
  const std::size_t count = fans_[point].size();
  if (count < 3 || count > most_spokes) return false;
  ring_.clear();
  for (const Index face : fans_[point]) {
    const auto& [corners, side] = work_.faces[face];
    const int i = corners[0] == point ? 0 : (corners[1] == point ? 1 : 2);
    ring_.push_back({corners[next(i)], corners[previous(i)], side});
  }
  int creases = 0;
  for (auto spoke = ring_.begin(); spoke != ring_.end(); ++spoke) {
    if (std::ranges::count(ring_, spoke->to, &Spoke::from) != 1) return false;
    const auto after = std::ranges::find(ring_, spoke->to, &Spoke::from);
    if (after->side != spoke->side) ++creases;
    if (spoke + 1 == ring_.end()) return after == ring_.begin() && creases <= 2;
    if (after <= spoke) return false;
    std::iter_swap(spoke + 1, after);
  }
  return false;
}

// The area of the faces from `hub` to the ring, weighted by how badly they lie along their walls.
double Skin::folding(Index hub, double least_area) const {
  constexpr double least_cosine = 0.9;
  const Vec3 at = work_.points[hub].at;
  double sum = 0;
  for (const auto& [from, to, side] : ring_) {
    if (from == hub || to == hub) continue;
    const Vec3 a = work_.points[from].at, b = work_.points[to].at, area = cross(a - at, b - at);
    const Vec3 normal = direction_of(work_.formula.at(side, (at + a + b) / 3).gradient);
    sum += std::max(0.0, least_cosine * length(area) - dot(area, normal) + least_area);
  }
  return sum;
}

// A small hole stays round, and no edge spans more of an expression than bounds have vouched for.
bool Skin::may_join(Index a, Index b, Index wall) const {
  constexpr double least_cosine = 0.85;
  const Wall& own = work_.formula.walls[wall];
  if (own.kind == Wall::Kind::plane) return true;
  const Point &p = work_.points[a], &q = work_.points[b];
  if (own.function && length(q.at - p.at) > 3 * std::min(p.span, q.span)) return false;
  return sag(p.at, q.at, wall) <= most_sag_ &&
         dot(direction_of(own.at(p.at).gradient), direction_of(own.at(q.at).gradient)) >=
             least_cosine;
}

bool Skin::may_merge(Index point, std::size_t spoke, bool is_sliver) const {
  const std::size_t count = ring_.size();
  const Index target = ring_[spoke].from;
  for (std::size_t i = 1; i < count; ++i) {
    const Spoke &before = ring_[(spoke + i - 1) % count], &own = ring_[(spoke + i) % count];
    const bool is_new = i > 1 && i + 1 < count, is_crease = before.side != own.side;
    const auto has_it = [&](Index face) { return uses_point(work_.faces[face].corners, own.from); };
    if (is_new && std::ranges::any_of(fans_[target], has_it)) return false;
    if (is_crease && !may_join(target, own.from, before.side.wall)) return false;
    if ((is_crease || (is_new && !is_sliver)) && !may_join(target, own.from, own.side.wall)) {
      return false;
    }
  }
  const Vec3 across = work_.points[ring_[count / 2].from].at - work_.points[ring_[0].from].at;
  const double least_area = 1e-9 * dot(across, across) + length(across) * work_.noise;
  return folding(target, least_area) <= folding(point, least_area);
}

// The nearest neighbour that will do. A point on a crease moves only along it.
std::optional<Skin::Index> Skin::merge_target(Index point, bool slivers_only) {
  constexpr std::size_t most_faces = 48;
  if (!find_ring(point)) return std::nullopt;
  const Point& own = work_.points[point];
  const bool on_crease =
      std::ranges::any_of(ring_, [&](const Spoke& spoke) { return spoke.side != ring_[0].side; });
  std::vector<std::pair<double, std::size_t>> choices;
  for (std::size_t i = 0; i < ring_.size(); ++i) {
    if (on_crease && ring_[i].side == ring_[i == 0 ? ring_.size() - 1 : i - 1].side) continue;
    const double distance = length(work_.points[ring_[i].from].at - own.at);
    if (slivers_only && !(distance < 0.4 * own.span)) continue;
    if (fans_[ring_[i].from].size() <= most_faces) choices.emplace_back(distance, i);
  }
  std::ranges::sort(choices);
  for (const auto& [distance, i] : choices) {
    if (may_merge(point, i, slivers_only)) return ring_[i].from;
  }
  return std::nullopt;
}

void Skin::merge(Index point, Index target) {
  for (const Index face : std::exchange(fans_[point], {})) {
    Triangle& corners = work_.faces[face].corners;
    if (uses_point(corners, target)) {
      for (const Index corner : corners) std::erase(fans_[corner], face);
      corners = {target, target, target};
    } else {
      std::ranges::replace(corners, point, target);
      fans_[target].push_back(face);
    }
  }
}

// A point that has just taken in another waits for the next pass, which keeps the mesh even.
void Skin::remove_points(bool slivers_only) {
  std::vector<int> due(fans_.size());
  for (int pass = 0, last = 0; pass <= last; ++pass) {
    for (Index point = 0; point < fans_.size(); ++point) {
      if (due[point] != pass) continue;
      const std::optional<Index> target = merge_target(point, slivers_only);
      if (!target) continue;
      merge(point, *target);
      last = pass + 1;
      for (const Spoke& spoke : ring_) {
        if (spoke.from < point || spoke.from == *target || due[spoke.from] < pass) {
          due[spoke.from] = last;
        }
      }
    }
  }
}

void Skin::split(Index a, Index b, const Point& middle) {
  const auto added = static_cast<Index>(fans_.size());
  work_.points.push_back(middle);
  fans_.emplace_back().reserve(6);
  for (Index& face : fans_[b]) {
    if (!uses_point(work_.faces[face].corners, a)) continue;
    Face far = work_.faces[face];
    std::ranges::replace(work_.faces[face].corners, b, added);
    std::ranges::replace(far.corners, a, added);
    fans_[added].push_back(face);
    face = static_cast<Index>(work_.faces.size());
    work_.faces.push_back(far);
    for (const Index corner : far.corners) {
      if (corner != b) fans_[corner].push_back(face);
    }
  }
}

void Skin::refine(const BallFilter& wanted) {
  std::priority_queue<std::tuple<double, Index, Index, int>> waiting;
  // Splits soon make only edges that sag less, unless the wall is not smooth. Those are left.
  const auto review = [&](Index a, Index b, double most, int setbacks) {
    constexpr int most_setbacks = 2;
    const WallPair walls = walls_along(a, b);
    const Vec3 p = work_.points[a].at, q = work_.points[b].at;
    const double own =
        std::max(sag(p, q, walls[0]), walls[0] == walls[1] ? 0 : sag(p, q, walls[1]));
    setbacks += own < most ? 0 : 1;
    if (own > most_sag_ && own < infinity && setbacks <= most_setbacks)
      waiting.emplace(own, a, b, setbacks);
  };
  const auto neighbours = [&](Index point) {
    std::vector<Index> all;
    for (const Index face : fans_[point]) {
      for (const Index corner : work_.faces[face].corners) {
        if (corner < point && std::ranges::find(all, corner) == all.end()) all.push_back(corner);
      }
    }
    return all;
  };
  for (Index a = 0; a < fans_.size(); ++a) {
    for (const Index b : neighbours(a)) review(a, b, infinity, 0);
  }
  constexpr std::size_t most_wanted = 500'000;
  while (!waiting.empty() && (!wanted || work_.faces.size() < most_wanted)) {
    const auto [worst, a, b, setbacks] = waiting.top();
    // Once the worst edges are level, the faces grow in number as their sag falls.
    const auto count = static_cast<double>(waiting.size());
    if (!wanted && count > 200'000 && count * worst / (4 * most_sag_) > max_triangles) {
      fail_as_too_fine(tolerance_);
    }
    waiting.pop();
    const std::optional<Point> middle =
        midpoint(work_.points[a], work_.points[b], walls_along(a, b));
    if (!middle || (wanted && !wanted(middle->at, reach_of(a, b, middle->at) + worst))) continue;
    split(a, b, *middle);
    const auto added = static_cast<Index>(fans_.size() - 1);
    for (const Index other : neighbours(added)) review(added, other, 0.98 * worst, setbacks);
  }
}

double Skin::reach_of(Index a, Index b, Vec3 centre) const {
  double reach = 0;
  for (const Index face : fans_[a]) {
    const Triangle& corners = work_.faces[face].corners;
    if (!uses_point(corners, b)) continue;
    for (const Index i : corners) reach = std::max(reach, length(work_.points[i].at - centre));
  }
  return reach;
}

void Skin::for_quarters(int last_level,
                        const std::function<void(int, const Corners&)>& visit) const {
  // Edge i runs from corner i to the next.
  struct Piece {
    int level;
    std::array<Point, 3> corners;
    std::array<WallPair, 3> edges;
  };
  std::vector<Piece> waiting;
  for (const auto& [corners, side] : work_.faces) {
    const auto [a, b, c] = corners;
    if (a == b) continue;
    waiting.push_back({0,
                       {work_.points[a], work_.points[b], work_.points[c]},
                       {walls_along(a, b), walls_along(b, c), walls_along(c, a)}});
    const WallPair inner{side.wall, side.wall};
    while (!waiting.empty()) {
      const auto [level, p, edges] = waiting.back();
      waiting.pop_back();
      visit(level, {p[0].at, p[1].at, p[2].at});
      if (level == last_level) continue;
      std::array<Point, 3> m{};
      for (int i = 0; i < 3; ++i) {
        m[i] =
            midpoint(p[i], p[next(i)], edges[i]).value_or(Point{(p[i].at + p[next(i)].at) / 2, 0});
      }
      waiting.push_back({level + 1, m, {inner, inner, inner}});
      for (int i = 0; i < 3; ++i) {
        waiting.push_back(
            {level + 1, {p[i], m[i], m[previous(i)]}, {edges[i], inner, edges[previous(i)]}});
      }
    }
  }
}

MeshData Skin::triangles(std::size_t walls) const {
  MeshData data;
  std::vector<Index> numbers(fans_.size());
  for (Index point = 0; point < fans_.size(); ++point) {
    numbers[point] = static_cast<Index>(data.vertices.size());
    if (!fans_[point].empty()) data.vertices.push_back(work_.points[point].at);
  }
  for (const Face& face : work_.faces) {
    const auto [a, b, c] = face.corners;
    if (a != b && face.side.wall < walls)
      data.triangles.push_back({numbers[a], numbers[b], numbers[c]});
  }
  return data;
}

}  // namespace abut::detail
