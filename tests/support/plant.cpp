#include "support/plant.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>
#include <random>
#include <stdexcept>

#include "abut/pose.hpp"

namespace abut::test {
namespace {

// In metres. A line of pipe runs along its own z, with y up.
constexpr int ring_facets = 96;
constexpr std::size_t ring_triangles = std::size_t{8} * ring_facets, beam_triangles = 44;
constexpr double facet_angle = 2 * std::numbers::pi / ring_facets;
constexpr double pipe_bore = 0.09, pipe_radius = 0.1, flange_thickness = 0.04;
constexpr double beam_raised = 0.005, beam_lowered = 0.004;
constexpr std::size_t spools_in_line = 10, lines_across = 10, lines_in_rack = 50, racks_across = 8;

enum class PlantFault { duplicate, contained, interfering, close, none };

void save_text(const std::filesystem::path& file, const std::string& text) {
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush))
    throw std::runtime_error("cannot write " + file.string());
}

// From z = 0 to `length`, with a corner of its facets straight down.
std::string ring_obj(double inner, double outer, double length) {
  std::string text;
  for (int i = 0; i < ring_facets; ++i) {
    for (int k = 0; k < 4; ++k) {
      const double r = k == 1 || k == 2 ? outer : inner;
      text += fmt::format("v {} {} {}\n", r * std::cos(i * facet_angle),
                          r * std::sin(i * facet_angle), k < 2 ? 0 : length);
    }
  }
  for (int i = 0; i < ring_facets; ++i) {
    const int here = 4 * i + 1, there = 4 * ((i + 1) % ring_facets) + 1;
    for (int k = 0; k < 4; ++k) {
      text += fmt::format("f {} {} {} {}\n", here + k, there + k, there + (k + 1) % 4,
                          here + (k + 1) % 4);
    }
  }
  return text;
}

// An I-section along x, with its top at y = 0 and plates 20 mm thick.
std::string beam_obj() {
  constexpr std::array y{0.0, -0.02, -0.02, -0.18, -0.18, -0.2};
  constexpr std::array z{0.05, 0.05, 0.01, 0.01, 0.05, 0.05};
  std::string text, near_end = "f", far_end = "f";
  for (int i = 0; i < 12; ++i) {
    text += fmt::format("v -0.5 {0} {1}\nv 0.5 {0} {1}\n", y.at(i < 6 ? i : 11 - i),
                        i < 6 ? z.at(i) : -z.at(11 - i));
  }
  for (int i = 0; i < 12; ++i) {
    const int j = (i + 1) % 12;
    text += fmt::format("f {} {} {} {}\n", 2 * i + 1, 2 * j + 1, 2 * j + 2, 2 * i + 2);
    near_end += fmt::format(" {}", 23 - 2 * i);
    far_end += fmt::format(" {}", 2 * i + 2);
  }
  return text + near_end + '\n' + far_end + '\n';
}

class PlantBuilder {
 public:
  // Racks stand 100 m apart, each at an angle of its own.
  void start_line(std::size_t line) {
    const auto number = [](std::size_t n) { return static_cast<double>(n); };
    const std::size_t rack = line / lines_in_rack, slot = line % lines_in_rack;
    const Pose rack_in_world =
        Pose::from_rpy({100 * number(rack % racks_across), 100 * number(rack / racks_across), 3},
                       {std::numbers::pi / 2, 0, 0.3 + number(rack)});
    line_ =
        rack_in_world * Pose({1.5 * number(slot % lines_across), number(slot / lines_across), 0});
    last_flange_.clear();
  }

  // Each flange is rolled and each beam set at random, so that no two of their joints are alike.
  void add_spool(std::size_t index, PlantFault fault) {
    spool_ = index;
    const int length = 2 + static_cast<int>(random_() % 3);
    const double start = flange_thickness, end = start + length;
    const std::string inlet = add_ring("inlet", "flange", 0, 7 * share());
    const std::string pipe = add_ring("pipe", fmt::format("pipe{}", length), start, 0);
    const std::string outlet = add_ring("outlet", "flange", end, 7 * share());
    const std::string collar = add_ring("collar", "collar", 0.3 + std::floor(8 * share()) / 16, 0);
    const double lift = fault == PlantFault::interfering ? beam_raised
                        : fault == PlantFault::close     ? -beam_lowered
                                                         : 0;
    const Vec3 seat{0.2 * share(), lift - pipe_radius, 1 + 0.8 * share()};
    const std::string beam = add("beam", mesh_json("beam"), seat, beam_triangles);
    if (!last_flange_.empty()) expect(last_flange_, inlet);
    expect(inlet, pipe);
    expect(pipe, outlet);
    expect(pipe, collar);
    // The pipe's lowest edge is as far below the beam's top as the beam was raised.
    expect(pipe, beam,
           lift > 0   ? PlantedPair{"interfering", 0, lift}
           : lift < 0 ? PlantedPair{"close", -lift, 0}
                      : PlantedPair{"touching"});
    if (fault == PlantFault::duplicate) {
      const std::string twin = add("twin", mesh_json("beam"), seat, beam_triangles);
      expect(beam, twin, {"duplicate"});
      expect(pipe, twin);
    } else if (fault == PlantFault::contained) {
      // The shim's sides cross the middle of the flange, far from its rim and its bore.
      const std::string shim = add("shim", R"({"type": "box", "size": [0.01, 0.01, 0.01]})",
                                   Vec3{0, 0.14, flange_thickness / 2}, 0);
      expect(inlet, shim, {"contained", 0, flange_thickness / 2});
    }
    last_flange_ = outlet;
    line_ = line_ * Pose({0, 0, end + flange_thickness});
  }

