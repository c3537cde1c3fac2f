#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cstdlib>
#include <istream>
#include <limits>
#include <thread>

#include "abut/error.hpp"
#include "abut/io.hpp"
#include "io/line_reader.hpp"
#include "io/samples.hpp"
#include "io/words.hpp"

namespace abut::samples {
namespace {

using Triangles = std::vector<Triangle>;

void expect_tetrahedron(const std::string& name, const std::string& bytes,
                        std::size_t warnings = 0) {
  SCOPED_TRACE(name + ": " + bytes);
  const Model model = read(name, bytes);
  ASSERT_EQ(model.parts.size(), 1U);
  EXPECT_EQ(model.meshes[0].vertices.size(), 4U);
  EXPECT_EQ(area_of(model), 9);
  EXPECT_EQ(volume_of(model), 1);
  EXPECT_EQ(model.warnings.size(), warnings);
}

// A square of `side` by `side` unit cells.
MeshData grid(std::uint32_t side) {
  MeshData mesh;
  for (std::uint32_t y = 0; y <= side; ++y) {
    for (std::uint32_t x = 0; x <= side; ++x) {
      const std::uint32_t i = y * (side + 1) + x;
      mesh.vertices.push_back({1.0 * x, 1.0 * y, 0});
      if (x == side || y == side) continue;
      mesh.triangles.push_back({i, i + 1, i + side + 2});
      mesh.triangles.push_back({i, i + side + 2, i + side + 1});
    }
  }
  return mesh;
}

TEST(TextFormats, AreReadHoweverTheyWereSaved) {
  for (const auto& [format, text] : {std::pair{"stl", ascii_stl()}, std::pair{"obj", obj()},
                                     std::pair{"ply", ascii_ply()}, std::pair{"off", off()}}) {
    std::string upper = text;
    for (char& c : upper) c = static_cast<char>(std::toupper(c));
    const std::string name = std::string("größe.") + format;
    EXPECT_EQ(read(name, text).format, format);
    for (const std::string& saved :
         {text, upper, "\xEF\xBB\xBF" + text, with(text, "\n", "\r\n"), with(text, "\n", "\r"),
          with(text, "\n", " \n\n  "), with(text, " ", "\t"), text.substr(0, text.size() - 1),
          text + '\x1A', "# a comment\n" + text, utf16(text, std::endian::big),
          utf16(with(text, "\n", "\r\n"), std::endian::little),
          utf16(text, std::endian::little).substr(2)}) {
      expect_tetrahedron(name, saved);
    }
    expect_tetrahedron(name, "Exported by hand\n" + text, 1);
    expect_tetrahedron(name, text + "End of file\n", 1);
    for (const char* misnamed : {"A.STL", "a.obj", "a.txt", "a"})
      expect_tetrahedron(misnamed, text);
  }
}

TEST(Numbers, KeepEveryDigitInEverySpelling) {
  using detail::parse_number;
  EXPECT_EQ(parse_number("0.10000000000000002"), 0.10000000000000002);
  EXPECT_EQ(parse_number("+1.5E+002"), 150);
  EXPECT_EQ(parse_number("-2.5D-01"), -0.25);
  EXPECT_EQ(parse_number(".5"), 0.5);
  EXPECT_EQ(parse_number("1e-999"), 0);
  EXPECT_EQ(parse_number("-1e999"), -std::numeric_limits<double>::infinity());
  for (const char* word : {"", "+", "+-1", "1e", "1d", "1d2d3", "1,5", "1.2.3", "0x10", "1.#INF"}) {
    EXPECT_FALSE(parse_number(word)) << word;
  }
}

// Hands out one character at a time, as a terminal might.
class Trickle : public std::streambuf {
 public:
  explicit Trickle(std::string text) : text_(std::move(text)) {}
  std::size_t given() const { return given_; }

