#include <fmt/core.h>

#include <string>

#include "io/face_list.hpp"
#include "io/line_reader.hpp"
#include "io/readers.hpp"
#include "io/weld.hpp"
#include "io/words.hpp"
#include "math/require.hpp"

namespace abut::detail {
namespace {

constexpr std::size_t count_offset = 80;

Corners binary_corners(std::string_view record, Place place) {
  constexpr std::size_t vector_bytes = 3 * sizeof(float);
  Corners corners;
  for (Vec3& corner : corners) {
    // The normal comes first.
    record.remove_prefix(vector_bytes);
    place.number += vector_bytes;
    corner = {load_number<float>(record), load_number<float>(record.substr(4)),
              load_number<float>(record.substr(8))};
    if (!in_range(corner)) reject_vertex(corner, place);
  }
  return corners;
}

// The format is a stream of words, in which only a solid's name runs to the end of its line.
class AsciiStl {
 public:
  AsciiStl(ByteSource& source, Warnings& warnings) : lines_(source), warnings_(warnings) {}

  Model read() && {
    for (std::string_view word = next(); !word.empty(); word = next()) {
      if (is_keyword(word, "facet")) {
        read_facet();
      } else if (is_keyword(word, "solid")) {
        end_solid();
        name_ = take_name("facet");
        open_ = true;
      } else if (starts_with_keyword(word, "endsolid") ||
                 (is_keyword(word, "end") && is_keyword(Words(words_).next(), "solid"))) {
        if (is_keyword(word, "end")) words_.next();
        end_solid();
        take_name("solid");
      } else {
        skip_stray(word);
      }
    }
    if (open_) lines_.place().fail("cut short: the file ends before \"endsolid\"");
    return std::move(model_);
  }

 private:
  std::string_view next() {
    for (;;) {
      const std::string_view word = words_.next();
      if (!word.empty() && word[0] != '#' && word[0] != ';' && !word.starts_with("//")) return word;
      const std::optional<std::string_view> line = lines_.next();
      words_ = Words(line.value_or(""));
      if (!line) return {};
    }
  }

  // The rest of the line; or, in a file without line breaks, what comes before `follower`.
  std::string take_name(std::string_view follower) {
    const std::string_view line = words_.rest();
    std::string_view name = line;
    std::size_t cut = line.size();
    Words ahead(line);
    for (std::string_view word = ahead.next(); !word.empty(); word = ahead.next()) {
      if (is_keyword(word, follower)) {
        cut = std::min(cut, static_cast<std::size_t>(word.data() - line.data()));
      } else if (is_keyword(word, "vertex")) {
        name = line.substr(0, cut);
        break;
      }
    }
    words_ = Words(line.substr(name.size()));
    name = trimmed(name.substr(0, name.find('\0')));
    const bool in_quotes = name.size() >= 2 && name.front() == '"' && name.back() == '"';
    return std::string(in_quotes ? name.substr(1, name.size() - 2) : name);
  }

  void end_solid() {
    add_part(model_, name_, welder_.finish());
    name_.clear();
    open_ = false;
  }

  void skip_stray(std::string_view word) {
    const std::string line = std::string(trimmed(fmt::format("{} {}", word, words_.rest())));
    const bool names_corner = lower(line).find("vertex") != std::string::npos &&
                              looks_numeric(line.substr(line.find_last_of(" \t") + 1));
    if (names_corner || is_keyword(word, "vertex") || is_keyword(word, "outer") ||
        is_keyword(word, "endloop") || (open_ && (looks_numeric(word) || !is_text(line)))) {
      reject_word(word, R"("facet" or "endsolid")", lines_.place());
    }
    if (!lines_.ended() && starts_with_keyword("solid", lower(line))) {
      lines_.place().fail("cut short at the start of a solid");
    }
    warnings_.add(lines_.place(),
                  is_text(line) ? "skipped " + excerpt(line) : "skipped bytes that are not text");
    words_ = Words();
  }

  std::string_view next_in_facet() {
    const std::string_view word = next();
    if (word.empty() || (!lines_.ended() && words_.rest().empty())) {
      lines_.place().fail("cut short: the file ends within a facet");
    }
    return word;
  }

  // Also takes the form with a space, as "end loop".
  void require_end(std::string_view word, std::string_view keyword) {
    if (is_keyword(word, keyword)) return;
    if (is_keyword(word, "end") && is_keyword(next_in_facet(), keyword.substr(3))) return;
    reject_word(word, excerpt(keyword), lines_.place());
  }

  void read_facet() {
    open_ = true;
    // The normal may be missing or not a number, so it is passed over unread.
    constexpr int most_words = 6;  // normal x y z outer loop
    std::string_view word = next_in_facet();
    for (int i = 0; i < most_words && !is_keyword(word, "vertex"); ++i) word = next_in_facet();
    Corners corners;
    for (Vec3& corner : corners) {
      if (!is_keyword(word, "vertex")) reject_word(word, "\"vertex\"", lines_.place());
      for (double* value : {&corner.x, &corner.y, &corner.z}) {
        word = next_in_facet();
        *value = to_coordinate(word, lines_.place());
      }
      word = next_in_facet();
    }
    if (is_keyword(word, "vertex")) lines_.place().fail("a facet has more than 3 vertices");
    require_end(word, "endloop");
    require_end(next_in_facet(), "endfacet");
    require_at_most(++triangle_count_, max_triangles, "triangles", lines_.place());
    welder_.add(corners);
  }

  LineReader lines_;
  Warnings& warnings_;
  Words words_;
  Welder welder_;
  Model model_;
  std::string name_;
  bool open_ = false;
  std::size_t triangle_count_ = 0;
};

}  // namespace

Model read_binary_stl(ByteSource& source, Warnings& warnings) {
  const std::string_view header = source.peek(stl_header_bytes);
  if (header.size() < stl_header_bytes) {
    at_byte(source.name(), header.size()).fail("cut short within the 84-byte header of an STL");
  }
  const std::uint64_t count = load_number<std::uint32_t>(header.substr(count_offset));
  source.skip(stl_header_bytes);
  const Place count_place = at_byte(source.name(), count_offset);
  const auto reject_count = [&](std::uint64_t held) {
    count_place.fail(
        fmt::format("the header counts {} triangles, but the file has room for {}: it is cut short "
                    "or not an STL",
                    count, held));
  };
  if (count == 0) count_place.fail("no faces: the header counts 0 triangles");
  Welder welder;
  if (const std::optional<std::uint64_t> size = source.size(); size >= stl_header_bytes) {
    const std::uint64_t room = (*size - stl_header_bytes) / stl_triangle_bytes;
    if (room < count) reject_count(room);
    if (count <= max_triangles) welder.reserve(count);
  }
  require_at_most(count, max_triangles, "triangles", count_place);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string_view record = source.peek(stl_triangle_bytes);
    if (record.size() < stl_triangle_bytes) reject_count(i);
    welder.add(binary_corners(record, source.place()));
    source.skip(stl_triangle_bytes);
  }
  if (!source.peek(1).empty()) {
    warnings.add(source.place(),
                 fmt::format("skipped bytes after the {} triangles that the header counts", count));
  }
  Model model;
  add_part(model, "", welder.finish());
  return model;
}

Model read_ascii_stl(ByteSource& source, Warnings& warnings) {
  return AsciiStl(source, warnings).read();
}

}  // namespace abut::detail
