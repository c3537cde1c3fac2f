#include <fmt/core.h>

#include <array>
#include <cmath>

#include "io/face_list.hpp"
#include "io/limits.hpp"
#include "io/ply_header.hpp"
#include "io/readers.hpp"
#include "io/words.hpp"
#include "math/require.hpp"

namespace abut::detail {
namespace {

using Role = PlyProperty::Role;

// The values of an ASCII body. A record takes one line, so a missing value is noticed at once.
class AsciiValues {
 public:
  AsciiValues(LineReader& lines, Warnings& warnings) : lines_(lines), warnings_(warnings) {}

  Place place() const { return lines_.place(); }

  bool start_record() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      words_ = Words(without_comment(*line));
      const std::string_view first = Words(words_).next();
      if (first.empty() || is_keyword(first, "comment")) continue;
      if (may_be_record(words_.rest())) return true;
      warnings_.add(place(), "skipped " + excerpt(words_.rest()));
    }
    return false;
  }

  double number(const PlyType& /*type*/) {
    const std::string_view word = words_.next();
    const std::optional<double> value = parse_number(word);
    if (!value) reject_word(word, "a number", place());
    return *value;
  }

  void skip(const PlyType& /*type*/, std::uint64_t count) {
    for (; count > 0; --count) {
      if (words_.next().empty()) reject_word("", "a value that the header declares", place());
    }
  }

  void end_record() const {
    if (!words_.rest().empty()) place().fail("the line has more values than the header declares");
  }

  void finish(Warnings& warnings) {
    while (start_record()) {
      if (looks_numeric(words_.rest())) place().fail("there is more data than the header counts");
      warnings.add(place(), "skipped " + excerpt(words_.rest()));
    }
  }

 private:
  LineReader& lines_;
  Warnings& warnings_;
  Words words_;
};

class BinaryValues {
 public:
  BinaryValues(ByteSource& source, std::endian order) : source_(source), order_(order) {}

  Place place() const { return source_.place(); }

  bool start_record() { return !source_.peek(1).empty(); }

  double number(const PlyType& type) {
    const std::string_view bytes = source_.peek(type.bytes);
    if (bytes.size() < type.bytes) reject_end();
    source_.skip(type.bytes);
    return type.load(bytes, order_);
  }

  void skip(const PlyType& type, std::uint64_t count) {
    if (source_.discard(count * type.bytes) < count * type.bytes) reject_end();
  }

  void end_record() const {}

  void finish(Warnings& warnings) {
    if (!trimmed(source_.peek(16)).empty()) {
      warnings.add(place(), "skipped bytes after the data that the header counts");
    }
  }

 private:
  [[noreturn]] void reject_end() const { place().fail("cut short: the file ends within a record"); }

  ByteSource& source_;
  std::endian order_;
};

template <class Values>
class PlyBody {
 public:
  PlyBody(const PlyHeader& header, Values values, Warnings& warnings)
      : header_(header), values_(values), warnings_(warnings) {}

  MeshData read() && {
    for (const PlyElement& element : header_.elements) {
      if (element.properties.empty()) continue;
      const bool is_vertex = element.name == "vertex";
      for (std::uint64_t i = 0; i < element.count; ++i) {
        if (!values_.start_record()) {
          values_.place().fail(fmt::format("cut short: the file ends after {} of {} {} records", i,
                                           element.count, excerpt(element.name)));
        }
        place_ = values_.place();
        for (const PlyProperty& property : element.properties) read_property(property);
        values_.end_record();
        if (!is_vertex) continue;
        const Vec3 vertex{xyz_[0], xyz_[1], xyz_[2]};
        if (!in_range(vertex)) reject_vertex(vertex, place_);
        vertices_.push_back(vertex);
      }
    }
    values_.finish(warnings_);
    return std::move(faces_).finish(std::move(vertices_), warnings_);
  }

 private:
  std::int64_t integer(const PlyType& type) {
    const double value = values_.number(type);
    if (!(std::abs(value) <= 0x1p53) || value != std::trunc(value)) {
      place_.fail(fmt::format("expected a count or an index, found {}", value));
    }
    return static_cast<std::int64_t>(value);
  }

  void read_property(const PlyProperty& property) {
    const std::int64_t length = property.length_type ? integer(*property.length_type) : 1;
    if (length < 0) place_.fail(fmt::format("a list has a negative length, {}", length));
    const auto count = static_cast<std::uint64_t>(length);
    if (property.role == Role::other) {
      values_.skip(property.type, count);
    } else if (property.role == Role::polygon) {
      read_polygon(property.type, count);
    } else if (property.role == Role::strips) {
      read_strips(property.type, count);
    } else {
      xyz_[static_cast<std::size_t>(property.role)] = values_.number(property.type);
    }
  }

  void read_polygon(const PlyType& type, std::uint64_t count) {
    require_at_most(count, max_face_corners, "corners in a face", place_);
    corners_.clear();
    while (corners_.size() < count) {
      corners_.push_back(checked_index(integer(type), header_.vertex_count, place_));
    }
    if (count != 1 && count != 2) {
      faces_.add(corners_, place_);
    } else {
      warnings_.skip_lines(place_);
    }
  }

  // An index of -1 starts a new strip. Every other triangle is turned, to keep one winding, and
  // one that repeats an index is only a joint in the strip.
  void read_strips(const PlyType& type, std::uint64_t count) {
    std::uint32_t a = 0, b = 0;
    for (std::uint64_t i = 0, length = 0; i < count; ++i) {
      const std::int64_t index = integer(type);
      if (index == -1) {
        length = 0;
        continue;
      }
      const std::uint32_t c = checked_index(index, header_.vertex_count, place_);
      if (++length >= 3 && a != b && b != c && a != c) {
        faces_.add(length % 2 == 1 ? Triangle{a, b, c} : Triangle{b, a, c}, place_);
      }
      a = std::exchange(b, c);
    }
  }

  const PlyHeader& header_;
  Values values_;
  Warnings& warnings_;
  Place place_;
  std::array<double, 3> xyz_{};
  std::vector<Vec3> vertices_;
  std::vector<std::uint32_t> corners_;
  FaceList faces_;
};

void require_room(const PlyHeader& header, std::uint64_t file_bytes) {
  for (const PlyElement& element : header.elements) {
    std::uint64_t least_bytes = 0;
    for (const PlyProperty& property : element.properties) {
      least_bytes += header.order ? property.length_type.value_or(property.type).bytes : 1;
    }
    if (least_bytes > 0 && element.count > file_bytes / least_bytes) {
      element.place.fail(fmt::format(
          "the header counts {} {} records, more than the file holds: it is cut short or damaged",
          element.count, excerpt(element.name)));
    }
  }
}

}  // namespace

Model read_ply(ByteSource& source, Warnings& warnings) {
  LineReader lines(source);
  const PlyHeader header = read_ply_header(lines, warnings);
  if (source.size()) require_room(header, *source.size());
  Model model;
  if (header.order) {
    lines.finish_line();
    add_part(model, "", PlyBody(header, BinaryValues(source, *header.order), warnings).read());
  } else {
    add_part(model, "", PlyBody(header, AsciiValues(lines, warnings), warnings).read());
  }
  return model;
}

}  // namespace abut::detail
