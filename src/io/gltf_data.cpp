#include "io/gltf_data.hpp"

#include <algorithm>
#include <filesystem>

#include "io/byte_source.hpp"
#include "io/limits.hpp"
#include "io/uri.hpp"

namespace abut::detail {
namespace {

constexpr std::size_t position_bytes = 3 * sizeof(float);

std::size_t index_bytes(const GltfField& type) {
  if (type.whole() == gl_uint8) return 1;
  if (type.whole() == gl_uint16) return 2;
  if (type.whole() != gl_uint32) type.fail("indices must be unsigned integers");
  return 4;
}

std::uint64_t index_at(std::string_view data, std::uint64_t i, std::size_t bytes) {
  const std::string_view at = data.substr(i * bytes);
  if (bytes == 1) return load_number<std::uint8_t>(at);
  return bytes == 2 ? load_number<std::uint16_t>(at) : load_number<std::uint32_t>(at);
}

std::size_t item_bytes_of(const GltfField& accessor, GltfData::Use use) {
  if (use == GltfData::Use::indices) {
    if (accessor["type"].text() != "SCALAR") accessor["type"].fail("indices must be SCALAR");
    return index_bytes(accessor["componentType"]);
  }
  if (accessor["type"].text() != "VEC3" || accessor["componentType"].whole() != gl_float) {
    accessor.fail("positions must be three floats each; export without quantization");
  }
  return position_bytes;
}

// The header is "DRACO", the version, the kind of geometry, the method and 16 bits of flags. The
// sequential method goes on with the number of faces. Edgebreaker puts a byte and the number of
// vertices first. Numbers take 7 bits a byte, and a high bit means that more follow.
std::optional<std::uint64_t> draco_triangles(std::string_view bytes) {
  constexpr std::size_t draco_header_bytes = 11, method_at = 8, most_number_bytes = 5;
  if (bytes.size() <= draco_header_bytes || !bytes.starts_with("DRACO\2\2\1") ||
      load_number<std::uint16_t>(bytes.substr(method_at + 1)) != 0) {
    return std::nullopt;
  }
  const bool edgebreaker = bytes[method_at] == 1;
  bytes.remove_prefix(draco_header_bytes + (edgebreaker ? 1 : 0));
  const auto take_number = [&]() -> std::optional<std::uint64_t> {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < most_number_bytes && !bytes.empty(); ++i) {
      const auto byte = static_cast<std::uint8_t>(bytes[0]);
      bytes.remove_prefix(1);
      number |= std::uint64_t{byte & 0x7FU} << (7 * i);
      if (byte < 0x80) return number;
    }
    return std::nullopt;
  };
  if (edgebreaker && !take_number()) return std::nullopt;
  return take_number();
}

}  // namespace

GltfData::GltfData(GltfField root, std::string_view file,
                   std::optional<std::string_view> glb_buffer, Json& output)
    : root_(std::move(root)),
      file_(file),
      glb_buffer_(glb_buffer),
      output_(output),
      stored_bytes_(glb_buffer.value_or("").size()) {}

std::string GltfData::load_buffer(const GltfField& buffer) const {
  const std::string_view uri = buffer["uri"].text();
  if (uri.empty()) buffer.fail("has no uri, and there is no binary chunk for it");
  if (uri.starts_with("data:")) {
    std::optional<std::string> bytes = data_of_uri(uri);
    if (!bytes) buffer["uri"].fail("is not valid base64 data");
    return std::move(*bytes);
  }
  // Some exporters escape nothing, and some write Windows paths.
  std::string name = percent_decoded(uri);
  std::replace(name.begin(), name.end(), '\\', '/');
  const std::filesystem::path folder = std::filesystem::path(file_).parent_path();
  for (const std::filesystem::path& path : {folder / name, folder / uri}) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) continue;
    std::string bytes = ByteSource(path).read_rest(max_scene_bytes);
    if (bytes.starts_with("version https://git-lfs")) {
      buffer.fail(fmt::format("{} is a Git LFS pointer; run \"git lfs pull\"", excerpt(name)));
    }
    return bytes;
  }
  constexpr std::size_t longest_name = 255;
  buffer.fail(fmt::format("the data file \"{}\" is missing", shortened(name, longest_name)));
}

std::string_view GltfData::buffer_bytes(const GltfField& reference) {
  const GltfField buffer = reference.item_of(root_["buffers"]);
  const bool in_glb = glb_buffer_ && reference.whole() == 0 && !buffer["uri"];
  if (!in_glb && !buffers_.contains(reference.whole())) {
    stored_bytes_ += buffers_.emplace(reference.whole(), load_buffer(buffer)).first->second.size();
    if (stored_bytes_ > max_scene_bytes) buffer.fail("the buffers together are over the limit");
  }
  const std::string_view bytes = in_glb ? *glb_buffer_ : buffers_[reference.whole()];
  if (const std::uint64_t length = buffer["byteLength"].whole(); length > bytes.size()) {
    const std::string_view uri = buffer["uri"].text();
    buffer.fail(fmt::format("cut short: byteLength is {}, but {} has {} bytes", length,
                            in_glb || uri.starts_with("data:") ? "the data" : excerpt(uri),
                            bytes.size()));
  }
  return bytes;
}

