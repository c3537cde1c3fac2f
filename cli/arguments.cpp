// The whole command line is declared here, because CLI11 is too slow to compile in every command.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>

#include "abut/error.hpp"
#include "commands.hpp"

namespace abut::cli {
namespace {

// CLI11 would take NaN and hexadecimal, and round twice by way of long double.
double parse_number(std::string_view flag, const std::string& word) {
  std::string digits = word.substr(0, word.find_last_not_of(' ') + 1);
  digits.erase(0, digits.find_first_not_of(' '));
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  double value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error == std::errc::invalid_argument || stop != end) {
    throw Error(fmt::format("{}: \"{}\" is not a number", flag, word));
  }
  if (error != std::errc() || !(std::abs(value) <= max_coordinate)) {
    throw Error(fmt::format("{}: {} is out of range: numbers must be finite, and at most {}", flag,
                            word, max_coordinate));
  }
  return value;
}

std::vector<double> parse_numbers(std::string_view flag, const std::string& text) {
  std::vector<double> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t comma = std::min(text.find(',', start), text.size());
    numbers.push_back(parse_number(flag, text.substr(start, comma - start)));
    start = comma + 1;
  }
  return numbers;
}

double parse_length(std::string_view flag, const std::string& text) {
  const double length = parse_number(flag, text);
  if (length < 0) throw Error(fmt::format("{} must not be negative, but is {}", flag, text));
  return length;
}

double parse_size(std::string_view flag, const std::string& text) {
  const double size = parse_number(flag, text);
  if (size <= 0) throw Error(fmt::format("{} must be above 0, but is {}", flag, text));
  return size;
}

template <class Whole, Whole Least = 0, Whole Most = std::numeric_limits<Whole>::max()>
Whole parse_whole(std::string_view flag, const std::string& text) {
  Whole value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || std::clamp(value, Least, Most) != value) {
    throw Error(
        fmt::format("{} takes a whole number from {} to {}, not \"{}\"", flag, Least, Most, text));
  }
  return value;
}

std::string as_given(std::string_view /*flag*/, const std::string& text) { return text; }

constexpr const char* broadphase_names = "automatic, sweep_and_prune, grid, tree or all_pairs";

Broadphase parse_broadphase(std::string_view flag, const std::string& text) {
  if (text == "automatic") return Broadphase::automatic;
  if (text == "sweep_and_prune") return Broadphase::sweep_and_prune;
  if (text == "grid") return Broadphase::grid;
  if (text == "tree") return Broadphase::tree;
  if (text == "all_pairs") return Broadphase::all_pairs;
  throw Error(fmt::format("{} takes {}, not \"{}\"", flag, broadphase_names, text));
}

Pose parse_pose(std::string_view flag, const std::string& text) {
  const std::vector<double> n = parse_numbers(flag, text);
  if (n.size() == 3) return {{n[0], n[1], n[2]}};
  if (n.size() == 6) return Pose::from_rpy({n[0], n[1], n[2]}, {n[3], n[4], n[5]});
  throw Error(fmt::format("{} takes x,y,z or x,y,z,roll,pitch,yaw, not \"{}\"", flag, text));
}

Vec3 parse_scale(std::string_view flag, const std::string& text) {
  const std::vector<double> n = parse_numbers(flag, text);
  if (n.size() == 1) return {n[0], n[0], n[0]};
  if (n.size() == 3) return {n[0], n[1], n[2]};
  throw Error(fmt::format("{} takes one factor or x,y,z, not \"{}\"", flag, text));
}

template <class Target, class Parse>
void add_value(CLI::App& command, const std::string& flag, const char* form, Target& target,
               Parse parse, const std::string& help) {
  command.add_option(flag)->description(help)->type_name(form)->each(
      [flag, &target, parse](const std::string& text) { target = parse(flag, text); });
}

void add_file(CLI::App& command, const char* name, std::string& file, const char* help) {
  command.add_option(name, file, help)->type_name("")->required();
}

// An option that takes one word, and may be given many times.
void add_words(CLI::App& command, const char* flag, const char* form,
               std::vector<std::string>& words, const char* help) {
  command.add_option(flag)->description(help)->type_name(form)->take_all()->each(
      [&words](const std::string& word) { words.push_back(word); });
}

void add_ignore_pair(CLI::App& command, PairRules& rules) {
  command.add_option("--ignore-pair", rules.ignore_pairs, "Leave out pairs of an A and a B")
      ->type_name("A B")
      ->allow_extra_args(false);
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one line of JSON, with every digit");
}

