#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "abut/io.hpp"

// Small model files, made in memory. Unless one says otherwise, it holds the tetrahedron with
// corners at the origin and at 1, 2 and 3 along the axes: its volume is 1·2·3/6 = 1, and its area
// is 1 + 1.5 + 3 + 3.5 = 9.

namespace abut::samples {

/// A folder that lasts as long as this object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

Model read(const std::string& name, std::string_view bytes);

/// The message with which `read_model` rejects a file, without its folder; or "accepted".
std::string error_of(const std::filesystem::path& file);
std::string error_of(const std::string& name, std::string_view bytes);

double area_of(const Model& model);
double volume_of(const Model& model);
Aabb bounds_of(const Model& model);

/// `text` with every `from` replaced. Throws if there is none.
std::string with(std::string text, std::string_view from, std::string_view to);

std::string utf16(std::string_view ascii, std::endian order);

template <class Number>
std::string bytes_of(Number value, std::endian order = std::endian::little) {
  auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return {bytes.begin(), bytes.end()};
}

MeshData tetrahedron();

std::string ascii_stl(const std::string& name = "tet", const MeshData& mesh = tetrahedron());
std::string binary_stl(std::string header = "", const MeshData& mesh = tetrahedron());
std::string obj();
std::string off();
std::string ascii_ply();
std::string binary_ply(std::endian order);

/// Its data is in "tet data.bin". The mesh has two primitives, and one node, {"mesh":0}.
std::string gltf();
std::string gltf_buffer();
std::string embedded_gltf();
std::string glb();

std::string collada();

std::string zip(const std::vector<std::pair<std::string, std::string>>& entries, bool wide = false);
std::string three_mf_model();
std::string three_mf(const std::string& model = three_mf_model());

std::string ascii_fbx();
/// The model is moved 5 along x.
std::string binary_fbx(bool wide);

}  // namespace abut::samples
