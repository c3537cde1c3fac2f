#pragma once

#include <span>
#include <string>
#include <string_view>

namespace abut::cli {

/// Throws Error if `file` could not be written, or is one of `inputs` under any name.
void vet_output(const std::string& file, std::span<const std::string> inputs);

/// Replaces `file` with `text`, whole or not at all, even if a signal ends the program meanwhile.
/// A device or a pipe is simply written to. Throws Error with the file and the cause.
void write_output(const std::string& file, std::string_view text);

}  // namespace abut::cli