constexpr std::uint32_t most_threads = 1024;

constexpr const char* model_help = "An STL, OBJ, PLY, OFF, glTF, Collada, 3MF or FBX file";

void add_pair(CLI::App& command, PairArguments& pair) {
  add_file(command, "A", pair.a.file, model_help);
  add_file(command, "B", pair.b.file, "Another, or the same again");
  add_value(command, "--pose-a", "POSE", pair.a.pose, parse_pose,
            "Where A is: x,y,z or x,y,z,roll,pitch,yaw in radians");
  add_value(command, "--pose-b", "POSE", pair.b.pose, parse_pose, "Where B is");
  add_value(command, "--scale-a", "S", pair.a.scale, parse_scale,
            "Scale A before its pose, by one factor or by x,y,z");
  add_value(command, "--scale-b", "S", pair.b.scale, parse_scale, "Scale B likewise");
  command.add_flag("--solid", pair.solid,
                   "Count the inside of a closed mesh, not just its surface");
  add_json_flag(command, pair.json);
}

// Each of these declares a command, and returns what runs it once the arguments are parsed.
using Runner = std::function<Status()>;

Runner declare_info(CLI::App& command) {
  const auto arguments = std::make_shared<InfoArguments>();
  add_file(command, "FILE", arguments->file, "A model, or a scene (.json)");
  add_json_flag(command, arguments->json);
  return [arguments] { return run_info(*arguments); };
}

Runner declare_collide(CLI::App& command) {
  const auto pair = std::make_shared<PairArguments>();
  const auto margin = std::make_shared<std::optional<double>>();
  add_pair(command, *pair);
  add_value(command, "--margin", "D", *margin, parse_length, "Also count a gap of at most D");
  command.footer(
      "Touching counts. Exit status: 0 apart, 1 colliding or within the margin, 2 error.");
  return [pair, margin] { return run_collide(*pair, *margin); };
}

Runner declare_distance(CLI::App& command) {
  const auto pair = std::make_shared<PairArguments>();
  add_pair(command, *pair);
  command.footer("Example: abut distance wall.obj arm.stl --pose-b -1,0,0.5,0,0,1.57");
  return [pair] { return run_distance(*pair); };
}

Runner declare_clash(CLI::App& command) {
  const auto arguments = std::make_shared<ClashArguments>();
  command.add_option("FILE", arguments->files, "Models, scenes (.json) or folders of models")
      ->type_name("");
  add_words(command, "--list", "FILE", arguments->lists,
            "Also read the files that FILE names, one a line");
  add_value(command, "--clearance", "D", arguments->clearance, parse_length,
            "Also report gaps under D");
  add_value(command, "--tolerance", "T", arguments->tolerance, parse_length,
            "Gaps and overlaps up to T are mates (default: from the parts' size and sag)");
  add_value(command, "--sag", "S", arguments->sag, parse_length,
            "Mesh CAD surfaces to within S, in each file's unit");
  PairRules& rules = arguments->rules;
  add_words(command, "--ignore", "NAME", rules.ignore, "Leave out the parts named like NAME");
  add_ignore_pair(command, rules);
  add_words(command, "--set-a", "NAME", rules.set_a, "Check only pairs with a part like NAME");
  add_words(command, "--set-b", "NAME", rules.set_b, "... whose other part is like NAME");
  add_value(command, "--baseline", "OLD", arguments->baseline, as_given,
            "Fail only on what is new or worse since this --json report");
  command.add_flag("--strict", arguments->strict, "Make it an error if part of a file is not read");
  add_json_flag(command, arguments->json);
  command.add_flag("--csv", arguments->csv, "Print CSV, for a spreadsheet")->excludes("--json");
  add_value(command, "--out", "FILE", arguments->out, as_given,
            "Write the report to FILE; .json and .csv choose the form");
  command.footer(
      "Names may have * and ?, and options that take them may be repeated.\n"
      "Pairs are duplicate, contained, interfering, touching or close. Closed parts are solids.\n"
      "Exit status: 0 nothing but touching, 1 any other pair, 2 error.");
  return [arguments] { return run_clash(*arguments); };
}

