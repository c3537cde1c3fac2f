#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "abut/pose.hpp"
#include "io/samples.hpp"

namespace abut::test {

/// A folder for one test's files, removed afterwards. Its name has a space and a non-ASCII letter.
class Workspace {
 public:
  Workspace() {
    std::string name = (std::filesystem::temp_directory_path() / "abut tést XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    folder_ = name;
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  const std::filesystem::path& folder() const { return folder_; }

  void write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
  }

  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

 private:
  std::filesystem::path folder_;
};

/// A closed box of 12 triangles as OBJ text. Its indices are relative, so boxes can be joined.
inline std::string box_obj(Vec3 lo, Vec3 hi) {
  std::string text;
  for (int i = 0; i < 8; ++i) {
    text +=
        fmt::format("v {} {} {}\n", i & 1 ? hi.x : lo.x, i & 2 ? hi.y : lo.y, i & 4 ? hi.z : lo.z);
  }
  return text +
         "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 "
         "-3\n";
}

/// A 3MF file whose one mesh, the triangle (0,0,0) (1,0,0) (0,1,0), is placed at each height.
inline std::string sheets_3mf(std::string_view unit, std::initializer_list<double> heights) {
  std::string items;
  for (const double height : heights) {
    items += fmt::format(R"(<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 {}"/>)", height);
  }
  return samples::three_mf(fmt::format(
      R"(<model unit="{}"><resources><object id="1" name="sheet"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
<build>{}</build></model>)",
      unit, items));
}

}  // namespace abut::test
