#include "io/ifc_placement.hpp"

#include <fmt/core.h>

#include "io/words.hpp"

namespace abut::detail {
namespace {

Vec3 ifc_coordinates(const ExchangeFile& ifc, const Entity& entity) {
  const std::vector<std::string_view> values = list_items(ifc.argument(entity, 0));
  const Place place = ifc.place(entity);
  if (values.size() != 2 && values.size() != 3) {
    place.fail(fmt::format("#{} must have 2 or 3 coordinates", entity.id));
  }
  return {to_coordinate(values[0], place), to_coordinate(values[1], place),
          values.size() == 3 ? to_coordinate(values[2], place) : 0};
}

Vec3 ifc_direction(const ExchangeFile& ifc, const Entity* direction, Vec3 otherwise) {
  if (direction == nullptr) return otherwise;
  const Vec3 ratios = ifc_coordinates(ifc, *direction);
  if (ratios == Vec3{}) ifc.place(*direction).fail("a direction must not be zero");
  return unit(ratios);
}

// The rows are x, y and z. The given x need only be roughly right.
Mat3 ifc_frame(const ExchangeFile& ifc, const Entity& owner, const Entity* given_z,
               const Entity* given_x) {
  const Vec3 z = ifc_direction(ifc, given_z, {0, 0, 1});
  const Vec3 usual_x = z.y == 0 && z.z == 0 ? Vec3{0, 1, 0} : Vec3{1, 0, 0};
  const Vec3 across = cross(z, ifc_direction(ifc, given_x, usual_x));
  if (across == Vec3{})
    ifc.place(owner).fail(fmt::format("the axes of #{} are parallel", owner.id));
  const Vec3 y = unit(across);
  return {{cross(y, z), y, z}};
}

}  // namespace

Affine ifc_axes(const ExchangeFile& ifc, const Entity& axes) {
  const bool flat = axes.type == "IFCAXIS2PLACEMENT2D";
  return {transposed(ifc_frame(ifc, axes, flat ? nullptr : ifc.optional(axes, 1),
                               ifc.optional(axes, flat ? 1 : 2))),
          ifc_coordinates(ifc, ifc.required(axes, 0))};
}

std::optional<Affine> ifc_placement(const ExchangeFile& ifc, const Entity* placement) {
  Affine in_world;
  for (; placement != nullptr; placement = ifc.optional(*placement, 0)) {
    if (placement->type != "IFCLOCALPLACEMENT") return std::nullopt;
    in_world = ifc_axes(ifc, ifc.required(*placement, 1)) * in_world;
  }
  return in_world;
}

Affine ifc_operator(const ExchangeFile& ifc, const Entity& entity) {
  const bool solid = entity.type.find("3D") != not_found;
  const bool uniform = !entity.type.ends_with("NONUNIFORM");
  const auto scale = [&](std::size_t index, double otherwise) {
    const double value = ifc.argument(entity, index) == "$" ? otherwise : ifc.number(entity, index);
    if (value <= 0) ifc.place(entity).fail("a scale must be positive");
    return value;
  };
  auto [x, y, z] =
      ifc_frame(ifc, entity, solid ? ifc.optional(entity, 4) : nullptr, ifc.optional(entity, 0))
          .row;
  if (dot(ifc_direction(ifc, ifc.optional(entity, 1), y), y) < 0) y = -y;
  const double along_x = scale(3, 1), along_y = uniform ? along_x : scale(solid ? 5 : 4, along_x);
  const double along_z = uniform || !solid ? along_x : scale(6, along_x);
  return {transposed(Mat3{{x * along_x, y * along_y, z * along_z}}),
          ifc_coordinates(ifc, ifc.required(entity, 2))};
}

}  // namespace abut::detail