  Plant finish(const std::filesystem::path& file) && {
    save_text(file, "{\"format\": 1, \"bodies\": [" + bodies_ + "]}\n");
    return std::move(plant_);
  }

 private:
  static std::string mesh_json(const std::string& name) {
    return fmt::format(R"({{"type": "mesh", "file": "{}.obj"}})", name);
  }

  double share() { return std::ldexp(static_cast<double>(random_()), -32); }

  std::string add_ring(const char* role, const std::string& mesh, double z, double roll) {
    return add(role, mesh_json(mesh), Pose::from_rpy({0, 0, z}, {0, 0, roll}), ring_triangles);
  }

  std::string add(const char* role, const std::string& shape, const Pose& in_line,
                  std::size_t triangles) {
    std::string name = fmt::format("spool {}/{}", spool_, role);
    const Pose pose = line_ * in_line;
    const Vec3 p = pose.xyz();
    const Quat q = pose.quat();
    bodies_ += plant_.parts++ == 0 ? "\n" : ",\n";
    bodies_ += fmt::format(R"({{"name": "{}", "shape": {}, )"
                           R"("pose": {{"xyz": [{}, {}, {}], "wxyz": [{}, {}, {}, {}]}}}})",
                           name, shape, p.x, p.y, p.z, q.w, q.x, q.y, q.z);
    plant_.triangles += triangles;
    return name;
  }

  void expect(const std::string& a, const std::string& b, const PlantedPair& pair = {"touching"}) {
    plant_.pairs[{a, b}] = pair;
    if (pair.kind != "touching") ++plant_.faults;
  }

  std::mt19937 random_{1};
  Pose line_;
  std::size_t spool_ = 0;
  std::string bodies_, last_flange_;
  Plant plant_;
};

}  // namespace

Plant write_plant(const std::filesystem::path& folder, std::size_t spools,
                  std::size_t fault_spacing) {
  std::filesystem::create_directories(folder);
  for (const int length : {2, 3, 4})
    save_text(folder / fmt::format("pipe{}.obj", length), ring_obj(pipe_bore, pipe_radius, length));
  save_text(folder / "flange.obj", ring_obj(pipe_bore, 0.18, flange_thickness));
  save_text(folder / "collar.obj", ring_obj(pipe_radius, 0.12, 0.08));
  save_text(folder / "beam.obj", beam_obj());
  PlantBuilder builder;
  for (std::size_t i = 0; i < spools; ++i) {
    if (i % spools_in_line == 0) builder.start_line(i / spools_in_line);
    builder.add_spool(i, i % fault_spacing == 0 ? static_cast<PlantFault>(i / fault_spacing % 4)
                                                : PlantFault::none);
  }
  return std::move(builder).finish(folder / "plant.json");
}

std::string first_difference(const Plant& plant, const std::filesystem::path& report) {
  const nlohmann::json found = nlohmann::json::parse(std::ifstream(report));
  std::size_t triangles = 0;
  for (const auto& part : found.at("parts")) triangles += part.at("triangles").get<std::size_t>();
  if (found.at("parts").size() != plant.parts || triangles != plant.triangles)
    return fmt::format("{} parts with {} triangles", found.at("parts").size(), triangles);
  // Five hundred times finer than the least planted length.
  constexpr double allowed = 8e-6;
  auto missing = plant.pairs;
  for (const auto& clash : found.at("clashes")) {
    const auto planted = missing.extract({clash.at("a"), clash.at("b")});
    if (planted.empty()) return "not planted: " + clash.dump();
    const auto& [kind, distance, depth] = planted.mapped();
    if (clash.at("class") != kind ||
        std::abs(clash.at("distance").get<double>() - distance) > allowed ||
        std::abs(clash.at("depth").get<double>() - depth) > allowed) {
      return fmt::format("planted as {}, {} apart and {} deep: {}", kind, distance, depth,
                         clash.dump());
    }
  }
  if (missing.empty()) return {};
  return fmt::format("missed: {} and {}", missing.begin()->first.first,
                     missing.begin()->first.second);
}

}  // namespace abut::test
