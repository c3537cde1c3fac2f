// Loads the mesh named by the argument, and tells the driver the time and the peak of memory.

#include <fstream>

#include "harness/contender.hpp"

namespace {

// getrusage would count the driver's memory too, as its peak survives exec.
double peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

}  // namespace

int main(int argc, char** argv) try {
  const double start = abut::bench::wall_seconds();
  const abut::Shape shape = abut::load_mesh(argc > 1 ? argv[1] : "");
  abut::bench::Channel driver(STDIN_FILENO);
  driver.send(abut::bench::wall_seconds() - start);
  driver.send(peak_bytes());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
