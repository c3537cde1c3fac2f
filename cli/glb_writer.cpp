#include "glb_writer.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "abut/error.hpp"

namespace abut::cli {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are written as they are");

// The codes are OpenGL's.
struct ElementForm {
  std::string_view type;
  int component;
  std::uint64_t bytes;
  std::string_view target;
};

constexpr std::array<ElementForm, 5> element_forms{{{"SCALAR", 5125, 4, R"(,"target":34963)"},
                                                    {"VEC3", 5126, 12, R"(,"target":34962)"},
                                                    {"SCALAR", 5126, 4, ""},
                                                    {"VEC3", 5126, 12, ""},
                                                    {"VEC4", 5126, 16, ""}}};

std::string glb_word(std::uint64_t value) {
  const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

void GlbWriter::require_fit(const std::string& file, double bytes) {
  if (bytes <= std::numeric_limits<std::uint32_t>::max()) return;
  throw Error(fmt::format(
      "{}: would take {:.3g} GiB, and a .glb holds under 4: keep fewer steps with --every", file,
      bytes / (1U << 30)));
}

std::size_t GlbWriter::add_accessor(Element element, std::uint64_t count, Source source,
                                    std::string_view range) {
  const ElementForm& form = element_forms[static_cast<std::size_t>(element)];
  const std::size_t view =
      list("bufferViews")
          .add(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", data_bytes_,
                           count * form.bytes, form.target));
  data_bytes_ += count * form.bytes;
  sources_.push_back(std::move(source));
  return list("accessors")
      .add(fmt::format(R"({{"bufferView":{},"componentType":{},"type":"{}","count":{}{}{}}})", view,
                       form.component, form.type, count, range.empty() ? "" : ",", range));
}

void GlbWriter::write(const std::string& file) const {
  constexpr std::uint64_t header_bytes = 12, chunk_header_bytes = 8;
  std::string json = R"({"asset":{"version":"2.0","generator":"abut"},"scene":0)";
  for (const auto& [key, values] : lists_) {
    if (values.size() > 0) json += fmt::format(R"(,"{}":{})", key, values.text());
  }
  if (data_bytes_ > 0) json += fmt::format(R"(,"buffers":[{{"byteLength":{}}}])", data_bytes_);
  json += '}';
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::uint64_t length = header_bytes + chunk_header_bytes + json.size() +
                               (data_bytes_ > 0 ? chunk_header_bytes + data_bytes_ : 0);
  require_fit(file, static_cast<double>(length));
  write_output(file, [&](const ByteSink& sink) {
    sink(fmt::format("glTF{}{}{}JSON", glb_word(2), glb_word(length), glb_word(json.size())));
    sink(json);
    if (data_bytes_ > 0) sink(fmt::format("{}BIN{}", glb_word(data_bytes_), '\0'));
    for (const Source& source : sources_) source(sink);
  });
}

}  // namespace abut::cli
