// A shaft in a drilled, slotted block, in millimetres. The model has the clearance of the drawing,
// and a mesh of it that is true to 0.02 mm has none.

#include <abut/abut.hpp>
#include <iomanip>
#include <iostream>

namespace {

abut::Shape meshed(const abut::Shape& shape, double tolerance) {
  const abut::MeshData data = abut::tessellate(shape, {.tolerance = tolerance});
  return abut::mesh(data.vertices, data.triangles, {.solid = true});
}

}  // namespace

int main() {
  // The hole and the slot end flush with the block's faces.
  const abut::Shape block =
      abut::csg(abut::CsgOp::subtract, {{abut::box({60, 40, 30})},
                                        {abut::cylinder(10.01, 30)},
                                        {abut::box({30, 2, 30}), abut::Vec3{15, 0, 0}}});
  const abut::Shape shaft = abut::cylinder(10, 100);
  const abut::Pose place({0, 0.003, 0});

  std::cout << std::fixed << std::setprecision(6);
  const abut::Distance gap = abut::distance(block, {}, shaft, place, {.tolerance = 1e-7});
  std::cout << "at least " << gap.lower << '\n';  // at least 0.007000
  std::cout << "at most " << gap.upper << '\n';   // at most 0.007000

  const bool jams = abut::collide(meshed(block, 0.02), {}, meshed(shaft, 0.02), place);
  std::cout << (jams ? "the meshes collide" : "the meshes are apart")
            << '\n';  // the meshes collide
}