std::string_view GltfData::view_bytes(const GltfField& reference) {
  const GltfField view = reference.item_of(root_["bufferViews"]);
  const std::string_view bytes = buffer_bytes(view["buffer"]);
  const std::uint64_t offset = view["byteOffset"].whole_or(0), length = view["byteLength"].whole();
  if (offset + length > bytes.size()) view.fail("reaches past the end of its buffer");
  return bytes.substr(offset, length);
}

// `source` has a "bufferView" and perhaps a "byteOffset".
std::string GltfData::gather(const GltfField& source, std::uint64_t count, std::size_t item_bytes) {
  const std::string_view bytes = view_bytes(source["bufferView"]);
  const GltfField view = source["bufferView"].item_of(root_["bufferViews"]);
  std::uint64_t stride = view["byteStride"].whole_or(0);
  if (stride == 0) stride = item_bytes;
  if (stride < item_bytes) view["byteStride"].fail("is less than the size of an item");
  const std::uint64_t offset = source["byteOffset"].whole_or(0);
  if (count > 0 && offset + (count - 1) * stride + item_bytes > bytes.size()) {
    source.fail(fmt::format("its count of {} is more than its buffer view holds", count));
  }
  std::string data;
  data.reserve(count * item_bytes);
  for (std::uint64_t i = 0; i < count; ++i) data += bytes.substr(offset + i * stride, item_bytes);
  return data;
}

std::string GltfData::dense_data(const GltfField& accessor, std::uint64_t count,
                                 std::size_t item_bytes) {
  const GltfField sparse = accessor["sparse"];
  if (!sparse) return gather(accessor, count, item_bytes);
  const std::uint64_t changes = sparse["count"].whole();
  const std::size_t bytes = index_bytes(sparse["indices"]["componentType"]);
  const std::string indices = gather(sparse["indices"], changes, bytes);
  const std::string values = gather(sparse["values"], changes, item_bytes);
  charge((count + changes) * item_bytes, accessor);
  std::string data = accessor["bufferView"] ? gather(accessor, count, item_bytes)
                                            : std::string(count * item_bytes, '\0');
  for (std::uint64_t i = 0; i < changes; ++i) {
    const std::uint64_t index = index_at(indices, i, bytes);
    if (index >= count) sparse.fail(fmt::format("index {} is out of range", index));
    data.replace(index * item_bytes, item_bytes, values, i * item_bytes, item_bytes);
  }
  return data;
}

// Assimp copies an accessor for each primitive that uses it, and believes the count of a packed
// one.
void GltfData::charge(std::uint64_t bytes, const GltfField& field) {
  used_bytes_ += bytes;
  if (used_bytes_ > std::min(max_scene_bytes, free_growth_bytes + max_growth * stored_bytes_)) {
    field.fail(fmt::format("the meshes claim {} bytes of data, over the limit for buffers of {}",
                           used_bytes_, stored_bytes_));
  }
}

std::size_t GltfData::add_view(std::string_view bytes) {
  Json& views = output_["bufferViews"];
  views.push_back({{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
  binary_.append(bytes).append((4 - bytes.size() % 4) % 4, '\0');
  return views.size() - 1;
}

std::size_t GltfData::draco_view(const GltfField& reference, std::uint64_t corners) {
  const std::string_view bytes = view_bytes(reference);
  const std::optional<std::uint64_t> triangles = draco_triangles(bytes);
  if (!triangles) reference.fail("does not hold a Draco 2.2 mesh without metadata");
  if (3 * *triangles != corners) {
    reference.fail(
        fmt::format("holds {} triangles, but there are {} indices", *triangles, corners));
  }
  charge(bytes.size(), reference);
  return add_view(bytes);
}

GltfData::Accessor GltfData::accessor(const GltfField& reference, Use use, bool packed) {
  const GltfField field = reference.item_of(root_["accessors"]);
  const std::size_t item_bytes = item_bytes_of(field, use);
  const auto [entry, is_new] = accessors_.try_emplace({reference.whole(), use, packed});
  Accessor& result = entry->second;
  // Assimp keeps what Draco unpacks in the accessor, so such a one can't be shared.
  if (is_new || packed) {
    result = {output_["accessors"].size(), field["count"].whole(), 0};
    Json copy{{"componentType", field["componentType"].whole()},
              {"count", result.count},
              {"type", field["type"].text()}};
    if (!packed) {
      const std::string data = dense_data(field, result.count, item_bytes);
      for (std::uint64_t i = 0; use == Use::indices && i < result.count; ++i) {
        result.largest = std::max(result.largest, index_at(data, i, item_bytes));
      }
      copy["bufferView"] = add_view(data);
    }
    output_["accessors"].push_back(std::move(copy));
  }
  // An index takes four bytes in Assimp, whatever it takes in the file.
  charge(result.count * std::max<std::size_t>(item_bytes, 4), field);
  return result;
}

}  // namespace abut::detail