 private:
  int_type underflow() override {
    if (given_ == text_.size()) return traits_type::eof();
    char* const at = &text_[given_++];
    setg(at, at, at + 1);
    return traits_type::to_int_type(*at);
  }

  std::string text_;
  std::size_t given_ = 0;
};

TEST(LineReader, ReturnsEachLineWithoutWaitingForMore) {
  Trickle trickle("\nab\r\nc\rd");
  std::istream stream(&trickle);
  detail::ByteSource source(stream, "input");
  detail::LineReader lines(source);
  for (const auto& [line, given] :
       {std::pair{"", 1U}, std::pair{"ab", 4U}, std::pair{"c", 7U}, std::pair{"d", 8U}}) {
    EXPECT_EQ(lines.next(), line);
    EXPECT_EQ(trickle.given(), given);
  }
  EXPECT_EQ(lines.number(), 4U);
  EXPECT_FALSE(lines.next());
}

TEST(LineReader, JoinsSurrogatePairsThatArriveInPieces) {
  Trickle trickle(std::string("\xFF\xFE\x3D\xD8\x29\xDD\xE9\0\n\0", 10));
  std::istream stream(&trickle);
  detail::ByteSource source(stream, "input");
  EXPECT_EQ(detail::LineReader(source).next(), "\U0001F529é");
}

TEST(Stl, BinaryIsReadWhateverItsHeaderSays) {
  for (const char* header : {"", "solid tet\nfacet normal", "ply\nformat", "\xFF\xFEs", "OFF"}) {
    expect_tetrahedron("a.stl", binary_stl(header));
    expect_tetrahedron("a.stl", binary_stl(header) + "\r\n", 1);
  }
  expect_tetrahedron("no extension", binary_stl("solid"));
}

TEST(Stl, AsciiMayHaveOddNormalsAndLayout) {
  for (const char* normal : {" normal nan -nan(ind) 1.#QNAN", " normal 0,5 0 0", ""}) {
    expect_tetrahedron("a.stl", with(ascii_stl(), " normal 0 0 0", normal));
  }
  expect_tetrahedron("a.stl", with(ascii_stl(), "end", "end "));
  expect_tetrahedron("a.stl", with(ascii_stl(), "\n", " "));
  expect_tetrahedron("a.stl", ascii_stl() + std::string(20, '\0'), 1);
}

TEST(Stl, SolidsAreNamedParts) {
  const Model model = read("a.stl", ascii_stl("facet of a gem") + "solid empty\nendsolid\n" +
                                        ascii_stl("Geh\xE4use") + ascii_stl("\"歯車\""));
  ASSERT_EQ(model.parts.size(), 3U);
  EXPECT_EQ(model.parts[0].name, "facet of a gem");
  EXPECT_EQ(model.parts[1].name, "Gehäuse");
  EXPECT_EQ(model.parts[2].name, "歯車");
  EXPECT_EQ(volume_of(model), 3);
}

TEST(Stl, WeldsEqualCornersAndKeepsEveryTriangle) {
  const MeshData soup{{{0, 0, 0}, {1, 0, 0}, {-0.0, 0, -0.0}, {0x1p-140, 0, 0}},
                      {{0, 1, 2}, {2, 1, 0}, {3, 3, 3}}};
  EXPECT_EQ(read("a.stl", binary_stl("", soup)).meshes[0].triangles,
            (Triangles{{0, 1, 0}, {0, 1, 0}, {2, 2, 2}}));
}

TEST(Stl, LongFilesComeThroughFilesAndPipes) {
  const Folder folder;
  const std::filesystem::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  for (const std::string& bytes :
       {binary_stl("solid", grid(50)), with(ascii_stl("a", grid(50)), "\n", "\r\n")}) {
    const std::jthread writer([&] { folder.write("pipe", bytes); });
    for (const Model& model : {read_model(pipe), read_model(folder.write("a.stl", bytes))}) {
      EXPECT_EQ(model.meshes[0].vertices.capacity(), 51U * 51);
      EXPECT_EQ(model.meshes[0].triangles.capacity(), 2U * 50 * 50);
      EXPECT_EQ(area_of(model), 50 * 50);
    }
  }
}

TEST(Obj, ReadsEveryFormOfVertexAndFace) {
  const Model model = read("a.obj",
                           "mtllib c:\\models\\\n"
                           "f 1 3 2 # before its vertices\n"
                           "v 0 0 0 0.5 0.5 0.5\nv +1 0 0 1\nv 0 \\\n 2D0 0\nv 0 0 6 2\n"
                           "vt 0 0\nvn 0 0 1\ns off\nusemtl red\n"
                           "f 1/1 2/1 4/1\nf -4//1 -1//1 \\\r\n -2//1\nf 2/1/1 3/1/1 4/1/1\n"
                           "v 9 9 9\nl 1 2\np 3\n");
  MeshData expected = tetrahedron();
  expected.vertices.push_back({9, 9, 9});
  EXPECT_EQ(model.meshes[0].vertices, expected.vertices);
  EXPECT_EQ(model.meshes[0].triangles, expected.triangles);
  EXPECT_EQ(model.warnings.size(), 2U);
}

TEST(Obj, ObjectsArePartsInFileOrder) {
  const Model model = read("a.obj", with(with(obj(), "f 1 3 2", "o Bolt #1\ng x\nf 1 3 2"),
                                         "f 2 3 4", "o unused\no nut # M6\nf 2 3 4"));
  ASSERT_EQ(model.parts.size(), 2U);
  EXPECT_EQ(model.parts[0].name, "Bolt #1");
  EXPECT_EQ(model.parts[1].name, "nut");
  const MeshData merged = merge_parts(model);
  EXPECT_EQ(merged.triangles, (Triangles{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {4, 5, 6}}));
  EXPECT_EQ(merged.vertices[4], (Vec3{1, 0, 0}));
}

TEST(Obj, GroupsArePartsOnlyIfTheyAreSeparateBodies) {
  const std::string first = "g a\n" + obj(), face = "f -1 -2 -3\n";
  EXPECT_EQ(read("a.obj", first + "g b\n" + face).parts.size(), 1U);
  EXPECT_EQ(read("a.obj", first + "g b\nv 0 0 3\nv 0 0 4\nv 0 1 4\n" + face).parts.size(), 1U);
  EXPECT_EQ(read("a.obj", first + "g b\nv 0 0 5\nv 0 0 4\nv 0 1 4\n" + face).parts.size(), 2U);
  // Two closed bodies that meet at the origin.
  const std::string opposite =
      "g b\nv 0 0 0\nv -1 0 0\nv 0 -1 0\nv 0 0 -1\nf 5 6 7\nf 5 8 6\nf 5 7 8\nf 6 8 7\n";
  EXPECT_EQ(read("a.obj", first + opposite).parts.size(), 2U);
}

TEST(Obj, WarningsAreCapped) {
  std::string text = obj();
  for (int i = 0; i < 100; ++i) text += "noise\n";
  const Model model = read("a.obj", text);
  ASSERT_EQ(model.warnings.size(), 11U);
  EXPECT_TRUE(model.warnings[0].ends_with("a.obj: line 9: skipped \"noise\""));
  EXPECT_TRUE(model.warnings[10].ends_with("not shown: 90"));
}

TEST(Ply, BinaryIsReadInEitherOrderAfterAnyLineEnding) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const std::string bytes = binary_ply(order);
    const std::size_t body = bytes.find("end_header\n") + 11;
    for (const char* ending : {"\n", "\r\n", "\r"}) {
      const Model model =
          read("a.ply", with(bytes.substr(0, body), "\n", ending) + bytes.substr(body));
      EXPECT_EQ(model.meshes[0].vertices, tetrahedron().vertices);
      EXPECT_EQ(model.meshes[0].triangles, tetrahedron().triangles);
    }
  }
}

