#include "io/format.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "io/readers.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

using namespace std::string_view_literals;
using Guess = std::optional<Format>;
using Description = std::pair<std::string_view, std::string_view>;

constexpr std::size_t head_bytes = 1 << 16;

// Enough to reach well into a binary STL's triangles, which always hold zero bytes.
constexpr std::size_t text_test_bytes = 1024;

constexpr std::string_view formats_read =
    "abut reads STL, OBJ, PLY, OFF, glTF, GLB, Collada, 3MF, FBX, STEP, IGES, IFC and BPT";

constexpr std::array<std::pair<std::string_view, Format>, 17> extensions{
    {{".stl", Format::ascii_stl},
     {".stla", Format::ascii_stl},
     {".stlb", Format::ascii_stl},
     {".obj", Format::obj},
     {".ply", Format::ply},
     {".off", Format::off},
     {".gltf", Format::gltf},
     {".glb", Format::gltf},
     {".dae", Format::collada},
     {".3mf", Format::three_mf},
     {".fbx", Format::fbx},
     {".step", Format::step},
     {".stp", Format::step},
     {".iges", Format::iges},
     {".igs", Format::iges},
     {".ifc", Format::ifc},
     {".bpt", Format::bpt}}};

constexpr std::array<Description, 22> other_extensions{{{".stpz", "compressed STEP"},
                                                        {".ifczip", "compressed IFC"},
                                                        {".ifcxml", "IFC-XML"},
                                                        {".brep", "BREP"},
                                                        {".3ds", "3DS"},
                                                        {".blend", "Blender"},
                                                        {".dxf", "DXF"},
                                                        {".dwg", "DWG"},
                                                        {".wrl", "VRML"},
                                                        {".x3d", "X3D"},
                                                        {".usd", "USD"},
                                                        {".usda", "USD"},
                                                        {".usdz", "USD"},
                                                        {".amf", "AMF"},
                                                        {".sldprt", "SolidWorks"},
                                                        {".sldasm", "SolidWorks"},
                                                        {".skp", "SketchUp"},
                                                        {".3dm", "Rhino"},
                                                        {".vtk", "VTK"},
                                                        {".fcstd", "FreeCAD"},
                                                        {".urdf", "URDF"},
                                                        {".mtl", "material"}}};

constexpr std::array<Description, 10> signatures{
    {{"\x1F\x8B\x08", "is compressed with gzip; unpack it first"},
     {"BZh91AY", "is compressed with bzip2; unpack it first"},
     {"\xFD\x37zXZ", "is compressed with xz; unpack it first"},
     {"\x28\xB5\x2F\xFD", "is compressed with zstd; unpack it first"},
     {"7z\xBC\xAF", "is a 7z archive; unpack it first"},
     {"Rar!\x1A", "is a RAR archive; unpack it first"},
     {"\x89PNG", "is a PNG image, not a model"},
     {"\xFF\xD8\xFF", "is a JPEG image, not a model"},
     {"%PDF-", "is a PDF document, not a model"},
     {"\xFF\xFE\0\0"sv, "is UTF-32 text; save it as UTF-8"}}};

template <class Table>
auto look_up(const Table& table, std::string_view key) {
  std::optional<typename Table::value_type::second_type> found;
  for (const auto& [name, value] : table) {
    if (name == key) found = value;
  }
  return found;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != not_found; }

// A binary STL's header is free text, so only the size proves the format.
bool has_stl_size(std::string_view head, std::optional<std::uint64_t> size) {
  if (head.size() < stl_header_bytes) return false;
  const std::uint64_t count = load_number<std::uint32_t>(head.substr(stl_header_bytes - 4));
  return size == stl_header_bytes + count * stl_triangle_bytes;
}

[[noreturn]] void reject_format(std::string_view name, const Place& file) {
  file.fail(fmt::format("{} files are not read; {}", name, formats_read));
}

// `text` is in lower case here and below.
void reject_stand_ins(std::string_view text, const Place& file) {
  if (text.starts_with("version https://git-lfs")) {
    file.fail("is a Git LFS pointer, not the model; run \"git lfs pull\" to fetch it");
  }
  const std::string_view start = text.substr(0, text_test_bytes);
  if (text.starts_with('<') && (contains(start, "<!doctype html") || contains(start, "<html") ||
                                contains(start, "<head") || contains(start, "<body"))) {
    file.fail("is an HTML page, not a model; download the raw file");
  }
}

