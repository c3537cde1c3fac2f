#include "io/json_motion.hpp"

#include <fmt/core.h>

#include "io/json_shape.hpp"
#include "math/vector.hpp"

namespace abut::detail {
namespace {

// The limit that Velocity::angular states.
constexpr double most_radians = 1e9;

void reject_sweep_keys(const JsonField& part) {
  for (const char* key : {"end_pose", "end_vertices", "velocity", "angular_velocity"}) {
    if (const std::optional<JsonField> field = part.find(key)) {
      field->reject("is only for the queries time_of_impact and time_of_self_impact");
    }
  }
}

void reject_keyframes(const JsonField& part) {
  if (const std::optional<JsonField> field = part.find("keyframes")) {
    field->reject("is only for the query contact_intervals");
  }
}

std::optional<Velocity> read_velocity(const JsonField& sweep) {
  const std::optional<JsonField> linear = sweep.find("velocity");
  const std::optional<JsonField> angular = sweep.find("angular_velocity");
  if (!linear && !angular) return std::nullopt;
  if (sweep.find("end_pose")) {
    sweep.reject(fmt::format("must have either end_pose or {}, not both",
                             linear ? "velocity" : "angular_velocity"));
  }
  const Velocity velocity{linear ? linear->vec3() : Vec3{}, angular ? angular->vec3() : Vec3{}};
  if (angular && length(velocity.angular) > most_radians) {
    angular->reject("must be at most 1e9 radians in length");
  }
  return velocity;
}

Animation read_animation(const JsonField& animation, MeshCache& meshes) {
  reject_sweep_keys(animation);
  animation.allow_keys({"shape", "pose", "keyframes"});
  std::vector<Keyframe> keyframes;
  if (const std::optional<JsonField> list = animation.find("keyframes")) {
    if (animation.find("pose")) animation.reject("must have either pose or keyframes, not both");
    keyframes = read_keyframes(*list);
    if (keyframes.empty()) list->reject("must not be empty");
  }
  const Part part = read_part(animation, meshes);
  if (keyframes.empty()) keyframes.push_back({0, part.pose});
  return {part.shape, std::move(keyframes)};
}

}  // namespace

Part read_still_part(const JsonField& part, MeshCache& meshes) {
  reject_sweep_keys(part);
  reject_keyframes(part);
  part.allow_keys({"shape", "pose"});
  return read_part(part, meshes);
}

Sweep read_sweep(const JsonField& sweep, MeshCache& meshes) {
  reject_keyframes(sweep);
  sweep.allow_keys({"shape", "pose", "end_pose", "end_vertices", "velocity", "angular_velocity"});
  if (const JsonField shape = sweep.at("shape"); shape.is(JsonKind::object)) {
    if (const std::optional<JsonField> stray = shape.find("end_vertices"))
      stray->reject("is out of place: it goes beside the shape, not in it");
  }
  Sweep read{.velocity = read_velocity(sweep)};
  if (const std::optional<JsonField> end = sweep.find("end_pose")) read.end_pose = read_pose(*end);
  const Part start = read_part(sweep, meshes);
  read.shape = start.shape;
  read.pose = start.pose;
  if (const std::optional<JsonField> vertices = sweep.find("end_vertices")) {
    read.end_shape = read_moved_mesh(*vertices, sweep.at("shape"), start.shape);
  }
  return read;
}

std::array<Animation, 2> read_animations(const JsonField& a, const JsonField& b,
                                         MeshCache& meshes) {
  std::array both{read_animation(a, meshes), read_animation(b, meshes)};
  if (!a.find("keyframes")) both[0].keyframes[0].time = both[1].keyframes[0].time;
  if (!b.find("keyframes")) both[1].keyframes[0].time = both[0].keyframes[0].time;
  return both;
}

void reject_stray_motion(const JsonField& query) {
  for (const char* key : {"end_vertices", "velocity", "angular_velocity", "keyframes"}) {
    const std::optional<JsonField> stray = query.find(key);
    if (stray && stray->is(JsonKind::array)) {
      stray->reject(fmt::format(
          R"(is out of place: it goes beside its shape, as "a": {{"shape", "{}"}})", key));
    }
  }
  const std::optional<JsonField> thickness = query.find("thickness");
  if (thickness && thickness->is(JsonKind::number) && !query.find("margin"))
    thickness->reject("is not read: give it as margin");
}

}  // namespace abut::detail
