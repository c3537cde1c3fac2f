#include "dynamics/shared_volume.hpp"

#include <numeric>

#include "abut/ellipsoids.hpp"
#include "curved/formula_writer.hpp"
#include "dynamics/blades.hpp"
#include "dynamics/curved_overlap.hpp"
#include "dynamics/mesh_overlap.hpp"
#include "query/shape_pair.hpp"
#include "shape/csg.hpp"
#include "shape/curved.hpp"
#include "shape/halfspace.hpp"

namespace abut::detail {
namespace {

// A handle that doesn't own its geometry, for the public queries.
Shape borrowed_shape(const Leaflet& leaf) {
  return Access::shape({std::shared_ptr<const Geometry>(), &leaf.geometry});
}

bool encloses_volume(const Leaflet& leaf) {
  if (const Curved* const curved = curved_of(leaf.geometry)) return curved->formula() != nullptr;
  if (leaf.kind() != Convex::own_kind) return true;
  const Core& core = leaf.geometry.as<Convex>().core();
  if (core.hull != nullptr) return !core.hull->is_thin();
  return core.radius > 0 || std::min({core.half.x, core.half.y, core.half.z}) > 0;
}

// Of a sphere or an ellipsoid.
std::optional<Vec3> oval_radii(const Core& core) {
  if (core.kind == Core::Kind::ellipsoid) return core.half;
  if (core.kind == Core::Kind::point) return Vec3{core.radius, core.radius, core.radius};
  return std::nullopt;
}

// The part of an ellipsoid about the origin that is within `depth` of its end along `toward`. It is
// a cap of the unit ball, stretched.
VolumeSum oval_cap(Vec3 radii, Vec3 toward, double depth) {
  const Vec3 lean = componentwise(radii, toward);
  const double reach = length(lean), h = std::min(depth / reach, 2.0);
  const double scale = std::numbers::pi * radii.x * radii.y * radii.z;
  const double volume = scale * h * h * (3 - h) / 3, centre = 0.75 * (2 - h) * (2 - h) / (3 - h);
  return {volume, componentwise(radii, lean) * (centre * volume / reach),
          scale * h * (2 - h) / reach};
}

// A triangle that a convex shape overlaps, in the mesh's frame.
struct DentedTriangle {
  std::uint32_t index;
  double depth;
  Vec3 normal, point;
};

// These are kept from call to call, so that a sub-step doesn't allocate.
struct VolumeScratch {
  Offcut offcut;
  std::vector<Blade> blades;
  std::vector<DentedTriangle> dented, left;
  std::vector<double> depths;
  std::vector<std::uint32_t> sunk;
};

// Two leaves in the order of their kinds.
class LeafOverlap {
 public:
  LeafOverlap(const ShapePair& shapes, const Leaflet& a, const Leaflet& b, VolumeScratch& scratch,
              std::vector<SharedVolume>& found)
      : shapes_(shapes), a_(a), b_(b), scratch_(scratch), found_(found) {}

  void measure() const {
    if (b_.kind() == Halfspace::own_kind || !encloses_volume(a_) || !encloses_volume(b_)) return;
    if (b_.kind() == Curved::own_kind) return solid_in_solid();
    if (b_.kind() == Mesh::own_kind)
      return a_.kind() == Mesh::own_kind ? mesh_in_mesh() : mesh_in_halfspace();
    if (a_.kind() == Mesh::own_kind) return convex_in_mesh();
    for_overlaps([this](const PiecePair&, const Separation& gap) {
      a_.kind() == Convex::own_kind ? convex_in_convex(gap) : convex_in_halfspace(gap);
    });
  }

 private:
  static const Core& core_of(const Leaflet& leaf) { return leaf.geometry.as<Convex>().core(); }
  static Placing in_place() { return {Mat3(), Vec3()}; }

  template <class Visit>
  void for_overlaps(Visit visit) const {
    visit_pieces(a_, b_, shapes_.search(0), [&](const PiecePair& pair) {
      const Separation gap = pair.separation({pair.tolerance({}), true, 0});
      if (gap.lower < 0 && gap.distance < 0) visit(pair, gap);
      return 0.0;
    });
  }

