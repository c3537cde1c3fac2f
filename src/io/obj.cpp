#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "io/face_list.hpp"
#include "io/limits.hpp"
#include "io/line_reader.hpp"
#include "io/obj_parts.hpp"
#include "io/readers.hpp"
#include "io/words.hpp"

namespace abut::detail {
namespace {

// Statements that have no bearing on a surface's shape.
constexpr std::string_view harmless =
    " vt vn vp vc vw s mg usemtl mtllib usemap maplib lod bevel c_interp d_interp shadow_obj"
    " trace_obj ctech stech cstype deg bmat step parm trim hole scrv sp con ";
constexpr std::string_view without_area = " p l curv curv2 ";

bool is_among(std::string_view word, std::string_view list) {
  const std::size_t at = list.find(word);
  if (at == not_found) return false;
  return (list[at - 1] == ' ' && list[at + word.size()] == ' ') ||
         is_among(word, list.substr(list.find(' ', at)));
}

// Whether a line with no known keyword may be a damaged vertex or face. Skipping a vertex would
// shift every later index.
bool may_be_geometry(std::string_view line) {
  std::size_t numbers = 0;
  std::string letters;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool inside = i > 0 && (is_digit(line[i - 1]) || line[i - 1] == '.');
    if (is_digit(line[i]) && !inside) ++numbers;
    if (is_letter(line[i]) && !(inside && lower(line[i]) == 'e')) letters += lower(line[i]);
  }
  const bool has_keyword = letters.find_first_of("vf") != not_found;
  const bool is_date = line.find_first_of(" \t,;") == not_found || line.find(':') != not_found;
  return numbers >= 3 && letters.size() <= 2 && (has_keyword || (letters.empty() && !is_date));
}

class ObjReader {
 public:
  ObjReader(ByteSource& source, Warnings& warnings) : lines_(source), warnings_(warnings) {}

  Model read() && {
    while (const std::optional<std::string_view> line = lines_.next()) {
      place_ = lines_.place();
      read_statement(*line);
    }
    for (const auto& [index, line] : ahead_) {
      place_.number = line;
      if (index > vertices_.size()) reject_index(static_cast<std::int64_t>(index));
    }
    return divide_into_parts(std::move(faces_).finish(std::move(vertices_), warnings_), objects_,
                             groups_);
  }

 private:
  struct Reference {
    std::uint64_t index = 0, line = 0;
  };

  // Only geometry is continued: a name or a comment that ends in a backslash is a Windows path.
  Words continued(std::string_view text) {
    text = trimmed(without_comment(text));
    if (!text.ends_with('\\')) return Words(text);
    joined_.clear();
    while (text.ends_with('\\')) {
      joined_.append(text.substr(0, text.size() - 1)).push_back(' ');
      require_at_most(joined_.size(), max_line_bytes, "bytes in a statement", place_);
      const std::optional<std::string_view> line = lines_.next();
      if (!line) place_.fail("cut short: the file ends after a backslash");
      text = trimmed(without_comment(*line));
    }
    return Words(joined_.append(text));
  }

  void read_statement(std::string_view line) {
    Words words(line);
    const std::string_view word = words.next();
    if (word.empty() || word[0] == '#') return;
    if (is_keyword(word, "v")) {
      read_vertex(continued(words.rest()));
    } else if (is_keyword(word, "f") || is_keyword(word, "fo")) {
      read_face(continued(words.rest()));
    } else if (is_keyword(word, "o") || is_keyword(word, "g")) {
      // Names such as "Group#1" and "Bolt #2" are common, so a comment needs a space after its #.
      const std::string_view name = trimmed(words.rest().substr(0, words.rest().find(" # ")));
      (is_keyword(word, "o") ? objects_ : groups_)
          .push_back({std::string(name), faces_.triangle_count()});
    } else {
      skip_statement(lower(word), trimmed(line));
    }
  }

