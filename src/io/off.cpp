#include <fmt/core.h>

#include "io/face_list.hpp"
#include "io/limits.hpp"
#include "io/line_reader.hpp"
#include "io/readers.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

// A vertex or a face takes one line, as nothing else tells where its colour ends.
class OffReader {
 public:
  OffReader(ByteSource& source, Warnings& warnings)
      : source_(source), lines_(source), warnings_(warnings) {}

  Model read() && {
    read_header();
    std::vector<Vec3> vertices;
    for (std::uint64_t i = 0; i < vertex_count_; ++i) {
      require_record(i, vertex_count_, "vertices");
      vertices.push_back(read_vertex());
    }
    for (std::uint64_t i = 0; i < face_count_; ++i) {
      require_record(i, face_count_, "faces");
      read_face();
    }
    while (next_line()) {
      if (looks_numeric(Words(words_).next())) {
        lines_.place().fail("there is more data than the header counts");
      }
      warnings_.add(lines_.place(), "skipped " + excerpt(words_.rest()));
    }
    Model model;
    add_part(model, "", std::move(faces_).finish(std::move(vertices), warnings_));
    return model;
  }

 private:
  bool next_line() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      words_ = Words(without_comment(*line));
      if (!words_.rest().empty()) return true;
    }
    return false;
  }

  void require_record(std::uint64_t done, std::uint64_t count, std::string_view things) {
    while (next_line()) {
      if (may_be_record(words_.rest())) return;
      warnings_.add(lines_.place(), "skipped " + excerpt(words_.rest()));
    }
    lines_.place().fail(
        fmt::format("cut short: the file ends after {} of {} {}", done, count, things));
  }

  std::uint64_t take_count(std::string_view what) {
    if (words_.rest().empty() && !next_line()) lines_.place().fail("cut short within the header");
    return to_count(words_.next(), what, lines_.place());
  }

  // The keyword is [ST][C][N][4][n]OFF. It is optional, and the first count may be glued to it.
  void read_keyword() {
    for (;;) {
      if (!next_line()) Place{source_.name()}.fail("no faces: there is no OFF header");
      const std::string_view line = words_.rest();
      const std::string word = lower(Words(line).next());
      const std::size_t at = word.find_first_not_of("stcn4");
      if (at != std::string::npos && word.compare(at, 3, "off") == 0) {
        words_ = Words(line.substr(at + 3));
        if (starts_with_keyword(words_.rest(), "binary")) {
          lines_.place().fail("binary OFF is not read; save it as text");
        }
        homogeneous_ = word.find('4') < at;
        const bool has_dimension = at > 0 && line[at - 1] == 'n' && line[at] == 'O';
        if (has_dimension && take_count("the dimension") != 3) {
          lines_.place().fail("the vertices must have 3 dimensions");
        }
        return;
      }
      if (looks_numeric(word)) return;
      if (!is_text(line)) reject_word(line, "\"OFF\"", lines_.place());
      warnings_.add(lines_.place(), "skipped " + excerpt(line));
    }
  }

  void read_header() {
    read_keyword();
    vertex_count_ = take_count("the number of vertices");
    face_count_ = take_count("the number of faces");
    const Place place = lines_.place();
    if (!words_.rest().empty()) to_integer(words_.next(), "the number of edges", place);
    if (!words_.rest().empty()) reject_word(words_.next(), "the end of the line", place);
    // No record is shorter than a digit and a line ending.
    if (source_.size() && vertex_count_ + face_count_ > *source_.size() / 2) {
      place.fail(fmt::format("the header counts {} vertices and {} faces, more than the file holds",
                             vertex_count_, face_count_));
    }
    require_at_most(vertex_count_, max_vertices, "vertices", place);
  }

  int skip_numbers() {
    int count = 0;
    for (std::string_view word = words_.next(); !word.empty(); word = words_.next(), ++count) {
      if (!parse_number(word)) reject_word(word, "a number", lines_.place());
    }
    return count;
  }

  Vec3 read_vertex() {
    const Place place = lines_.place();
    Vec3 vertex = take_point(words_, place);
    if (homogeneous_)
      vertex = divided_by_weight(vertex, to_coordinate(words_.next(), place), place);
    // With a wrong count, a face would otherwise pass for a vertex and a number more.
    const int extra = skip_numbers();
    if (extra == 1 && extra_numbers_ == 0) {
      place.fail("a vertex has one number more than the last; is the count of vertices too high?");
    }
    extra_numbers_ = extra;
    return vertex;
  }

  void read_face() {
    const Place place = lines_.place();
    const std::uint64_t count = to_count(words_.next(), "the number of corners", place);
    corners_.clear();
    while (corners_.size() < count) {
      const std::int64_t index = to_integer(words_.next(), "a vertex index", place);
      corners_.push_back(checked_index(index, vertex_count_, place));
    }
    skip_numbers();
    if (count != 1 && count != 2) {
      faces_.add(corners_, place);
    } else {
      warnings_.skip_lines(place);
    }
  }

  ByteSource& source_;
  LineReader lines_;
  Warnings& warnings_;
  Words words_;
  std::uint64_t vertex_count_ = 0, face_count_ = 0;
  bool homogeneous_ = false;
  int extra_numbers_ = -1;
  std::vector<std::uint32_t> corners_;
  FaceList faces_;
};

}  // namespace

Model read_off(ByteSource& source, Warnings& warnings) {
  return OffReader(source, warnings).read();
}

}  // namespace abut::detail
