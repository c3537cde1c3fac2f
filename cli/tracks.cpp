#include "tracks.hpp"

#include <algorithm>

namespace abut::cli {

Tracks::Tracks(const std::string& output, const std::vector<std::size_t>& widths)
    : spool_(output), starts_{0} {
  // A track is read with a call to the system for each block, so a wide table needs large blocks.
  constexpr std::size_t block_floats = std::size_t{1} << 18, least_frames = 32, most_frames = 256;
  for (const std::size_t width : widths) starts_.push_back(starts_.back() + width);
  block_frames_ = std::clamp(block_floats / (starts_.back() + 1), least_frames, most_frames);
  block_.resize(block_frames_ * starts_.back());
}

void Tracks::add_frame(std::span<const float> frame) {
  const std::size_t row = frames_ % block_frames_;
  for (std::size_t track = 0; track + 1 < starts_.size(); ++track) {
    const std::size_t start = starts_[track], width = starts_[track + 1] - start;
    std::ranges::copy(frame.subspan(start, width), &block_[start * block_frames_ + row * width]);
  }
  if (++frames_ % block_frames_ == 0) spool_.append(bytes_of(block_));
}

void Tracks::copy(std::size_t track, const ByteSink& sink) const {
  const std::string_view block = bytes_of(block_);
  const std::size_t start = starts_[track] * block_frames_ * sizeof(float);
  const std::size_t frame_bytes = (starts_[track + 1] - starts_[track]) * sizeof(float);
  for (std::uint64_t at = 0; at < spool_.size(); at += block.size())
    spool_.copy(at + start, block_frames_ * frame_bytes, sink);
  sink(block.substr(start, frames_ % block_frames_ * frame_bytes));
}

}  // namespace abut::cli
