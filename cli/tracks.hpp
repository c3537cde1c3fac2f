#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "output_file.hpp"

namespace abut::cli {

template <class Value>
std::string_view bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// A table of floats on disk, which is written a frame at a time and read a track at a time.
class Tracks {
 public:
  /// `widths` are the floats that each track has in a frame. `output` is as for a Spool.
  Tracks(const std::string& output, const std::vector<std::size_t>& widths);

  /// The floats of each track in turn.
  void add_frame(std::span<const float> frame);

  std::uint64_t frames() const { return frames_; }

  /// Gives all the frames of one track to `sink`.
  void copy(std::size_t track, const ByteSink& sink) const;

 private:
  Spool spool_;
  std::vector<std::size_t> starts_;  // Of each track in a frame, and last the frame's width.
  // Frames are gathered in blocks, within which each track is in one piece.
  std::size_t block_frames_ = 0;
  std::vector<float> block_;
  std::uint64_t frames_ = 0;
};

}  // namespace abut::cli
