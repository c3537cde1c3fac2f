#include "convex/manifold.hpp"

#include <numbers>

#include "convex/rods.hpp"
#include "math/orientation.hpp"

namespace abut::detail {
namespace {

// A corner of a clipped polygon, named by the two edges that meet there.
struct PatchCorner {
  Vec3 at;
  std::uint32_t edge_in, edge_out;
};

// A list whose room is made beforehand, so that adding to it takes no branch. It is kept between
// queries, so that they don't allocate.
template <class Item>
class Scratch {
 public:
  void reset(std::size_t room) {
    if (items_.size() < room) items_.resize(2 * room);
    end_ = items_.data();
  }
  void add(const Item& item) { *end_++ = item; }
  void add_if(bool wanted, const Item& item) {
    *end_ = item;
    end_ += wanted ? 1 : 0;
  }

  Item* begin() { return items_.data(); }
  Item* end() { return end_; }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return end_; }
  const Item& operator[](std::size_t i) const { return items_[i]; }
  std::size_t size() const { return end_ - items_.data(); }

 private:
  std::vector<Item> items_;
  Item* end_ = nullptr;
};

// The flat part of a core that looks most along some direction: a polygon, a segment or nothing.
struct Patch {
  void add(Vec3 point) {
    const auto index = static_cast<std::uint32_t>(corners.size());
    corners.add({point, index, index + 1});
  }

  Scratch<PatchCorner> corners;
  Vec3 normal;
  std::uint32_t id = 0;
};

struct ClipSpace {
  std::array<Patch, 2> patch;
  Scratch<PatchCorner> spare;
  Scratch<ManifoldPoint> found;
};

ClipSpace& clip_space() {
  thread_local ClipSpace space;
  return space;
}

constexpr int disc_sides = 16;

void add_disc(Patch& patch, double radius, double z, double outward) {
  constexpr int sides = disc_sides;
  static const std::array<Vec3, sides> circle = [] {
    std::array<Vec3, sides> points;
    for (int i = 0; i < sides; ++i)
      points[i] = Pose::from_rpy({}, {0, 0, 2 * std::numbers::pi * i / sides}).apply({1, 0, 0});
    return points;
  }();
  for (const Vec3& point : circle) patch.add(point * radius + Vec3{0, 0, z});
  patch.normal = {0, 0, outward};
  patch.id = outward > 0 ? 1 : 2;
}

void add_box_face(Patch& patch, const Core& box, Vec3 d) {
  const int axis = longest_axis(d);
  const std::uint32_t base = component(d, axis) > 0 ? 1U << axis : 0;
  const std::uint32_t u = 1U << next(axis), v = 1U << previous(axis);
  for (const std::uint32_t corner : {base, base | u, base | u | v, base | v})
    patch.add(box.support(corner, d));
  patch.normal = Mat3().row[axis] * (base != 0 ? 1 : -1);
  patch.id = 2 * axis + (base != 0 ? 1 : 0);
}

void add_hull_face(Patch& patch, const Hull& hull, Vec3 d, std::uint32_t top) {
  if (hull.faces().empty()) {
    patch.corners.reset(hull.vertices().size());
    for (const Vec3& end : hull.vertices()) patch.add(end);
    return;
  }
  patch.id = hull.face_toward(d, top != no_hint ? top : hull.furthest(d, no_hint));
  patch.normal = hull.faces()[patch.id].normal;
  patch.corners.reset(hull.faces()[patch.id].corners.size());
  for (const std::uint32_t corner : hull.faces()[patch.id].corners)
    patch.add(hull.vertices()[corner]);
}

void add_round_side(Patch& patch, const Core& core, Vec3 d) {
  using Kind = Core::Kind;
  const double sideways = std::sqrt(d.x * d.x + d.y * d.y);
  // How squarely d meets the slanting side.
  const double side = core.kind == Kind::cone
                          ? (2 * core.half.z * sideways + core.half.x * d.z) /
                                (std::hypot(2 * core.half.z, core.half.x) + least_size)
                          : sideways;
  if (core.kind != Kind::segment && -d.z > side) {
    add_disc(patch, core.half.x, -core.half.z, -1);
  } else if (core.kind == Kind::cylinder && d.z > side) {
    add_disc(patch, core.half.x, core.half.z, 1);
  } else {
    patch.add(core.support(0, d));
    patch.add(core.support(1, d));
  }
}

// `top` is the piece that reaches furthest along `d`, or no_hint.
void find_patch(const Core& core, Vec3 d, std::uint32_t top, Patch& patch) {
  using Kind = Core::Kind;
  patch.corners.reset(disc_sides);
  patch.id = 0;
  if (core.kind == Kind::box) {
    add_box_face(patch, core, d);
  } else if (core.kind == Kind::triangle) {
    for (const Vec3& corner : *core.corners) patch.add(corner);
    patch.normal = exact_normal((*core.corners)[0], (*core.corners)[1], (*core.corners)[2]);
  } else if (core.kind == Kind::hull) {
    add_hull_face(patch, *core.hull, d, top);
  } else if (core.kind != Kind::point && core.kind != Kind::ellipsoid) {
    add_round_side(patch, core, d);
  }
}

// Sutherland and Hodgman's method. A segment stays a segment.
class Clipper {
 public:
  Clipper(Scratch<PatchCorner>& corners, Scratch<PatchCorner>& spare, double slack)
      : corners_(&corners), spare_(&spare), slack_(slack) {}

