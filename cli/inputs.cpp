#include "inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "abut/error.hpp"
#include "output.hpp"

namespace abut::cli {
namespace {

namespace fs = std::filesystem;

bool is_model_name(const std::string& file) {
  constexpr std::array<std::string_view, 17> extensions{
      ".stl", ".stla", ".stlb", ".obj", ".ply",  ".off", ".gltf", ".glb", ".dae",
      ".3mf", ".fbx",  ".step", ".stp", ".iges", ".igs", ".ifc",  ".bpt"};
  return std::ranges::count(extensions, extension_of(file)) > 0;
}

void add_folder(const fs::path& folder, std::vector<InputFile>& inputs) {
  std::set<std::string> models, others;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const std::string name = entry->path().lexically_relative(folder).generic_string();
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
        if (is_model_name(name)) others.insert(name);
      } else if (!entry->is_directory()) {
        (is_model_name(name) ? models : others).insert(name);
      } else if (entry->is_symlink()) {
        others.insert(name + "/");
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: cannot be listed: {}",
                            (error.path1().empty() ? folder : error.path1()).string(),
                            error.code().message()));
  }
  if (models.empty()) throw Error(folder.string() + ": is a folder with no model files in it");
  if (!others.empty()) {
    print_warning(fmt::format("{}: passed over {}", folder.string(),
                              first_few({others.begin(), others.end()})));
  }
  for (const std::string& name : models)
    inputs.push_back({(folder / name).string(), fs::path(name).replace_extension().string()});
}

void add_path(const fs::path& path, std::vector<InputFile>& inputs) {
  std::error_code left_to_the_reader;
  if (fs::is_directory(path, left_to_the_reader)) {
    add_folder(path, inputs);
  } else {
    inputs.push_back({path.string(), path.stem().string()});
  }
}

void add_list(const std::string& list, std::vector<InputFile>& inputs) {
  std::ifstream stream(list);
  const std::size_t before = inputs.size();
  std::size_t number = 0;
  for (std::string line; std::getline(stream, line);) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line.find('\0') != std::string::npos)
      throw Error(list + ": is not a list of files in UTF-8");
    line.erase(line.find_last_not_of(" \t\r") + 1);
    line.erase(0, line.find_first_not_of(" \t"));
    if (line.empty() || line.starts_with('#')) continue;
    const fs::path path = fs::path(list).parent_path() / line;
    std::error_code error;
    if (!fs::exists(fs::status(path, error)))
      throw Error(fmt::format("{}: line {}: {}: {}", list, number, path.string(), error.message()));
    add_path(path, inputs);
  }
  if (!stream.eof())
    throw Error(fmt::format("{}: {}", list, std::generic_category().message(errno)));
  if (inputs.size() == before) throw Error(list + ": names no files");
}

// Files with one label are told apart by their paths below the folder that holds them all, and
// failing that by their extensions.
void tell_apart(const std::vector<InputFile*>& namesakes) {
  std::map<fs::path, std::vector<InputFile*>> files;
  for (InputFile* input : namesakes)
    files[fs::absolute(input->file).lexically_normal()].push_back(input);
  if (files.size() == 1) return;
  const fs::path &first = files.begin()->first, &last = files.rbegin()->first;
  const auto fork = std::mismatch(first.begin(), first.end(), last.begin(), last.end()).first;
  fs::path shared;
  for (auto step = first.begin(); step != fork; ++step) shared /= *step;
  std::map<fs::path, int> uses;
  for (const auto& [path, inputs] : files) ++uses[fs::path(path).replace_extension()];
  for (const auto& [path, inputs] : files) {
    const fs::path bare = fs::path(path).replace_extension();
    for (InputFile* input : inputs)
      input->label = (uses[bare] > 1 ? path : bare).lexically_relative(shared).generic_string();
  }
}

}  // namespace

std::string extension_of(const std::string& file) {
  std::string extension = fs::path(file).extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

std::vector<InputFile> gather_inputs(std::span<const std::string> paths,
                                     std::span<const std::string> lists) {
  std::vector<InputFile> inputs;
  for (const std::string& path : paths) add_path(path, inputs);
  for (const std::string& list : lists) add_list(list, inputs);
  if (inputs.size() == 1) inputs[0].alone = !paths.empty() && inputs[0].file == paths[0];
  std::map<std::string, std::vector<InputFile*>> by_label;
  for (InputFile& input : inputs) by_label[input.label].push_back(&input);
  for (const auto& [label, namesakes] : by_label) tell_apart(namesakes);
  // Two labels that differ only in bytes that JSON can't hold must not come out the same.
  for (InputFile& input : inputs) input.label = harmless(input.label);
  return inputs;
}

}  // namespace abut::cli
