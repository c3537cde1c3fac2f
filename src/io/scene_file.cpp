#include <fmt/core.h>

#include <unordered_map>

#include "abut/scene.hpp"
#include "io/json_file.hpp"
#include "io/json_shape.hpp"
#include "shape/compound.hpp"
#include "shape/mesh.hpp"

namespace abut::detail {
namespace {

struct SceneWord {
  std::string_view name;
};

constexpr std::array<SceneWord, 8> scene_units{
    {{"um"}, {"mm"}, {"cm"}, {"dm"}, {"m"}, {"km"}, {"in"}, {"ft"}}};
constexpr std::array<SceneWord, 3> scene_responses{{{"impulse"}, {"spring"}, {"penalty"}}};
constexpr std::array<SceneWord, 4> scene_joint_types{
    {{"revolute"}, {"prismatic"}, {"ball"}, {"fixed"}}};

void check_positive(const std::optional<JsonField>& field) {
  if (field && field->number() <= 0) field->reject_as_not("above 0");
}

void check_dynamics(const JsonField& body) {
  if (const auto fixed = body.find("fixed")) fixed->boolean();
  for (const std::string_view key : {"mass", "restitution", "friction"}) {
    if (const auto amount = body.find(key)) amount->length();
  }
  for (const std::string_view key : {"velocity", "angular_velocity"}) {
    if (const auto vector = body.find(key)) vector->vec3();
  }
}

Pose starting_pose(const JsonField& body) {
  const Pose pose = body.find("pose") ? read_pose(body.at("pose")) : Pose{};
  const std::optional<JsonField> list = body.find("keyframes");
  const std::vector<Keyframe> keyframes = list ? read_keyframes(*list) : std::vector<Keyframe>();
  return keyframes.empty() ? pose : keyframes.front().pose;
}

void count_meshes(const Geometry& geometry, SceneBody& body) {
  if (geometry.kind() == Compound::own_kind) {
    for (const Compound::Child& child : geometry.as<Compound>().children())
      count_meshes(*child.geometry, body);
  } else if (geometry.kind() == Mesh::own_kind) {
    const Mesh& surface = geometry.as<Mesh>();
    body.triangles += surface.triangles().size();
    body.vertices += surface.vertices().size();
    if (surface.interior() != nullptr) return;
    const MeshData data = surface.tessellate({});
    body.closed = body.closed && is_closed(data.vertices, data.triangles);
  }
}

class SceneReader {
 public:
  SceneReader(const std::filesystem::path& file, const SceneOptions& options)
      : file_(file.string()),
        meshes_(
            file.parent_path(),
            [this](const std::string& warning) { scene_.warnings.push_back(warning); }, no_budget) {
    if (options.solid) meshes_.make_closed_meshes_solid();
  }

  void read(const JsonField& root) {
    root.allow_keys(
        {"format", "units", "bodies", "gravity", "step", "response", "joints", "bipeds"});
    if (const auto units = root.find("units")) scene_.units = units->choose(scene_units).name;
    meshes_.expect_units(scene_.units, file_);
    if (const auto gravity = root.find("gravity")) gravity->vec3();
    check_positive(root.find("step"));
    if (const auto response = root.find("response")) response->choose(scene_responses);
    if (const auto bipeds = root.find("bipeds"))
      bipeds->for_each([this](const JsonField& biped) { check_biped(biped); });
    scene_.bodies.reserve(root.at("bodies").size());
    root.at("bodies").for_each([this](const JsonField& body) { read_body(body); });
    if (const auto joints = root.find("joints")) check_joints(*joints);
    scene_.files = meshes_.files();
    scene_.sag = meshes_.sag();
  }

  Scene finish() && { return std::move(scene_); }

 private:
  // The scene holds every shape anyway.
  static constexpr std::uint64_t no_budget = std::uint64_t{1} << 62;

  void read_body(const JsonField& field) {
    field.allow_keys({"name", "shape", "pose", "fixed", "mass", "velocity", "angular_velocity",
                      "restitution", "friction", "keyframes"});
    check_dynamics(field);
    const Pose pose = starting_pose(field);
    const JsonField shape = field.at("shape");
    const auto [known, is_new] = shapes_.try_emplace(shape.fingerprint());
    if (is_new) {
      known->second.shape = read_shape(shape, meshes_);
      const auto& geometry = Access::geometry(known->second.shape);
      if (geometry) {
        count_meshes(*geometry, known->second);
      } else {
        warn(shape, "is empty, and so touches nothing");
      }
    }
    SceneBody& body = scene_.bodies.emplace_back(known->second);
    body.pose = pose;
    if (const auto name = field.find("name")) body.name = name->text();
  }

  void check_biped(const JsonField& biped) {
    biped.allow_keys({"name", "xy", "wanted_velocity"});
    if (const auto name = biped.find("name")) biped_names_.push_back(name->text());
    for (const std::string_view key : {"xy", "wanted_velocity"}) {
      if (const auto pair = biped.find(key))
        pair->tuple<2>("a list of 2 numbers", [](const JsonField& x) { return x.number(); });
    }
    warn(biped, "is left out: only the list of bodies is read");
  }

  void check_joints(const JsonField& joints) const {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const SceneBody& body : scene_.bodies) ++uses[body.name];
    joints.for_each([&](const JsonField& joint) {
      joint.allow_keys({"name", "type", "a", "b", "anchor", "axis"});
      if (const auto name = joint.find("name")) name->text();
      joint.at("type").choose(scene_joint_types);
      for (const JsonField& end : {joint.at("a"), joint.at("b")}) check_end(end, uses[end.text()]);
      if (joint.at("a").text() == joint.at("b").text()) joint.reject("must join two bodies");
      if (const auto anchor = joint.find("anchor")) anchor->vec3();
      const std::optional<JsonField> axis = joint.find("axis");
      if (axis && axis->vec3() == Vec3{}) axis->reject("must not be zero");
    });
  }

  void check_end(const JsonField& end, std::size_t bodies_so_named) const {
    const std::string_view name = end.text(), owner = name.substr(0, name.rfind('/'));
    if (bodies_so_named == 1 || (owner != name && std::ranges::count(biped_names_, owner) > 0))
      return;
    std::vector<std::string_view> names;
    names.reserve(scene_.bodies.size());
    for (const SceneBody& body : scene_.bodies) names.emplace_back(body.name);
    const auto meant = bodies_so_named == 0 ? likely_meant(name, names) : std::nullopt;
    end.reject(fmt::format("is {}, the name of {} bodies{}", excerpt(name), bodies_so_named,
                           meant ? fmt::format(": did you mean {}?", excerpt(*meant)) : ""));
  }

  void warn(const JsonField& field, std::string_view remark) {
    scene_.warnings.push_back(Place{file_}.message(fmt::format("{} {}", field.path(), remark)));
  }

  std::string file_;
  Scene scene_;
  MeshCache meshes_;
  std::unordered_map<std::string, SceneBody> shapes_;
  std::vector<std::string_view> biped_names_;
};

}  // namespace
}  // namespace abut::detail

abut::Scene abut::read_scene(const std::filesystem::path& file, const SceneOptions& options) {
  detail::SceneReader reader(file, options);
  detail::read_json_file(file, "the scene",
                         [&](const detail::JsonField& root) { reader.read(root); });
  return std::move(reader).finish();
}
