#include <BRepAdaptor_Curve.hxx>
#include <BRepAdaptor_Surface.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRepTools.hxx>
#include <BRep_Tool.hxx>
#include <NCollection_DataMap.hxx>
#include <Poly_PolygonOnTriangulation.hxx>
#include <Poly_Triangulation.hxx>
#include <ShapeFix.hxx>
#include <ShapeUpgrade_ShapeDivideClosed.hxx>
#include <TopExp.hxx>
#include <TopExp_Explorer.hxx>
#include <TopTools_ShapeMapHasher.hxx>
#include <TopoDS.hxx>
#include <algorithm>
#include <sstream>

#include "io/occt/stages.hpp"

namespace abut::detail {
namespace {

// A ten-thousandth of the largest body. Fits don't grow with the parts, so from a metre on it
// stays at 0.1 mm, until that would cost a round body of ten metres too many triangles.
double default_sag(double largest) {
  return std::max({std::min(1e-4 * largest, 0.1), 1e-5 * largest, Precision::Confusion()});
}

// The furthest that the middle of a triangle or of one of its sides is off the surface, along the
// normal there. A side on the outline may be off by its edge's tolerance, which is no sag, so
// the corners are taken from the surface.
double surface_sag(const TopoDS_Face& face, const Poly_Triangulation& facets) {
  const BRepAdaptor_Surface surface(face, false);
  if (surface.GetType() == GeomAbs_Plane || !facets.HasUVNodes()) return 0;
  std::vector<gp_XYZ> nodes(facets.NbNodes() + 1);
  for (int i = 1; i <= facets.NbNodes(); ++i) {
    nodes[i] = surface.Value(facets.UVNode(i).X(), facets.UVNode(i).Y()).XYZ();
  }
  double sag = 0;
  const auto measure = [&](gp_XY at, const gp_XYZ& flat) {
    gp_Pnt point;
    gp_Vec along_u, along_v;
    surface.D1(at.X(), at.Y(), point, along_u, along_v);
    const gp_XYZ normal = along_u.Crossed(along_v).XYZ();
    if (normal.Modulus() > 1e-9 * (along_u.SquareMagnitude() + along_v.SquareMagnitude())) {
      sag = std::max(sag, std::abs(normal.Dot(flat - point.XYZ())) / normal.Modulus());
    }
  };
  for (int i = 1; i <= facets.NbTriangles(); ++i) {
    int a = 0, b = 0, c = 0;
    facets.Triangle(i).Get(a, b, c);
    const auto uv = [&](int node) { return facets.UVNode(node).XY(); };
    const auto collapsed = [&](int p, int q) {
      return nodes[p].IsEqual(nodes[q], Precision::Confusion());
    };
    if (collapsed(a, b) || collapsed(b, c) || collapsed(c, a)) continue;
    measure((uv(a) + uv(b) + uv(c)) / 3, (nodes[a] + nodes[b] + nodes[c]) / 3);
    for (const auto& [p, q] : {std::pair(a, b), {b, c}, {c, a}}) {
      measure((uv(p) + uv(q)) / 2, (nodes[p] + nodes[q]) / 2);
    }
  }
  return sag;
}

double outline_sag(const TopoDS_Edge& edge, const Poly_PolygonOnTriangulation& outline) {
  if (BRep_Tool::Degenerated(edge) || !outline.HasParameters()) return 0;
  const BRepAdaptor_Curve curve(edge);
  if (curve.GetType() == GeomAbs_Line) return 0;
  double sag = 0;
  for (int i = 1; i < outline.NbNodes(); ++i) {
    const double from = outline.Parameter(i), to = outline.Parameter(i + 1);
    const gp_Pnt start = curve.Value(from);
    const gp_Vec chord(start, curve.Value(to)), half(start, curve.Value((from + to) / 2));
    if (chord.Magnitude() > Precision::Confusion()) {
      sag = std::max(sag, chord.CrossMagnitude(half) / chord.Magnitude());
    }
  }
  return sag;
}

// Collects the faces of one body. Every point on an edge takes its position from the first face
// that has it, so that faces meet exactly whatever their own placements round to.
class FaceCollector {
 public:
  // The face's sag, or none if it has no triangles.
  std::optional<double> add(const TopoDS_Face& face) {
    TopLoc_Location location;
    const Handle(Poly_Triangulation) facets = BRep_Tool::Triangulation(face, location);
    if (facets.IsNull() || facets->NbTriangles() == 0) return std::nullopt;
    std::vector<Vec3>& vertices = body_.mesh.vertices;
    const std::size_t base = vertices.size() - 1;  // Nodes count from 1.
    const gp_Trsf& placement = location.Transformation();
    for (int i = 1; i <= facets->NbNodes(); ++i) {
      vertices.push_back(vec3_of(facets->Node(i).Transformed(placement)));
    }
    for (TopExp_Explorer each(face, TopAbs_EDGE); each.More(); each.Next()) {
      const TopoDS_Edge& edge = TopoDS::Edge(each.Current());
      const auto outline = BRep_Tool::PolygonOnTriangulation(edge, facets, location);
      if (!outline.IsNull()) share_edge(edge, *outline, base);
    }
    const bool flipped = (face.Orientation() == TopAbs_REVERSED) != placement.IsNegative();
    for (int i = 1; i <= facets->NbTriangles(); ++i) {
      const auto corner = [&](int k) {
        return static_cast<std::uint32_t>(base + facets->Triangle(i).Value(k));
      };
      body_.mesh.triangles.push_back({corner(1), corner(flipped ? 3 : 2), corner(flipped ? 2 : 3)});
    }
    return surface_sag(face, *facets);
  }