  const Scratch<PatchCorner>& corners() const { return *corners_; }

  // Keeps what lies over the reference along `n`: between a segment's ends, or inside a polygon.
  void keep_over(const Scratch<PatchCorner>& reference, Vec3 n) {
    constexpr std::uint32_t reference_edge = 1U << 31;
    const std::size_t count = reference.size();
    const auto edge_at = [&](std::size_t i) {
      return reference[i + 1 == count ? 0 : i + 1].at - reference[i].at;
    };
    double area = 0, longest_square = 0;
    for (std::size_t i = 0; i < count; ++i) {
      area += dot(cross(reference[i].at - reference[0].at, edge_at(i)), n);
      longest_square = std::max(longest_square, dot(edge_at(i), edge_at(i)));
    }
    const Vec3 up = n * std::copysign(1.0, area);
    for (std::uint32_t i = 0; count > 2 && i < count; ++i)
      keep_behind(reference[i].at, cross(edge_at(i), up), reference_edge | i);
    if (std::abs(area) > longest_square / 16) return;
    // These are a segment's ends. They also stop the slack from drawing out a sliver's tips.
    std::size_t longest = 0;
    while (longest + 1 < count && dot(edge_at(longest), edge_at(longest)) < longest_square)
      ++longest;
    const Vec3 edge = edge_at(longest), flat = edge - n * dot(n, edge);
    const Vec3 along = count == 2 || flat == Vec3{} ? edge : flat;
    const auto [first, last] = std::ranges::minmax(
        reference, {}, [along](const PatchCorner& c) { return dot(along, c.at); });
    keep_behind(first.at, -along, ~0U);
    keep_behind(last.at, along, ~1U);
  }

 private:
  // `outward` may have any length.
  void keep_behind(Vec3 origin, Vec3 outward, std::uint32_t edge) {
    const Scratch<PatchCorner>& corners = *corners_;
    const std::size_t count = corners.size();
    if (count == 0) return;
    const double slack = slack_ * max_norm(outward);
    spare_->reset(2 * count + 1);
    double start = dot(outward, corners[0].at - origin);
    for (std::size_t i = 0; i < count; ++i) {
      const PatchCorner &from = corners[i], &to = corners[i + 1 == count ? 0 : i + 1];
      const double end = dot(outward, to.at - origin);
      const bool starts_in = start <= slack, crosses = starts_in != (end <= slack);
      spare_->add_if(starts_in, from);
      // Without a crossing the share may be NaN, and the point is not kept.
      const double share = std::min(std::max(start / (start - end), 0.0), 1.0);
      const std::uint32_t swap = (edge ^ from.edge_out) & -static_cast<std::uint32_t>(starts_in);
      spare_->add_if(crosses & (count != 2 || i == 0),
                     {from.at + (to.at - from.at) * share, edge ^ swap, from.edge_out ^ swap});
      start = end;
    }
    std::swap(corners_, spare_);
  }

