#include "io/byte_source.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

namespace abut::detail {
namespace {

// Large enough to hide the cost of a system call, and small enough to stay in the cache.
constexpr std::size_t block_bytes = 1 << 16;

}  // namespace

ByteSource::ByteSource(const std::filesystem::path& file) : name_(file.string()) {
  namespace fs = std::filesystem;
  if (name_.empty()) Place{"\"\""}.fail("the file name is empty");
  const Place whole{name_};
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found || name_.find('\0') != std::string::npos) {
    whole.fail("no such file");
  }
  if (fs::is_directory(status)) whole.fail("is a folder, not a file");
  owned_ = std::make_unique<std::ifstream>(file, std::ios::binary);
  if (!*owned_) whole.fail("cannot be opened: " + std::generic_category().message(errno));
  stream_ = owned_.get();
  if (const std::uintmax_t size = fs::file_size(file, error); !error) size_ = size;
}

ByteSource::ByteSource(std::istream& stream, std::string name)
    : name_(std::move(name)), stream_(&stream) {}

ByteSource::~ByteSource() = default;

bool ByteSource::read_block(std::string& bytes) {
  const std::size_t before = bytes.size();
  if (size_) {
    bytes.resize(before + block_bytes);
    stream_->read(bytes.data() + before, block_bytes);
    bytes.resize(before + static_cast<std::size_t>(stream_->gcount()));
  } else if (char first = 0; stream_->get(first)) {
    bytes += first;
    const std::streamsize ready =
        std::clamp<std::streamsize>(stream_->rdbuf()->in_avail(), 0, block_bytes);
    bytes.resize(before + 1 + static_cast<std::size_t>(ready));
    const std::streamsize taken = stream_->readsome(bytes.data() + before + 1, ready);
    bytes.resize(before + 1 + static_cast<std::size_t>(taken));
  }
  if (stream_->bad()) at_byte(name_, dropped_ + buffer_.size()).fail("reading failed");
  return bytes.size() > before;
}

bool ByteSource::fill() {
  buffer_.erase(0, start_);
  dropped_ += std::exchange(start_, 0);
  if (encoding_ == Encoding::utf8) return read_block(buffer_);
  if (!read_block(undecoded_)) {
    if (!undecoded_.empty()) Place{name_}.fail("cut short in the middle of a UTF-16 character");
    return false;
  }
  undecoded_.erase(0, decode_utf16(undecoded_, encoding_, buffer_));
  return true;
}

std::uint64_t ByteSource::discard(std::uint64_t count) {
  std::uint64_t done = 0;
  do {
    const std::uint64_t step = std::min<std::uint64_t>(count - done, buffered().size());
    skip(step);
    done += step;
  } while (done < count && fill());
  return done;
}

std::string ByteSource::read_rest(std::size_t limit) {
  const auto require_fit = [&](std::uint64_t bytes) {
    if (bytes <= limit) return;
    Place{name_}.fail(fmt::format("is over {} MiB, the limit for its format", limit >> 20));
  };
  require_fit(size_.value_or(0));
  buffer_.reserve(size_.value_or(0) + block_bytes);
  while (fill()) require_fit(buffer_.size());
  dropped_ += buffer_.size();
  return std::exchange(buffer_, {});
}

void ByteSource::decode_as(Encoding encoding) {
  if (encoding == Encoding::utf8) return;
  encoding_ = encoding;
  undecoded_ = buffered();
  buffer_.resize(start_);
  undecoded_.erase(0, decode_utf16(undecoded_, encoding_, buffer_));
}

}  // namespace abut::detail