  CadBody finish() && { return std::move(body_); }

 private:
  static Vec3 vec3_of(const gp_Pnt& point) { return {point.X(), point.Y(), point.Z()}; }

  void share_edge(const TopoDS_Edge& edge, const Poly_PolygonOnTriangulation& outline,
                  std::size_t base) {
    const auto node = [&](int i) -> Vec3& { return body_.mesh.vertices[base + outline.Node(i)]; };
    const int count = outline.NbNodes();
    if (!edges_.IsBound(edge)) {
      std::vector<Vec3> points(count);
      for (int i = 0; i < count; ++i) points[i] = node(i + 1);
      TopoDS_Vertex first, last;
      TopExp::Vertices(edge, first, last);
      if (!first.IsNull() && !last.IsNull()) {
        points.front() = vec3_of(BRep_Tool::Pnt(first));
        points.back() = vec3_of(BRep_Tool::Pnt(last));
        if (BRep_Tool::Degenerated(edge)) std::ranges::fill(points, Vec3(points.front()));
      }
      edges_.Bind(edge, points);
      body_.sag = std::max(body_.sag, outline_sag(edge, outline));
    }
    const std::vector<Vec3>& points = edges_.Find(edge);
    if (std::ssize(points) != count) return;
    for (int i = 0; i < count; ++i) node(i + 1) = points[i];
  }

  CadBody body_;
  NCollection_DataMap<TopoDS_Shape, std::vector<Vec3>, TopTools_ShapeMapHasher> edges_;
};

// The mesher takes the sag as an aim. A face that misses it by more than this factor is a fault,
// and is kept out of the body's sag, where it would hide clashes all over the model.
constexpr double sag_allowance = 2;

struct Faceted {
  CadBody body;
  std::size_t faces = 0, missing = 0, coarse = 0;
  double worst = 0;

  auto faults() const { return std::pair(missing, coarse == 0 ? 0 : worst); }
  bool is_sound() const { return missing == 0 && coarse == 0; }
};

Faceted collect(const TopoDS_Shape& shape, double aim) {
  FaceCollector collector;
  Faceted made;
  double sound_sag = 0;
  for (TopExp_Explorer each(shape, TopAbs_FACE); each.More(); each.Next(), ++made.faces) {
    const std::optional<double> sag = collector.add(TopoDS::Face(each.Current()));
    made.worst = std::max(made.worst, sag.value_or(0));
    if (!sag) {
      ++made.missing;
    } else if (*sag > sag_allowance * aim) {
      ++made.coarse;
    } else {
      sound_sag = std::max(sound_sag, *sag);
    }
  }
  made.body = std::move(collector).finish();
  made.body.sag = std::max(made.body.sag, sound_sag);
  return made;
}

// The mesher can leave a free-form face too coarse, and fails on some valid cones at their seam.
// So a faulty body is meshed more finely, and then again with its closed faces cut in two.
Faceted collect_with_retries(TopoDS_Shape shape, IMeshTools_Parameters parameters) {
  const double aim = parameters.Deflection;
  parameters.Deflection = 0.7 * aim;
  parameters.DeflectionInterior = aim / 3;
  Faceted best = collect(shape, aim);
  for (const bool without_seams : {false, true}) {
    if (best.is_sound()) break;
    if (best.missing > 0 && !without_seams) continue;
    BRepTools::Clean(shape);
    if (without_seams) {
      ShapeUpgrade_ShapeDivideClosed divider(shape);
      if (!divider.Perform()) break;
      shape = divider.Result();
      ShapeFix::SameParameter(shape, false);
    }
    const BRepMesh_IncrementalMesh mesher(shape, parameters);
    Faceted again = collect(shape, aim);
    if (again.faults() < best.faults()) best = std::move(again);
  }
  return best;
}

}  // namespace

void facet_bodies(const std::vector<ExactBody>& bodies, std::optional<double> sag,
                  CadScene& scene) {
  std::vector<TopoDS_Shape> shapes;
  double largest = 0;
  for (const ExactBody& body : bodies) {
    shapes.push_back(body.shape);
    largest = std::max(largest, diagonal_of(body.shape));
  }
  if (shapes.empty()) return;
  if (sag && *sag < std::max(1e-7 * largest, Precision::Confusion())) {
    throw CadFailure(0, "the sag must be at least a ten-millionth of the largest part's size");
  }
  IMeshTools_Parameters parameters;
  parameters.Deflection = sag.value_or(default_sag(largest));
  parameters.InParallel = true;
  const BRepMesh_IncrementalMesh mesher(compound_of(shapes), parameters);

  for (const auto& [shape, name] : bodies) {
    Faceted made = collect_with_retries(shape, parameters);
    const auto warn = [&, &part = name](std::size_t count, const auto&... fault) {
      if (count == 0) return;
      std::ostringstream text;
      text.precision(3);
      ((text << "part \"" << part << "\": " << count << " of its " << made.faces << " faces ")
       << ... << fault);
      scene.warnings.push_back({0, text.str()});
    };
    warn(made.missing, "could not be meshed");
    warn(made.coarse, "could be meshed only to within ", made.worst / scene.unit_size, " ",
         scene.units);
    scene.bodies.push_back(std::move(made.body));
  }
}

}  // namespace abut::detail