void add_srdf_writing(CLI::App& command, RobotArguments& robot) {
  SamplingOptions& sampling = robot.sampling;
  add_value(command, "--write-srdf", "FILE", robot.write_srdf, as_given,
            "Instead, sample the robot and write the pairs that need no check");
  add_value(command, "--samples", "N", sampling.samples, parse_whole<std::uint32_t, 1>,
            fmt::format("How many configurations to try (default: {})", sampling.samples));
  add_value(command, "--seed", "N", sampling.seed, parse_whole<std::uint64_t>, "For the samples");
  command.add_flag("--never", sampling.never, "Also disable pairs that collide in no sample");
  for (const char* flag : {"--samples", "--seed", "--never"})
    command.get_option(flag)->needs("--write-srdf");
}

Runner declare_robot(CLI::App& command) {
  const auto arguments = std::make_shared<RobotArguments>();
  RobotArguments& robot = *arguments;
  add_file(command, "URDF", robot.urdf, "The robot");
  add_value(command, "--configs", "CSV", robot.configs, as_given,
            "Its configurations, under a header that names the joints");
  add_value(command, "--srdf", "FILE", robot.options.srdf, as_given, "Pairs of links to leave out");
  add_value(command, "--scene", "FILE", robot.scene, as_given, "Obstacles: a scene, in metres");
  command.add_flag("--path", robot.path, "Also prove the move from each row to the next clear");
  add_value(command, "--tolerance", "T", robot.tolerance, parse_length,
            "The gap that may pass for contact in a move");
  command.get_option("--tolerance")->needs("--path");
  command.add_flag("--degrees", robot.degrees, "The CSV's angles are in degrees");
  command.add_option("--package", "The folder of package://NAME; may be repeated")
      ->type_name("NAME=DIR")
      ->take_all()
      ->each([&robot](const std::string& text) {
        const std::size_t mark = text.find('=');
        if (mark == 0 || mark >= text.size() - 1)
          throw Error(fmt::format("--package takes NAME=DIR, not \"{}\"", text));
        robot.options.packages[text.substr(0, mark)] = text.substr(mark + 1);
      });
  add_value(command, "--base", "POSE", robot.base, parse_pose,
            "Where the root link is: x,y,z or x,y,z,roll,pitch,yaw in radians");
  add_value(command, "--padding", "D", robot.padding.scene, parse_length,
            "Count a gap of at most D to an obstacle as a collision");
  add_value(command, "--self-padding", "D", robot.padding.self, parse_length,
            "Likewise between links");
  add_ignore_pair(command, robot.rules);
  add_value(command, "--threads", "N", robot.sampling.threads, parse_whole<int, 0, most_threads>,
            "The most to use (default: 0, all cores). The result is the same");
  add_json_flag(command, robot.json);
  add_srdf_writing(command, robot);
  command.footer(
      "Example: abut robot arm.urdf --srdf arm.srdf --scene shelf.json --configs path.csv --path\n"
      "Exit status: 0 all clear, 1 a collision or a move that is not proved clear, 2 error.");
  return [arguments, &command] {
    // Declaring these as exclusions would fill the help with them.
    for (const char* flag : {"--configs", "--srdf", "--scene", "--path", "--degrees", "--base",
                             "--padding", "--self-padding", "--ignore-pair", "--json"}) {
      if (arguments->write_srdf && command.count(flag) > 0)
        throw Error(fmt::format("--write-srdf samples the URDF alone, so it takes no {}", flag));
    }
    return run_robot(*arguments);
  };
}

Runner declare_query(CLI::App& command) {
  const auto file = std::make_shared<std::string>();
  add_file(command, "FILE", *file, "One JSON query a line, or - for standard input");
  command.footer(
      "A query, which must be on one line:\n"
      R"(  {"id": 1, "query": "distance", "a": {"shape": {"type": "mesh", "file": "a.stl"}},)"
      "\n"
      R"(   "b": {"shape": {"type": "mesh", "file": "b.stl"}, "pose": {"xyz": [0, 0, 2]}}})"
      "\nExit status: 0 all answered, 2 any error.");
  return [file] { return run_query(*file); };
}

void add_run(CLI::App& command, RunArguments& run) {
  add_value(command, "--seconds", "S", run.seconds, parse_length,
            fmt::format("How long to simulate (default: {})", run.seconds));
  add_value(command, "--out", "FILE", run.out, as_given,
            "Write the motion to FILE: a .csv table or an animated .glb");
  add_value(command, "--every", "N", run.every, parse_whole<std::uint32_t, 1>,
            "Put only each Nth step in FILE, and the last");
  command.get_option("--every")->needs("--out");
  add_value(command, "--threads", "N", run.threads, parse_whole<std::uint32_t, 0, most_threads>,
            "The most to use, or 0 for all cores (default: 1). The result is the same");
  add_json_flag(command, run.json);
}