  void report(const VolumeSum& sum, const Pose& frame, Vec3 normal, double depth) const {
    if (!(sum.volume > 0)) return;
    SharedVolume shared = sum.finish(rotation_of(frame) * normal, depth);
    shared.centroid = frame.apply(shared.centroid);
    found_.push_back(shared);
  }

  // What the blades leave of a convex leaf's box. That of a round one is loose, so that its sides
  // don't break the symmetry of the tangents.
  VolumeSum carve(const Leaflet& leaf, Vec3 view) const {
    const double room = leaf.geometry.is_polyhedral() ? 0 : core_of(leaf).size() / 4;
    VolumeSum sum;
    scratch_.offcut.fill(widened(leaf.geometry.own_bounds(), room));
    scratch_.offcut.cut(scratch_.blades);
    scratch_.offcut.add_to(sum, view);
    return sum;
  }

  // `gap` is in b's frame.
  void convex_in_halfspace(const Separation& gap) const {
    const double depth = -gap.distance;
    if (const std::optional<Vec3> radii = oval_radii(core_of(b_)))
      return report(oval_cap(*radii, -gap.normal, depth), b_.pose, gap.normal, depth);
    scratch_.blades.assign(1, {gap.normal, dot(gap.normal, gap.point_a)});
    add_blades(core_of(b_), in_place(), -gap.normal, depth, scratch_.blades);
    report(carve(b_, gap.normal), b_.pose, gap.normal, depth);
  }

  // `gap` is in a's frame. Its normal is used, and not the volume's gradient, which would push a
  // stack's cubes aside as soon as their edges were not exactly in line.
  void convex_in_convex(const Separation& gap) const {
    const Core &a = core_of(a_), &b = core_of(b_);
    const double depth = -gap.distance;
    if (oval_radii(a) && oval_radii(b)) return oval_in_oval(gap);
    std::vector<Blade>& blades = scratch_.blades;
    blades.clear();
    add_blades(a, in_place(), gap.normal, depth, blades);
    const std::size_t first_of_b = blades.size();
    add_blades(b, Placing(a_.pose, b_.pose), -gap.normal, depth, blades);
    // Once it is cut down to a thin slab, most planes miss it.
    std::swap(blades[1], blades[first_of_b]);
    report(carve(a_, gap.normal), a_.pose, gap.normal, depth);
  }

  void oval_in_oval(const Separation& gap) const {
    constexpr double tolerance = 1e-6;
    const OverlapVolume lens = overlap_volume(borrowed_shape(a_), a_.pose, borrowed_shape(b_),
                                              b_.pose, {.tolerance = tolerance});
    const double depth = -gap.distance, r = core_of(a_).radius, s = core_of(b_).radius;
    // A thin lens grows as the square of its depth. Spheres meet in a circle, by Heron's formula.
    double area = 2 * lens.volume / depth;
    if (const double apart = r + s - depth; r > 0 && s > 0 && apart > std::abs(r - s)) {
      area = std::numbers::pi * depth * (2 * r - depth) * (2 * s - depth) * (r + s + apart) /
             (4 * apart * apart);
    }
    report({lens.volume, lens.centroid * lens.volume, area}, {}, rotation_of(a_.pose) * gap.normal,
           depth);
  }

  // All is in the frame of b, which is curved.
  void solid_in_solid() const {
    if (a_.kind() == Mesh::own_kind) return;
    const Placing placing(b_.pose, a_.pose);
    Aabb box = b_.geometry.own_bounds();
    if (const Aabb& own = a_.geometry.own_bounds(); is_bounded(own)) {
      const Aabb seen = moved_box(own, placing.rotation, placing.offset);
      box = {highest(box.lo, seen.lo), lowest(box.hi, seen.hi)};
    }
    if (!is_bounded(box) || lowest(box.lo, box.hi) != box.lo) return;
    std::vector<CurvedDent> dents;
    for_overlaps([&](const PiecePair& pair, const Separation& gap) {
      const Placing turn(b_.pose, pair.frame());
      dents.push_back(
          {turn.apply((gap.point_a + gap.point_b) / 2), turn.rotation * gap.normal, -gap.distance});
    });
    if (dents.empty()) return;
    FormulaWriter both(0);
    both.add(Term::Kind::all, [&] {
      both.add(formula_of(a_.geometry), placing);
      both.add(formula_of(b_.geometry), in_place());
    });
    share_out(both.finish(), box, dents);
    for (const CurvedDent& dent : dents) report(dent.sum, b_.pose, dent.normal, dent.depth);
  }