// STEP and IFC share a syntax, and differ in the schema that the header names.
Format by_schema(std::string_view text) {
  const std::size_t at = text.find("file_schema");
  if (at == not_found) return Format::step;
  return contains(text.substr(at, text.find(';', at) - at), "'ifc") ? Format::ifc : Format::step;
}

// Columns 73 to 80 of an IGES line hold its section's letter and its number.
bool has_iges_start(std::string_view text) {
  if (text.size() < 80 || text.find_first_of("\r\n") < 80 || text[72] != 's') return false;
  return text.find_first_not_of("0 ", 73) == 79 && text[79] == '1';
}

Guess by_first_statement(std::string_view text) {
  if (text.starts_with("iso-10303-21")) return by_schema(text);
  if (text.starts_with('<') && contains(text, "<collada")) return Format::collada;
  if (text.starts_with('{') && contains(text, "\"asset\"")) return Format::gltf;
  if (text.starts_with("; fbx") || text.starts_with("fbxheaderextension:")) return Format::fbx;
  while (text.starts_with('#')) {
    text = trimmed(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  }
  const std::string_view word = Words(text).next();
  const std::string_view start = text.substr(0, text_test_bytes);
  if (word == "ply" && contains(text, "element")) return Format::ply;
  if (word == "solid" && contains(start, "facet") && contains(start, "vertex") &&
      contains(start, "loop")) {
    return Format::ascii_stl;
  }
  const std::size_t at = word.find_first_not_of("stcn4");
  if (at != not_found && word.substr(at, 3) == "off" && is_text(start) &&
      (word.size() == at + 3 || is_digit(word[at + 3]))) {
    return Format::off;
  }
  return std::nullopt;
}

// A count, two degrees and a point, each on its line.
bool has_bpt_start(std::string_view text) {
  int wanted = 1;
  while (!text.empty() && wanted <= 3) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    Words words(without_comment(line));
    if (words.rest().empty()) continue;
    for (int i = 0; i < wanted; ++i)
      if (!parse_number(words.next())) return false;
    if (!words.rest().empty()) return false;
    ++wanted;
  }
  return wanted > 3;
}

bool has_obj_vertices(std::string_view text) {
  int vertices = 0;
  while (!text.empty() && vertices < 3) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    Words words(line);
    if (words.next() == "v" && looks_numeric(words.next())) ++vertices;
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return vertices == 3;
}

}  // namespace

Format detect_format(ByteSource& source) {
  const Place file{source.name()};
  const std::string_view head = source.peek(head_bytes);
  const std::optional<std::uint64_t> size = head.size() < head_bytes ? head.size() : source.size();
  if (has_stl_size(head, size) && !is_text(head.substr(0, text_test_bytes))) {
    return Format::binary_stl;
  }
  const std::string extension = lower(std::filesystem::path(source.name()).extension().string());
  const Guess named = look_up(extensions, extension);
  for (const auto& [signature, description] : signatures) {
    if (head.starts_with(signature)) file.fail(description);
  }
  if (head.starts_with("glTF") && !is_text(head.substr(0, 8))) return Format::gltf;
  if (head.starts_with("Kaydara FBX Binary")) return Format::fbx;

  const std::string whole_text = lower(decoded(std::string(head)));
  const std::string_view text = trimmed(whole_text);
  if (text.empty() && head.size() < head_bytes) file.fail("the file is empty");
  reject_stand_ins(text, file);
  if (has_iges_start(whole_text)) return Format::iges;
  if (const Guess proved = by_first_statement(text)) return *proved;
  if (const auto other = look_up(other_extensions, extension)) reject_format(*other, file);
  if (head.starts_with("PK\x03\x04")) return Format::three_mf;

  if (!is_text(text.substr(0, text_test_bytes))) {
    // Of a long pipe, nothing more can be known; the reader checks the count against what comes.
    if (named == Format::ascii_stl || (!named && !size)) return Format::binary_stl;
    if (named != Format::obj || !has_obj_vertices(text)) {
      file.fail(fmt::format("is binary data of no known format; {}", formats_read));
    }
  }
  if (has_obj_vertices(text)) return Format::obj;
  if (named != Format::off && has_bpt_start(text)) return Format::bpt;
  if (!named) file.fail(fmt::format("is of no known format; {}", formats_read));
  return *named;
}

}  // namespace abut::detail
