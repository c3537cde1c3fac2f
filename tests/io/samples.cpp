#include "io/samples.hpp"

#include <unistd.h>
#include <zlib.h>

#include <cstdint>
#include <fstream>
#include <stdexcept>

#include "abut/error.hpp"
#include "io/glb.hpp"
#include "math/vector.hpp"

namespace abut::samples {
namespace {

std::string u16(std::size_t value) { return bytes_of(static_cast<std::uint16_t>(value)); }
std::string u32(std::size_t value) { return bytes_of(static_cast<std::uint32_t>(value)); }
std::string u64(std::size_t value) { return bytes_of(static_cast<std::uint64_t>(value)); }
std::string zeros(std::size_t count) { return std::string().append(count, '\0'); }

std::string floats(Vec3 v) {
  std::string bytes;
  for (const double value : {v.x, v.y, v.z}) bytes += bytes_of(static_cast<float>(value));
  return bytes;
}

std::string compressed(const std::string& data) {
  uLongf size = compressBound(data.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(data.data()), data.size());
  return packed.substr(0, size);
}

struct Record {
  std::string name;
  std::vector<std::string> values{};
  std::vector<Record> children{};
};

void append_record(std::string& bytes, const Record& record, bool wide) {
  const auto size = wide ? u64 : u32;
  std::string values;
  for (const std::string& value : record.values) values += value;
  const std::size_t start = bytes.size();
  bytes += size(0) + size(record.values.size()) + size(values.size());
  bytes += static_cast<char>(record.name.size()) + record.name + values;
  for (const Record& child : record.children) append_record(bytes, child, wide);
  if (!record.children.empty()) bytes += zeros(3 * size(0).size() + 1);
  bytes.replace(start, size(0).size(), size(bytes.size()));
}

}  // namespace

Folder::Folder() {
  std::string name = (std::filesystem::temp_directory_path() / "abut-io-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::write(const std::string& name, std::string_view bytes) const {
  // Some file systems wait for the disk when a file is overwritten.
  if (std::filesystem::is_regular_file(path_ / name)) std::filesystem::remove(path_ / name);
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

Model read(const std::string& name, std::string_view bytes) {
  return read_model(Folder().write(name, bytes));
}

std::string error_of(const std::filesystem::path& file) {
  try {
    read_model(file);
  } catch (const Error& error) {
    return with(error.what(), file.parent_path().string() + '/', "");
  }
  return "accepted";
}

std::string error_of(const std::string& name, std::string_view bytes) {
  return error_of(Folder().write(name, bytes));
}

double area_of(const Model& model) {
  const auto [v, triangles] = merge_parts(model);
  double area = 0;
  for (const auto& [a, b, c] : triangles) area += detail::length(cross(v[b] - v[a], v[c] - v[a]));
  return area / 2;
}

double volume_of(const Model& model) {
  const auto [v, triangles] = merge_parts(model);
  double volume = 0;
  for (const auto& [a, b, c] : triangles) volume += dot(v[a], cross(v[b], v[c]));
  return volume / 6;
}

Aabb bounds_of(const Model& model) {
  Aabb box = detail::empty_box;
  for (const Vec3& vertex : merge_parts(model).vertices) box = detail::including(box, vertex);
  return box;
}

std::string with(std::string text, std::string_view from, std::string_view to) {
  std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::logic_error(text + " has no " + std::string(from));
  for (; at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string utf16(std::string_view ascii, std::endian order) {
  std::string bytes = bytes_of(u'\xFEFF', order);
  for (const char c : ascii) bytes += bytes_of(static_cast<char16_t>(c), order);
  return bytes;
}

MeshData tetrahedron() {
  return {{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}},
          {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

std::string ascii_stl(const std::string& name, const MeshData& mesh) {
  std::string text = "solid " + name + '\n';
  for (const Triangle& triangle : mesh.triangles) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const std::uint32_t i : triangle) {
      const Vec3 v = mesh.vertices[i];
      text += "vertex";
      for (const double value : {v.x, v.y, v.z}) text.append(" ").append(std::to_string(value));
      text += '\n';
    }
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid " + name + '\n';
}

std::string binary_stl(std::string header, const MeshData& mesh) {
  header.resize(80, ' ');
  header += u32(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    header += floats({});
    for (const std::uint32_t i : triangle) header += floats(mesh.vertices[i]);
    header += u16(0);
  }
  return header;
}

std::string obj() {
  return "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
}

std::string off() {
  return "OFF\n4 4 6\n0 0 0\n1 0 0\n0 2 0\n0 0 3\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";
}

std::string ascii_ply() {
  return with(off(), "OFF\n4 4 6\n",
              "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
              "property float z\nelement face 4\nproperty list uchar int vertex_indices\n"
              "end_header\n");
}

// The faces come first, the coordinates are of three types and out of order, and there is more to
// skip than to read. The first byte of the data is a line feed.
std::string binary_ply(std::endian order) {
  std::string bytes = "ply\nformat binary_";
  bytes += order == std::endian::little ? "little" : "big";
  bytes +=
      "_endian 1.0\ncomment made up\nelement face 4\nproperty uchar flags\n"
      "property list int ushort vertex_index\nproperty list uchar float texcoord\n"
      "element vertex 4\nproperty double z\nproperty uint8 red\nproperty short x\n"
      "property float32 y\nelement edge 1\nproperty int vertex1\nend_header\n";
  const MeshData mesh = tetrahedron();
  for (const Triangle& triangle : mesh.triangles) {
    bytes += '\n' + bytes_of(std::int32_t{3}, order);
    for (const std::uint32_t i : triangle) bytes += bytes_of(static_cast<std::uint16_t>(i), order);
    bytes += '\2' + zeros(8);
  }
  for (const Vec3& v : mesh.vertices) {
    bytes += bytes_of(v.z, order) + '\xFF' + bytes_of(static_cast<std::int16_t>(v.x), order);
    bytes += bytes_of(static_cast<float>(v.y), order);
  }
  return bytes + u32(7);
}

std::string gltf() {
  return R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"mesh":0}],
"meshes":[{"name":"tet","primitives":[{"attributes":{"POSITION":0},"indices":1},
{"attributes":{"POSITION":0},"indices":2,"mode":4}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
{"bufferView":1,"componentType":5123,"count":6,"type":"SCALAR"},
{"bufferView":1,"byteOffset":12,"componentType":5123,"count":6,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":64,"byteStride":16},
{"buffer":0,"byteOffset":64,"byteLength":24}],
"buffers":[{"uri":"tet%20data.bin","byteLength":88}]})";
}

std::string gltf_buffer() {
  const MeshData mesh = tetrahedron();
  std::string bytes;
  for (const Vec3& vertex : mesh.vertices) bytes += floats(vertex) + "skip";
  for (const auto& [a, b, c] : mesh.triangles) bytes += u16(a) + u16(b) + u16(c);
  return bytes;
}

std::string embedded_gltf() {
  return with(gltf(), "tet%20data.bin",
              "data:application/octet-stream;base64,"
              "AAAAAAAAAAAAAAAAc2tpcAAAgD8AAAAAAAAAAHNraXAAAAAAAAAAQAAAAABz"
              "a2lwAAAAAAAAAAAAAEBAc2tpcAAAAgABAAAAAQADAAAAAwACAAEAAgADAA==");
}

std::string glb() {
  return detail::join_glb(with(gltf(), R"("uri":"tet%20data.bin",)", ""), gltf_buffer());
}

std::string collada() {
  return R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="1"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a" count="12">0 0 0 1 0 0 0 2 0 0 0 3</float_array>
<technique_common><accessor source="#a" count="4" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="2" material="red"><input semantic="NORMAL" source="#s" offset="0"/>
<input semantic="VERTEX" source="#v" offset="1"/><p>3 0 3 2 3 1 2 0 2 1 2 3</p></triangles>
<polylist count="2" material="blue"><input semantic="VERTEX" source="#v" offset="0"/>
<vcount>3 3</vcount><p>0 3 2 1 2 3</p></polylist>
</mesh></geometry></library_geometries>
<library_nodes><node id="part" name="tet"><instance_geometry url="#g"/></node></library_nodes>
<library_visual_scenes><visual_scene id="main">
<node><instance_node url="#part"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#main"/></scene>
</COLLADA>)";
}

std::string zip(const std::vector<std::pair<std::string, std::string>>& entries, bool wide) {
  constexpr std::size_t all_ones = 0xFFFFFFFF;
  std::string bytes, directory;
  for (const auto& [name, data] : entries) {
    // Without zlib's two bytes before and four after.
    const std::string wrapped = compressed(data), packed = wrapped.substr(2, wrapped.size() - 6);
    const std::string start =
        u16(45) + u16(0) + u16(8) + u32(0) +
        u32(crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size()));
    const std::string sizes = u32(packed.size()) + u32(data.size());
    const std::string extra = wide ? u16(1) + u16(16) + u64(data.size()) + u64(packed.size()) : "";
    directory.append("PK\1\2").append(u16(45)).append(start);
    directory += wide ? u32(all_ones) + u32(all_ones) : sizes;
    directory += u16(name.size()) + u16(extra.size()) + zeros(10) + u32(bytes.size());
    directory.append(name).append(extra);
    bytes.append("PK\3\4").append(start).append(sizes).append(u32(name.size()));
    bytes.append(name).append(packed);
  }
  const std::size_t offset = bytes.size(), count = entries.size();
  bytes += directory;
  if (wide) {
    const std::size_t end = bytes.size();
    bytes.append("PK\6\6") += u64(44) + zeros(12) + u64(count) + u64(count) + u64(directory.size());
    bytes += u64(offset) + "PK\6\7" + u32(0) + u64(end) + u32(1);
  }
  return bytes + "PK\5\6" + u32(0) + u16(count) + u16(count) + u32(directory.size()) +
         u32(wide ? all_ones : offset) + u16(0);
}

std::string three_mf_model() {
  return R"(<?xml version="1.0" encoding="UTF-8"?>
<model unit="inch" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1" name="tet" type="model"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
<vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/>
</vertices><triangles>
<triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
<triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/>
</triangles></mesh></object></resources>
<build><item objectid="1"/></build></model>)";
}

std::string three_mf(const std::string& model) {
  return zip({{"_rels/.rels", R"(<Relationships><Relationship Id="a" Target="/3D/My%20Model.model"
Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
              {"3D/my model.model", model}});
}

std::string ascii_fbx() {
  return R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "UnitScaleFactor", "double", "Number", "",0.1
  }
}
Objects:  {
  Geometry: 10, "Geometry::", "Mesh" {
    Vertices: *12 {
      a: 0,0,0,1,0,0,
0,2,0,0,0,3
    }
    PolygonVertexIndex: *12 {
      a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4
    }
  }
  Model: 20, "Model::tet", "Mesh" {
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",0,0,0
    }
  }
}
Connections:  {
  C: "OO",20,0
  C: "OO",10,20
})";
}

