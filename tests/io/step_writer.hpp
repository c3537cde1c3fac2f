#pragma once

#include <array>
#include <string>
#include <vector>

#include "abut/pose.hpp"

namespace abut::test {

/// Writes small AP214 files. Each call adds entities, and returns a reference such as "#12".
class StepWriter {
 public:
  struct Product {
    std::string definition, representation;
  };

  explicit StepWriter(bool inches = false) {
    std::string length = add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))");
    if (inches) {
      const std::string size = add("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4)," + length + ")");
      const std::string powers = add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)");
      length = add("(CONVERSION_BASED_UNIT('INCH'," + size + ")LENGTH_UNIT()NAMED_UNIT(" + powers +
                   "))");
    }
    const std::string angle = add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))");
    space_ = add("(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((" + length +
                 "," + angle + "))REPRESENTATION_CONTEXT('',''))");
    application_ = add("APPLICATION_CONTEXT('')");
    origin_ = axes({});
  }

  std::string box(Vec3 lo, Vec3 hi) {
    std::array<Vec3, 8> at;
    std::array<std::string, 8> corners;
    for (int i = 0; i < 8; ++i) {
      at[i] = {i & 1 ? hi.x : lo.x, i & 2 ? hi.y : lo.y, i & 4 ? hi.z : lo.z};
      corners[i] = point(at[i]);
    }
    std::vector<std::string> faces;
    for (const auto& [a, b, c, d] : {std::array{0, 2, 3, 1},
                                     {4, 5, 7, 6},
                                     {0, 1, 5, 4},
                                     {2, 6, 7, 3},
                                     {0, 4, 6, 2},
                                     {1, 3, 7, 5}}) {
      const std::string loop =
          add("POLY_LOOP(''," + list({corners[a], corners[b], corners[c], corners[d]}) + ")");
      const Vec3 side = at[b] - at[a];
      const std::string plane =
          add("PLANE(''," + axes(at[a], cross(side, at[c] - at[a]), side) + ")");
      faces.push_back(face_on(plane, loop));
    }
    return add("FACETED_BREP(''," + add("CLOSED_SHELL(''," + list(faces) + ")") + ")");
  }

  /// Around z, from 0 up.
  std::string cylinder(double radius, double height) {
    const auto rim = [&](double z) {
      const std::string vertex = add("VERTEX_POINT(''," + point({radius, 0, z}) + ")");
      const std::string circle = add("CIRCLE(''," + axes({0, 0, z}) + "," + real(radius) + ")");
      return add("EDGE_CURVE(''," + vertex + "," + vertex + "," + circle + ",.T.)");
    };
    const auto bound = [&](const std::string& edge, const char* sense) {
      const std::string use = add("ORIENTED_EDGE('',*,*," + edge + "," + sense + ")");
      return add("FACE_BOUND(''," + add("EDGE_LOOP('',(" + use + "))") + ",.T.)");
    };
    const auto face = [&](const std::vector<std::string>& bounds, const std::string& surface,
                          const char* sense) {
      return add("ADVANCED_FACE(''," + list(bounds) + "," + add(surface) + "," + sense + ")");
    };
    const std::string low = rim(0), high = rim(height);
    const std::string faces =
        list({face({bound(low, ".F.")}, "PLANE(''," + origin_ + ")", ".F."),
              face({bound(high, ".T.")}, "PLANE(''," + axes({0, 0, height}) + ")", ".T."),
              face({bound(low, ".T."), bound(high, ".F.")},
                   "CYLINDRICAL_SURFACE(''," + origin_ + "," + real(radius) + ")", ".T.")});
    return add("MANIFOLD_SOLID_BREP(''," + add("CLOSED_SHELL(''," + faces + ")") + ")");
  }

  Product product(const std::string& name, std::vector<std::string> solids = {}) {
    solids.push_back(origin_);
    const std::string context = add("PRODUCT_CONTEXT(''," + application_ + ",'')");
    const std::string item = add("PRODUCT('','" + name + "','',(" + context + "))");
    const std::string version = add("PRODUCT_DEFINITION_FORMATION('',''," + item + ")");
    const std::string stage = add("PRODUCT_DEFINITION_CONTEXT(''," + application_ + ",'design')");
    Product made{add("PRODUCT_DEFINITION('',''," + version + "," + stage + ")"),
                 add("SHAPE_REPRESENTATION(''," + list(solids) + "," + space_ + ")")};
    add("SHAPE_DEFINITION_REPRESENTATION(" + shape_of(made.definition) + "," + made.representation +
        ")");
    return made;
  }

  std::string rigid(Vec3 origin, Vec3 z = {0, 0, 1}, Vec3 x = {1, 0, 0}) {
    return add("ITEM_DEFINED_TRANSFORMATION($,$," + origin_ + "," + axes(origin, z, x) + ")");
  }

  std::string affine(Vec3 origin, Vec3 x, Vec3 y, Vec3 z, double scale) {
    return add("CARTESIAN_TRANSFORMATION_OPERATOR_3D('','',''," + direction(x) + "," +
               direction(y) + "," + point(origin) + "," + real(scale) + "," + direction(z) + ")");
  }

  /// An item for another product's shape.
  std::string mapped(const Product& child, Vec3 origin) {
    const std::string map = add("REPRESENTATION_MAP(" + origin_ + "," + child.representation + ")");
    return add("MAPPED_ITEM(''," + map + "," + axes(origin) + ")");
  }

  /// A usage with no placement.
  std::string use(const Product& child, const Product& parent, const std::string& name) {
    return add("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','" + name + "',''," + parent.definition + "," +
               child.definition + ",$)");
  }

  void place(const Product& child, const Product& parent, const std::string& name,
             const std::string& transform) {
    const std::string usage = use(child, parent, name);
    const std::string relation =
        add("(REPRESENTATION_RELATIONSHIP('',''," + child.representation + "," +
            parent.representation + ")REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(" +
            transform + ")SHAPE_REPRESENTATION_RELATIONSHIP())");
    add("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(" + relation + "," + shape_of(usage) + ")");
  }

  std::string text() const {
    return "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','',"
           "'');\n"
           "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;\n" +
           data_ + "ENDSEC;\nEND-ISO-10303-21;\n";
  }

 private:
  static std::string real(double value) { return std::to_string(value); }
  static std::string triple(Vec3 v) { return list({real(v.x), real(v.y), real(v.z)}); }
  static std::string list(const std::vector<std::string>& items) {
    std::string joined;
    for (const std::string& item : items) joined.append(joined.empty() ? "(" : ",").append(item);
    return joined + ")";
  }

  std::string add(const std::string& entity) {
    std::string reference = std::string("#").append(std::to_string(++count_));
    data_ += reference + "=" + entity + ";\n";
    return reference;
  }
  std::string point(Vec3 v) { return add("CARTESIAN_POINT(''," + triple(v) + ")"); }
  std::string direction(Vec3 v) { return add("DIRECTION(''," + triple(v) + ")"); }
  std::string axes(Vec3 origin, Vec3 z = {0, 0, 1}, Vec3 x = {1, 0, 0}) {
    return add("AXIS2_PLACEMENT_3D(''," +
               list({point(origin), direction(z), direction(x)}).substr(1));
  }
  std::string face_on(const std::string& plane, const std::string& loop) {
    return add("FACE_SURFACE('',(" + add("FACE_BOUND(''," + loop + ",.T.)") + ")," + plane +
               ",.T.)");
  }
  std::string shape_of(const std::string& owner) {
    return add("PRODUCT_DEFINITION_SHAPE('',''," + owner + ")");
  }

  int count_ = 0;
  std::string data_, space_, application_, origin_;
};

}  // namespace abut::test