  void skip_statement(const std::string& keyword, std::string_view line) {
    if (is_among(keyword, harmless)) {
      if (keyword.find("lib") == not_found && !keyword.starts_with("use")) continued(line);
    } else if (is_among(keyword, without_area)) {
      continued(line);
      warnings_.skip_lines(place_);
    } else if (keyword == "surf" || keyword == "call") {
      place_.fail(fmt::format("{} adds geometry that is not read; export the model as one mesh",
                              excerpt(keyword)));
    } else if (!is_text(line)) {
      place_.fail("found binary data in an OBJ file");
    } else if (may_be_geometry(without_comment(line)) && !is_line_of_counts(line)) {
      place_.fail("malformed vertex or face: " + excerpt(line));
    } else {
      warnings_.add(place_, "skipped " + excerpt(line));
    }
  }

  // Some programs put the numbers of vertices and faces above the data.
  bool is_line_of_counts(std::string_view line) const {
    return vertices_.empty() && faces_.triangle_count() == 0 &&
           line.find_first_not_of("0123456789 \t") == not_found;
  }

  void read_vertex(Words words) {
    Vec3 vertex = take_point(words, place_);
    const std::string_view fourth = words.next();
    int count = 3;
    for (std::string_view word = fourth; !word.empty(); word = words.next(), ++count) {
      if (!parse_number(word)) reject_word(word, "a number", place_);
    }
    if (count == 5 || count > 7) {
      place_.fail(fmt::format("a vertex has {} numbers, not x y z and then w or a colour", count));
    }
    if (const double w = count == 4 ? to_coordinate(fourth, place_) : 1; w != 1) {
      vertex = divided_by_weight(vertex, w, place_);
      if (!std::exchange(seen_weight_, true)) {
        warnings_.add(place_, "divided vertices by their fourth number, as a homogeneous w");
      }
    }
    require_at_most(vertices_.size() + 1, max_vertices, "vertices", place_);
    vertices_.push_back(vertex);
  }

  [[noreturn]] void reject_index(std::int64_t index) const {
    place_.fail(
        fmt::format("vertex index {} is out of range: there are {} vertices{}, counted from 1",
                    index, vertices_.size(), index <= 0 ? " so far" : ""));
  }

  std::uint32_t resolve(std::int64_t index) {
    const auto known = static_cast<std::int64_t>(vertices_.size());
    if (index == 0 || index < -known || index > std::int64_t{max_vertices}) reject_index(index);
    const auto number = static_cast<std::uint64_t>(index < 0 ? known + index + 1 : index);
    if (index > known && (ahead_.empty() || number > ahead_.back().index)) {
      ahead_.push_back({number, place_.number});
    }
    return static_cast<std::uint32_t>(number - 1);
  }

  void read_face(Words words) {
    corners_.clear();
    std::ptrdiff_t slashes = 0, slashes_before = 0;
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      const std::string_view number = word.substr(0, word.find('/'));
      const std::string_view rest = word.substr(number.size());
      const std::optional<std::int64_t> index = parse_integer(number);
      slashes_before = std::exchange(slashes, std::count(rest.begin(), rest.end(), '/'));
      if (!index || slashes > 2 || rest.find_first_not_of("/0123456789+-") != not_found) {
        reject_word(word, "a vertex index", place_);
      }
      corners_.push_back(resolve(*index));
    }
    if (!lines_.ended() && slashes < slashes_before) place_.fail("cut short within a face");
    faces_.add(corners_, place_);
  }

  LineReader lines_;
  Warnings& warnings_;
  Place place_;
  std::string joined_;
  std::vector<Vec3> vertices_;
  std::vector<std::uint32_t> corners_;
  FaceList faces_;
  std::vector<Reference> ahead_;  // Each index of a vertex yet to come that is the highest so far.
  std::vector<Heading> objects_, groups_;
  bool seen_weight_ = false;
};

}  // namespace

Model read_obj(ByteSource& source, Warnings& warnings) {
  return ObjReader(source, warnings).read();
}

}  // namespace abut::detail