std::string binary_fbx(bool wide) {
  const auto text = [](const std::string& value) { return 'S' + u32(value.size()) + value; };
  const auto id = [](std::size_t value) { return 'L' + u64(value); };
  const auto real = [](double value) { return 'D' + bytes_of(value); };
  const MeshData mesh = tetrahedron();
  std::string points, corners;
  for (const Vec3& v : mesh.vertices) points += bytes_of(v.x) + bytes_of(v.y) + bytes_of(v.z);
  for (const auto& [a, b, c] : mesh.triangles) corners += u32(a) + u32(b) + u32(~c);
  points = compressed(points);
  const Record geometry{
      "Geometry",
      {id(10), text(zeros(1) + "\1Geometry"), text("Mesh")},
      {{"Vertices", {'d' + u32(12) + u32(1) + u32(points.size()) + points}},
       {"PolygonVertexIndex", {'i' + u32(12) + u32(0) + u32(corners.size()) + corners}}}};
  const Record move{
      "P", {text("Lcl Translation"), text(""), text(""), text("A"), real(5), real(0), real(0)}};
  const Record model{"Model",
                     {id(20), text(std::string("tet\0\1Model", 10)), text("Mesh")},
                     {{"Properties70", {}, {move}}}};
  const std::size_t version = wide ? 7500 : 7400;
  const std::vector<Record> records{
      {"FBXHeaderExtension", {}, {{"FBXVersion", {'I' + u32(version)}}}},
      {"Objects", {}, {geometry, model}},
      {"Connections",
       {},
       {{"C", {text("OO"), id(20), id(0)}}, {"C", {text("OO"), id(10), id(20)}}}}};
  std::string bytes = std::string("Kaydara FBX Binary  \0\x1A\0", 23) + u32(version);
  for (const Record& record : records) append_record(bytes, record, wide);
  return bytes + zeros(wide ? 25 : 13);
}

}  // namespace abut::samples