  // The order of a walk depends on the CPU, so what it finds is sorted, here and below.
  void mesh_in_halfspace() const {
    std::vector<std::uint32_t>& sunk = scratch_.sunk;
    sunk.clear();
    double depth = 0;
    for_overlaps([&](const PiecePair& pair, const Separation& gap) {
      sunk.push_back(pair.elements[1]);
      depth = std::max(depth, -gap.distance);
    });
    std::ranges::sort(sunk);
    const auto& floor = a_.geometry.as<Halfspace>();
    const Placing placing(b_.pose, a_.pose);
    const Vec3 up = placing.rotation * floor.normal();
    VolumeSum sum;
    for (const std::uint32_t triangle : sunk) {
      scratch_.offcut.sweep(b_.geometry.as<Mesh>().corners(triangle), up * (2 * depth));
      scratch_.offcut.cut({up, floor.offset() + dot(up, placing.offset)});
      scratch_.offcut.add_to(sum, up);
    }
    report(sum, b_.pose, up, depth);
  }

  // The sum of the triangles' depths once b has made a move in a's frame.
  double depths_after(Vec3 move) const {
    const Pose moved = Pose(rotation_of(a_.pose) * move) * b_.pose;
    std::vector<double>& depths = scratch_.depths;
    depths.clear();
    LeafOverlap(shapes_, a_, {b_.geometry, moved}, scratch_, found_)
        .for_overlaps(
            [&](const PiecePair&, const Separation& gap) { depths.push_back(-gap.distance); });
    std::ranges::sort(depths);
    return std::accumulate(depths.begin(), depths.end(), 0.0);
  }

  // A tip's shortest way out of one triangle may be over an edge, into the next. It then leaves
  // along the triangle's own normal.
  DentedTriangle without_seam(const DentedTriangle& dent) const {
    constexpr double parallel = 1 - 1e-12, most_detour = 16;
    const Corners corners = a_.geometry.as<Mesh>().corners(dent.index);
    const Vec3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (dot(area, dent.normal) == 0) return dent;
    const Vec3 n = unit(area) * std::copysign(1.0, dot(area, dent.normal));
    if (dot(n, dent.normal) > parallel) return dent;
    const Core face = Core::of(corners);
    const Placing placing(a_.pose, b_.pose);
    const Difference difference(face, core_of(b_), placing);
    const double depth = core_of(b_).radius - dot(n, difference.lowest(n).at) / difference.scale();
    if (depth > most_detour * dent.depth) return dent;
    const double to_beat = depths_after(dent.normal * dent.depth) - dent.depth / 4;
    if (to_beat <= 0 || depths_after(n * depth) >= to_beat) return dent;
    return {dent.index, depth, n, dent.point};
  }

  // Takes the deepest of the dented triangles, and all that the move out of it would clear, and
  // sums what of the convex shape is behind them.
  VolumeSum take_dent(const DentedTriangle& deepest) const {
    constexpr double ample = 1.001;
    const Mesh& mesh = a_.geometry.as<Mesh>();
    const Core& core = core_of(b_);
    const Placing placing(a_.pose, b_.pose);
    const Vec3 n = deepest.normal;
    const double move = ample * deepest.depth + 16 * placing.error(core.reach + core.radius);
    const Placing moved(placing.rotation, placing.offset + n * move);
    double depth = deepest.depth;
    scratch_.sunk.clear();
    scratch_.left.clear();
    for (const DentedTriangle& dent : scratch_.dented) {
      const Corners corners = mesh.corners(dent.index);
      const Core face = Core::of(corners);
      if (dent.index != deepest.index && pieces_within({face, core, moved}, 0, nullptr)) {
        scratch_.left.push_back(dent);
      } else {
        scratch_.sunk.push_back(dent.index);
        depth = std::max(depth, deepest.depth + dot(n, dent.point - deepest.point));
      }
    }
    std::swap(scratch_.dented, scratch_.left);
    scratch_.blades.clear();
    add_blades(core, placing, -n, depth, scratch_.blades);
    VolumeSum sum;
    for (const std::uint32_t triangle : scratch_.sunk) {
      scratch_.offcut.sweep(mesh.corners(triangle), n * (-2 * move));
      scratch_.offcut.cut(scratch_.blades);
      scratch_.offcut.add_to(sum, n);
    }
    return sum;
  }