TEST(Ply, SkipsAStrayLineAmongItsRecordsWithAWarning) {
  const Model model = read("a.ply", with(ascii_ply(), "3 0 2 1", "end of vertices\n3 0 2 1"));
  EXPECT_EQ(model.meshes[0].triangles, tetrahedron().triangles);
  EXPECT_EQ(model.warnings.size(), 1U);
}

TEST(Ply, StripsKeepTheirWinding) {
  const std::string head = ascii_ply().substr(0, ascii_ply().find("3 0 2 1"));
  expect_tetrahedron("a.ply", with(head, "face 4", "tristrips 1") + "10 0 2 1 3 3 -1 1 3 0 2\n");
}

TEST(Off, ReadsItsVariants) {
  for (const char* header : {"OFF 4 4 6\n", "OFF4 4 0\n", "4 4 6\n", "OFF\n# note\n4 4\n",
                             "nOFF\n3\n4 4 6\n", "NOFF\n4 4 6\n"}) {
    expect_tetrahedron("a.off", with(off(), "OFF\n4 4 6\n", header));
  }
  const std::string faces = "3 0 2 1 255 0 0\n3 0 1 3 0.5 0.5 0.5 1\n3 0 3 2 7\n3 1 2 3\n";
  expect_tetrahedron("a.off",
                     "COFF 4 4 0\n0 0 0 1 1 1\n1 0 0 1 1 1\n0 2 0 1 1 1\n0 0 3 1 1 1\n" + faces);
  expect_tetrahedron("a.off", "4OFF 4 4 0\n0 0 0 1\n2 0 0 2\n0 1 0 0.5\n0 0 3 1\n" + faces);
}

