#include <fcntl.h>
#include <sys/resource.h>

#include <array>
#include <fstream>
#include <thread>

#include "harness/channel.hpp"
#include "harness/timing.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

struct CadSeconds {
  double wall, cpu;
};

// The pairs whose boxes lie within 1 mm, from the first two columns of the reference table.
std::vector<std::array<std::uint32_t, 2>> reference_pairs(const std::filesystem::path& file) {
  std::ifstream table(file);
  std::vector<std::array<std::uint32_t, 2>> pairs;
  std::string rest;
  std::uint32_t a = 0, b = 0;
  for (char comma = 0; std::getline(table, rest) && table >> a >> comma >> b;)
    pairs.push_back({a, b});
  if (pairs.empty()) throw std::runtime_error("no pairs in " + file.string());
  return pairs;
}

// The whole command, from starting the process to the end of its report.
CadSeconds time_cad_clash(const std::filesystem::path& program, const std::filesystem::path& file) {
  const double start = wall_seconds();
  const pid_t process = fork();
  if (process == 0) {
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execl(program.c_str(), "abut", "clash", file.c_str(), "--clearance", "1", "--json", nullptr);
    _exit(2);
  }
  int status = 0;
  rusage usage{};
  if (process < 0 || wait4(process, &status, 0, &usage) < 0 || !WIFEXITED(status) ||
      WEXITSTATUS(status) > 1) {
    throw std::runtime_error("abut clash failed on " + file.string());
  }
  const auto seconds = [](timeval t) {
    return static_cast<double>(t.tv_sec) + 1e-6 * static_cast<double>(t.tv_usec);
  };
  return {wall_seconds() - start, seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

}  // namespace

void race_on_cad(const std::filesystem::path& programs, bool peers, Report& report) {
  const char* const data = std::getenv("ABUT_DATA");
  if (data == nullptr || *data == '\0') {
    std::fputs("cad is skipped: ABUT_DATA is not set\n", stderr);
    return;
  }
  Table table{"Checking a STEP assembly at 1 mm clearance, reading included",
              {"assembly", "program", "threads", "wall, s", "CPU, s", "times abut's wall",
               "times its CPU"}};
  const auto folder = std::filesystem::path(data) / "assemblies";
  for (const auto& [name, step] : {std::pair<std::string, std::string>("as1", "as1-oc-214.stp"),
                                   {"koch-follower-arm", "koch-follower-arm.step"}}) {
    CadSeconds own = time_cad_clash(programs / "abut", folder / step);
    for (int round = 1; round < rounds; ++round) {
      const CadSeconds again = time_cad_clash(programs / "abut", folder / step);
      own = {std::min(own.wall, again.wall), std::min(own.cpu, again.cpu)};
    }
    const double threads = std::thread::hardware_concurrency();
    table.rows.push_back({name, "abut", threads, own.wall, own.cpu, 1.0, 1.0});
    if (!peers) continue;
    Worker peer(programs / "cad_occt", folder / step);
    peer.send(reference_pairs(folder / (name + ".brep-pairs.csv")));
    const CadSeconds exact{peer.receive<double>(), peer.receive<double>()};
    table.rows.push_back({name, "OpenCASCADE", 1.0, exact.wall, exact.cpu, exact.wall / own.wall,
                          exact.cpu / own.cpu});
  }
  report.add(table);
}

}  // namespace abut::bench
