#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "output.hpp"
#include "output_file.hpp"

namespace abut::cli {

/// What the elements of an accessor are. All but indices are made of floats.
enum class Element : std::uint8_t { index, vertex, scalar, vec3, vec4 };

/// Builds a binary glTF file, whose data stays where it is until the file is written.
class GlbWriter {
 public:
  using Source = std::function<void(const ByteSink&)>;

  /// Throws Error if a file cannot have so many bytes.
  static void require_fit(const std::string& file, double bytes);

  /// One of the lists at the top of the document, as "nodes".
  JsonList& list(const std::string& key) { return lists_[key]; }

  /// `source` is to give `count` elements. `range` is JSON for their "min" and "max", which times
  /// and vertices must have. Returns the accessor's index.
  std::size_t add_accessor(Element element, std::uint64_t count, Source source,
                           std::string_view range = {});

  /// The file shows its first scene. Throws Error as `write_output` and `require_fit` do.
  void write(const std::string& file) const;

 private:
  std::map<std::string, JsonList> lists_;
  std::vector<Source> sources_;
  std::uint64_t data_bytes_ = 0;
};

}  // namespace abut::cli