TEST(LoadMesh, ScalesWarnsAndNamesTheFileInErrors) {
  const Folder folder;
  int warnings = 0;
  const Shape shape = load_mesh(
      folder.write("a.obj", "4 4\n" + obj()),
      {.scale = {6, -3, 2}, .solid = true, .on_warning = [&](const std::string&) { ++warnings; }});
  EXPECT_EQ(warnings, 1);
  EXPECT_NEAR(shape.bounds().hi.x, 6, 1e-12);
  EXPECT_NEAR(shape.bounds().lo.y, -6, 1e-12);
  const std::filesystem::path open = folder.write("open.obj", with(obj(), "f 2 3 4", ""));
  try {
    load_mesh(open, {.solid = true});
    ADD_FAILURE() << "an open mesh was taken as a solid";
  } catch (const Error& error) {
    EXPECT_TRUE(std::string(error.what()).starts_with(open.string() + ": ")) << error.what();
  }
}

TEST(RealFiles, HaveTheTrianglesThatTheirSourcesState) {
  const char* const folder = std::getenv("ABUT_DATA");
  if (folder == nullptr || *folder == 0) GTEST_SKIP() << "ABUT_DATA is not set";
  const std::filesystem::path data = folder;
  const Model env = read_model(data / "meshes/env.obj");
  EXPECT_EQ(env.meshes[0].vertices.size(), 6540U);
  EXPECT_EQ(env.meshes[0].triangles.size(), 2180U);
  ASSERT_EQ(env.warnings.size(), 1U);
  EXPECT_TRUE(env.warnings[0].ends_with("line 1: skipped \"6540 2180\""));
  EXPECT_EQ(read_model(data / "meshes/stanford-bunny.obj").meshes[0].triangles.size(), 69451U);
  // A closed surface without handles has 2 + F/2 vertices.
  const MeshData link = merge_parts(read_model(
      data / "robots/example-robot-data/robots/panda_description/meshes/collision/link1.stl"));
  EXPECT_EQ(link.triangles.size(), 300U);
  EXPECT_EQ(link.vertices.size(), 152U);
}

}  // namespace
}  // namespace abut::samples
