#pragma once

#include <span>
#include <string>
#include <vector>

// From the files, folders and lists on a command line to the files that are read.

namespace abut::cli {

struct InputFile {
  std::string file{};
  std::string label{};  ///< What its parts are named after. It doesn't depend on the files' order.
  bool alone = false;   ///< Whether it is the only input, and was named directly.
};

/// In lower case, with its dot.
std::string extension_of(const std::string& file);

inline bool is_scene_file(const std::string& file) { return extension_of(file) == ".json"; }

/// Each of `paths`, and then each that `lists` name, with folders replaced by the models in them.
/// Warns of what a folder holds besides. Throws Error for a folder or list that yields nothing.
std::vector<InputFile> gather_inputs(std::span<const std::string> paths,
                                     std::span<const std::string> lists);

}  // namespace abut::cli