  // Of the convex shape, in the mesh's frame, if its centre of mass is inside a solid mesh.
  std::optional<VolumeSum> whole_if_buried() const {
    const Interior* const interior = a_.geometry.as<Mesh>().interior();
    if (interior == nullptr) return std::nullopt;
    const MassProperties mass = b_.geometry.moments().at_density(1);
    if (!interior->contains({a_.pose, {}, b_.pose, {}}, mass.centre, shapes_.counters()))
      return std::nullopt;
    return VolumeSum{mass.volume, Placing(a_.pose, b_.pose).apply(mass.centre) * mass.volume};
  }

  void convex_in_mesh() const {
    std::vector<DentedTriangle>& dented = scratch_.dented;
    dented.clear();
    for_overlaps([&](const PiecePair& pair, const Separation& gap) {
      dented.push_back({pair.elements[0], -gap.distance, gap.normal, gap.point_a});
    });
    std::ranges::sort(dented, {},
                      [](const DentedTriangle& d) { return std::pair(-d.depth, d.index); });
    std::optional<VolumeSum> buried = whole_if_buried();
    const double least = buried ? buried->volume / 4 : 0;
    while (!dented.empty()) {
      const DentedTriangle deepest = without_seam(dented[0]);
      const VolumeSum dent = take_dent(deepest);
      if (!buried) {
        report(dent, a_.pose, deepest.normal, deepest.depth);
      } else if (buried->volume - dent.volume > least) {
        // Seen from within, a dent is a part that is still outside.
        buried = {buried->volume - dent.volume, buried->moment - dent.moment,
                  buried->shadow + dent.shadow};
      }
    }
    if (!buried) return;
    const auto [way_out, depth] = parting();
    report(*buried, a_.pose, way_out, depth);
  }

  // A move of b that parts them, in a's frame.
  Move parting() const {
    const Contact met = contact(borrowed_shape(a_), a_.pose, borrowed_shape(b_), b_.pose);
    return {transposed_times(rotation_of(a_.pose), met.normal), -met.signed_distance};
  }

  void mesh_in_mesh() const {
    if (!collide(borrowed_shape(a_), a_.pose, borrowed_shape(b_), b_.pose)) return;
    const std::optional<Move> quick = quick_parting(a_, b_);
    Move way_out = quick ? *quick : parting();
    if (!(way_out.length > 0)) return;
    const VolumeSum sum = columns_between(a_, b_, way_out, scratch_.offcut);
    report(sum, a_.pose, way_out.direction, way_out.length);
  }

  const ShapePair& shapes_;
  const Leaflet &a_, &b_;
  VolumeScratch& scratch_;
  std::vector<SharedVolume>& found_;
};

}  // namespace

void find_shared_volumes(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                         std::vector<SharedVolume>& found) {
  thread_local VolumeScratch scratch;
  const ShapePair shapes(a, pose_a, b, pose_b, DistanceOptions());
  shapes.for_leaves(0, [&](const Leaflet& first, const Leaflet& second, bool swapped) {
    const std::size_t before = found.size();
    LeafOverlap(shapes, first, second, scratch, found).measure();
    for (std::size_t i = before; swapped && i < found.size(); ++i)
      found[i].normal = Vec3{} - found[i].normal;
    return 0.0;
  });
}

}  // namespace abut::detail
