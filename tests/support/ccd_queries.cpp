#include "support/ccd_queries.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>

namespace abut::testing {
namespace {

// The integers can exceed 64 bits, but each is exactly a double, and so is each quotient.
std::vector<double> ccd_row(const std::string& line) {
  std::vector<double> numbers;
  for (const char* at = line.c_str();;) {
    char* end = nullptr;
    const double number = std::strtod(at, &end);
    if (end == at) return numbers;
    numbers.push_back(number);
    at = *end == ',' ? end + 1 : end;
  }
}

// The file is a JSON list of true and false, so each t or f starts a word.
std::vector<bool> ccd_truths(const std::filesystem::path& file) {
  std::vector<bool> truths;
  std::ifstream text(file);
  for (char c = 0; text.get(c);) {
    if (c == 't' || c == 'f') truths.push_back(c == 't');
  }
  return truths;
}

void read_ccd_file(const std::filesystem::path& folder, const std::filesystem::path& name,
                   std::vector<CcdQuery>& queries) {
  const std::filesystem::path file = folder / name;
  const std::vector<bool> truths =
      ccd_truths(file.parent_path() / file.stem().concat("_mma_bool.json"));
  CcdQuery query{.file = name.string(),
                 .edges = file.parent_path().filename() == "edge-edge",
                 .handcrafted = truths.empty()};
  std::ifstream text(file);
  std::size_t rows = 0;
  for (std::string line; std::getline(text, line); ++rows) {
    const std::vector<double> n = ccd_row(line);
    if (n.size() != (query.handcrafted ? 7U : 6U)) {
      throw std::runtime_error(file.string() + " has a row of the wrong length");
    }
    (rows % 8 < 4 ? query.start : query.end)[rows % 4] = {n[0] / n[1], n[2] / n[3], n[4] / n[5]};
    if (rows % 8 < 7) continue;
    query.index = rows / 8;
    query.touches = query.handcrafted ? n[6] != 0 : truths.at(query.index);
    queries.push_back(query);
  }
  if (rows == 0 || rows % 8 != 0) throw std::runtime_error(file.string() + " is cut short");
}

}  // namespace

std::array<Sweep, 2> CcdQuery::sweeps() const {
  const auto side = [this](std::uint32_t first, std::uint32_t count) {
    const std::span from = std::span(start).subspan(first, count);
    const Shape shape = mesh({from.begin(), from.end()}, {{0, std::min(1U, count - 1), count - 1}});
    return Sweep{.shape = shape,
                 .end_shape = shape.with_vertices(std::span(end).subspan(first, count))};
  };
  const std::uint32_t split = edges ? 2 : 1;
  return {side(0, split), side(split, 4 - split)};
}

std::vector<CcdQuery> read_ccd_queries() {
  const char* const data = std::getenv("ABUT_DATA");
  if (data == nullptr || *data == '\0') return {};
  const std::filesystem::path folder = std::filesystem::path(data) / "ccd";
  std::vector<std::filesystem::path> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".csv")
      names.push_back(entry.path().lexically_relative(folder));
  }
  std::ranges::sort(names);
  std::vector<CcdQuery> queries;
  for (const std::filesystem::path& name : names) read_ccd_file(folder, name, queries);
  if (queries.empty()) throw std::runtime_error(folder.string() + " holds no queries");
  return queries;
}

}  // namespace abut::testing