Runner declare_simulate(CLI::App& command) {
  const auto arguments = std::make_shared<SimulateArguments>();
  add_file(command, "SCENE", arguments->file, "A scene file, in JSON");
  add_run(command, arguments->run);
  command.add_flag("--settle", arguments->settle, "First move apart the bodies that overlap");
  command.footer(
      "Prints the final state.\nExample: abut simulate examples/stack.json --seconds 3 --out "
      "stack.glb");
  return [arguments] { return run_simulate(*arguments); };
}

Runner declare_demo(CLI::App& command) {
  const auto arguments = std::make_shared<BallsArguments>();
  BallsOptions& balls = arguments->balls;
  command.add_option("NAME", "balls: elastic polyhedral balls in a box, with no gravity")
      ->type_name("")
      ->required()
      ->each([](const std::string& name) {
        if (name != "balls") throw Error(fmt::format("\"{}\" is not a demo: there is balls", name));
      });
  const auto add = [&](const char* flag, const char* form, auto& target, auto parse,
                       const char* help) {
    add_value(command, flag, form, target, parse, fmt::format("{} (default: {})", help, target));
  };
  add("--count", "N", balls.count, parse_whole<std::uint32_t, 1>, "How many balls");
  add("--triangles", "N", balls.triangles, parse_whole<std::uint32_t, 4>,
      "Of each ball, an even number");
  add("--size", "D", balls.diameter, parse_size, "Their mean diameter");
  add("--spread", "F", balls.spread, parse_length, "Diameters vary by up to this share");
  add("--speed", "V", balls.speed, parse_length, "The most along each axis");
  add("--spin", "W", balls.spin, parse_length, "Likewise, in radians a second");
  add("--seed", "N", balls.seed, parse_whole<std::uint64_t>, "For the sizes, places and speeds");
  add_value(command, "--side", "L", balls.side, parse_size,
            "Of the box (default: 20 diameters for 70 balls, and as dense for others)");
  add_value(command, "--broadphase", "B", arguments->broadphase, parse_broadphase,
            broadphase_names);
  add_run(command, arguments->run);
  return [arguments] { return run_balls_demo(*arguments); };
}

struct Command {
  const char* name;
  const char* summary;
  Runner (*declare)(CLI::App& command);
};

constexpr std::array commands{
    Command{"info", "Show what a model or scene file holds", declare_info},
    Command{"collide", "Tell whether two models touch or overlap", declare_collide},
    Command{"distance", "Measure the gap between two models", declare_distance},
    Command{"clash", "Check every pair of parts in an assembly", declare_clash},
    Command{"robot", "Check a robot's configurations, or its path", declare_robot},
    Command{"query", "Answer a file of queries in JSON", declare_query},
    Command{"simulate", "Move a scene's bodies through time", declare_simulate},
    Command{"demo", "Simulate a built-in scene", declare_demo},
};

[[noreturn]] void reject_usage(const CLI::App& app, std::string_view cause) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty()) {
    throw Error(fmt::format("{} (see abut {} --help)", cause, chosen.front()->get_name()));
  }
  std::string names;
  for (const Command& command : commands) {
    names += fmt::format("{}{}", names.empty() ? "" : ", ", command.name);
  }
  const std::vector<std::string> unknown = app.remaining();
  throw Error(fmt::format(
      "{}; the commands are {} (see abut --help)",
      unknown.empty() ? "no command given" : fmt::format("\"{}\" is not a command", unknown[0]),
      names));
}

}  // namespace

Status run_command_line(int argc, const char* const* argv) {
  CLI::App app("Collision detection and response.", "abut");
  app.set_version_flag("--version", "abut " ABUT_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(22);
  std::map<std::string, Runner> runners;
  for (const Command& command : commands) {
    CLI::App& declared = *app.add_subcommand(command.name, command.summary)->group("Commands");
    runners[command.name] = command.declare(declared);
  }
  app.footer(
      "Run abut COMMAND --help for a command's options.\n"
      "Exit status: 0 nothing found, 1 collide, clash or robot found something, 2 error.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request, std::cout, std::cerr);
    return Status::nothing_found;
  } catch (const CLI::ParseError& error) {
    reject_usage(app, error.what());
  }
  if (app.get_subcommands().empty()) reject_usage(app, {});
  return runners.at(app.get_subcommands().front()->get_name())();
}

}  // namespace abut::cli
