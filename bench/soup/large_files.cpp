#include <fstream>
#include <numbers>

#include "harness/contender.hpp"
#include "sections.hpp"

namespace abut::bench {
namespace {

// A rippled ring of 2 · around · across triangles, as a little-endian binary STL.
void write_ring(const std::filesystem::path& file, int around, int across) {
  const auto point = [&](int i, int j) {
    const double u = 2 * std::numbers::pi * (i % around) / around;
    const double v = 2 * std::numbers::pi * (j % across) / across;
    const double tube = 30 + std::sin(40 * u) * std::sin(12 * v), radius = 100 + tube * std::cos(v);
    return std::array{static_cast<float>(radius * std::cos(u)),
                      static_cast<float>(radius * std::sin(u)),
                      static_cast<float>(tube * std::sin(v))};
  };
  std::ofstream out(file, std::ios::binary);
  const auto write = [&out](const auto& value) {
    out.write(reinterpret_cast<const char*>(&value), sizeof value);
  };
  write(std::array<char, 80>{});
  write(static_cast<std::uint32_t>(2 * around * across));
  for (int i = 0; i < around; ++i) {
    for (int j = 0; j < across; ++j) {
      for (const int side : {0, 1}) {
        write(std::array{std::array<float, 3>{}, point(i, j), point(i + 1, j + side),
                         point(i + 1 - side, j + 1)});
        write(std::uint16_t{0});
      }
    }
  }
  if (!out.flush()) throw std::runtime_error("cannot write " + file.string());
}

struct Cost {
  double seconds, peak_bytes;
};

// In a new process, so that the peak is its own.
Cost load_once(const std::filesystem::path& programs, const std::filesystem::path& file) {
  Worker loader(programs / "soup_load", file);
  return {loader.receive<double>(), loader.receive<double>()};
}

}  // namespace

void time_large_files(const std::filesystem::path& programs, Report& report) {
  Table table{"Loading and building a binary STL, by the wall clock on all cores",
              {"triangles", "seconds", "times the first", "peak, MB"}};
  const std::filesystem::path file = programs / "large.stl";
  double first = 0;
  for (const auto [around, across] : {std::array{1000, 250}, std::array{3125, 800}}) {
    write_ring(file, around, across);
    Cost least = load_once(programs, file);
    for (int round = 1; round < rounds; ++round) {
      const Cost cost = load_once(programs, file);
      least = {std::min(least.seconds, cost.seconds), std::max(least.peak_bytes, cost.peak_bytes)};
    }
    if (first == 0) first = least.seconds;
    table.rows.push_back(
        {2.0 * around * across, least.seconds, least.seconds / first, least.peak_bytes / 1e6});
  }
  std::filesystem::remove(file);
  report.add(table);
}

}  // namespace abut::bench