  Scratch<PatchCorner>*corners_, *spare_;
  double slack_;
};

std::uint64_t mixed_id(std::initializer_list<std::uint32_t> parts) {
  std::uint64_t id = 1;
  for (const std::uint32_t part : parts) id = (id ^ id >> 29 ^ part) * 0x9e3779b97f4a7c15;
  return id;
}

// The deepest point, the furthest from it, and the furthest on each side of those two. A later
// candidate must win by the tolerance, so that the choice doesn't flicker between equals.
Manifold choose_four(const Scratch<ManifoldPoint>& found, const Separation& separation,
                     double tolerance) {
  Manifold manifold;
  const auto take = [&](double least, auto score) {
    std::size_t best = found.size();
    for (std::size_t i = 0; i < found.size(); ++i) {
      const double value = score(found[i]);
      const bool wins = value > least + tolerance;
      best ^= (best ^ i) & -static_cast<std::size_t>(wins);
      least = std::array{least, value}[wins ? 1 : 0];
    }
    if (best < found.size()) manifold.points[manifold.count++] = found[best];
    return best < found.size();
  };
  if (!take(-separation.distance - 2 * tolerance,
            [](const ManifoldPoint& p) { return -p.separation; })) {
    manifold.points[manifold.count++] = {separation.point_a, separation.point_b,
                                         separation.distance, 0};
  } else if (found.size() == 1) {
    return manifold;
  }
  const Vec3 first = manifold.points[0].point_a;
  if (!take(0, [&](const ManifoldPoint& p) { return length(p.point_a - first); })) return manifold;
  const Vec3 line = manifold.points[1].point_a - first;
  const Vec3 side = cross(line, separation.normal) * (1 / (length(line) + least_size));
  for (const double sign : {1.0, -1.0}) {
    take(0, [&](const ManifoldPoint& p) { return sign * dot(side, p.point_a - first); });
  }
  return manifold;
}

bool are_skew(const Patch& a, const Patch& b, Vec3 n) {
  if (a.corners.size() != 2 || b.corners.size() != 2) return false;
  const Vec3 first = a.corners[1].at - a.corners[0].at, second = b.corners[1].at - b.corners[0].at;
  return std::abs(dot(cross(first, second), n)) >
         RodPair::skew_sine * length(first) * length(second);
}

}  // namespace

Manifold clip_faces(const Difference& difference, const Separation& separation, double limit,
                    double tolerance) {
  auto& [patch, spare, found] = clip_space();
  found.reset(0);
  const Vec3 n = separation.normal;
  find_patch(difference.a(), n, separation.top.a, patch[0]);
  if (patch[0].corners.size() >= 2)
    find_patch(difference.b(), difference.toward_a(n), separation.top.b, patch[1]);
  if (patch[0].corners.size() < 2 || patch[1].corners.size() < 2)
    return choose_four(found, separation, tolerance);
  for (PatchCorner& corner : patch[1].corners) corner.at = difference.b_in_a().apply(corner.at);
  patch[1].normal = difference.b_in_a().rotation * patch[1].normal;

  // The face that is squarer to the normal is the reference. Two segments need none.
  const auto squareness = [n](const Patch& p) {
    return p.corners.size() > 2 ? std::abs(dot(p.normal, n)) : 0;
  };
  constexpr double preference = 1e-3, least_squareness = 0.2;
  const std::uint32_t side = squareness(patch[1]) > squareness(patch[0]) + preference ? 1 : 0;
  const Patch& reference = patch[side];
  const Vec3 origin = reference.corners[0].at, edge = reference.corners[1].at - origin;
  const bool is_segment = reference.corners.size() == 2;
  if (is_segment ? edge == Vec3{} || are_skew(patch[0], patch[1], n)
                 : squareness(reference) < least_squareness)
    return choose_four(found, separation, tolerance);

  // The slack is measured across the normal, and is longer on a slanting face and at a corner.
  const double slack = tolerance / 4 * (is_segment ? 1 : squareness(reference));
  Clipper incident(patch[1 - side].corners, spare, slack);
  incident.keep_over(reference.corners, n);
  found.reset(incident.corners().size() + 1);
  // A point's foot is the point less its height, by this vector, times n; or else is along it.
  const Vec3 across = is_segment ? unit(edge) : reference.normal * (1 / dot(reference.normal, n));
  for (const auto& [point, edge_in, edge_out] : incident.corners()) {
    const double height = dot(across, point - origin);
    const Vec3 foot = is_segment ? origin + across * height : point - n * height;
    constexpr double parallel = 1e-3;  // Segments further out of line than this touch at one point.
    if (is_segment && length(cross(point - foot, n)) > parallel * length(edge)) continue;
    const Vec3 on_a = (side == 0 ? foot : point) + n * difference.a().radius;
    const Vec3 on_b = (side == 0 ? point : foot) - n * difference.b().radius;
    const double gap = dot(on_b - on_a, n);
    found.add_if(gap <= limit,
                 {on_a, on_b, gap, mixed_id({side, patch[0].id, patch[1].id, edge_in, edge_out})});
  }
  return choose_four(found, separation, tolerance);
}

Manifold clip_to_plane(const Core& core, const Separation& separation, double limit,
                       double tolerance) {
  Patch& patch = clip_space().patch[0];
  Scratch<ManifoldPoint>& found = clip_space().found;
  const Vec3 n = separation.normal;
  find_patch(core, -n, no_hint, patch);
  found.reset(patch.corners.size() + 1);
  for (const PatchCorner& corner : patch.corners) {
    const Vec3 on_b = corner.at - n * core.radius;
    const double gap = dot(n, on_b - separation.point_a);
    found.add_if(gap <= limit, {on_b - n * gap, on_b, gap, mixed_id({patch.id, corner.edge_in})});
  }
  return choose_four(found, separation, tolerance);
}

}  // namespace abut::detail
