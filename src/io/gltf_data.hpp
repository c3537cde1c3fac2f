#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/gltf_field.hpp"

namespace abut::detail {

/// glTF names its types by their OpenGL constants.
inline constexpr std::uint64_t gl_uint8 = 5121, gl_uint16 = 5123, gl_uint32 = 5125, gl_float = 5126;

/// Checks the accessors and buffers that a glTF's meshes use, and copies their data into one
/// buffer of a new document. There, every accessor is dense and has a view of its own.
class GltfData {
 public:
  struct Accessor {
    std::size_t index = 0;  ///< In the new document.
    std::uint64_t count = 0;
    std::uint64_t largest = 0;  ///< Of an accessor of indices.
  };
  enum class Use { positions, indices };

  GltfData(GltfField root, std::string_view file, std::optional<std::string_view> glb_buffer,
           Json& output);

  /// The accessor that `reference` names. For a `packed` one, Draco supplies the data.
  Accessor accessor(const GltfField& reference, Use use, bool packed);

  /// Copies the view that `reference` names, and returns its new index. It must hold a Draco mesh
  /// with this many corners.
  std::size_t draco_view(const GltfField& reference, std::uint64_t corners);

  const std::string& binary() const { return binary_; }

 private:
  std::string_view buffer_bytes(const GltfField& reference);
  std::string load_buffer(const GltfField& buffer) const;
  std::string_view view_bytes(const GltfField& reference);
  std::string gather(const GltfField& source, std::uint64_t count, std::size_t item_bytes);
  std::string dense_data(const GltfField& accessor, std::uint64_t count, std::size_t item_bytes);
  std::size_t add_view(std::string_view bytes);
  void charge(std::uint64_t bytes, const GltfField& field);

  GltfField root_;
  std::string_view file_;
  std::optional<std::string_view> glb_buffer_;
  Json& output_;
  std::map<std::uint64_t, std::string> buffers_;
  std::map<std::tuple<std::uint64_t, Use, bool>, Accessor> accessors_;
  std::string binary_;
  std::uint64_t stored_bytes_ = 0, used_bytes_ = 0;
};

}  // namespace abut::detail
