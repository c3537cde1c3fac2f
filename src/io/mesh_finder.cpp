#include "io/mesh_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <system_error>

#include "abut/error.hpp"
#include "io/uri.hpp"
#include "io/words.hpp"
#include "io/xml.hpp"

namespace abut::detail {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path, fs::file_type type = fs::file_type::regular) {
  std::error_code unknown;
  return fs::status(path, unknown).type() == type;
}

bool is_folder(const fs::path& path) { return is_there(path, fs::file_type::directory); }

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
    entries.push_back(at->path());
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> folders_in_variable(const char* variable) {
  std::vector<fs::path> folders;
  const char* const value = std::getenv(variable);
  for (std::string_view rest = value == nullptr ? "" : value; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(':'));
    if (!entry.empty()) folders.emplace_back(entry);
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
  }
  return folders;
}

// A package is named by its manifest, as the folder of a download is often called something else.
bool is_package(const fs::path& folder, const std::string& name) {
  if (folder.filename() == name) return true;
  tinyxml2::XMLDocument manifest;
  const fs::path file = folder / "package.xml";
  if (!is_there(file) || manifest.LoadFile(file.c_str()) != tinyxml2::XML_SUCCESS) return false;
  const XmlElement* const stated = child(manifest.RootElement(), "name");
  return stated != nullptr && trimmed(text_of(*stated)) == name;
}

// As ROS does, this looks neither inside a package nor in hidden folders.
void crawl(const fs::path& folder, const std::string& name, int depth,
           std::vector<fs::path>& found) {
  if (is_package(folder, name)) found.push_back(folder);
  if (depth == 0 || is_there(folder / "package.xml")) return;
  for (const fs::path& entry : entries_of(folder)) {
    if (is_folder(entry) && !entry.filename().string().starts_with('.'))
      crawl(entry, name, depth - 1, found);
  }
}

// What Windows would open: the one file whose path differs only in case.
std::optional<fs::path> in_any_case(fs::path at, const fs::path& rest) {
  for (const fs::path& step : rest) {
    if (is_there(at / step) || is_folder(at / step)) {
      at /= step;
      continue;
    }
    std::vector<fs::path> alike = entries_of(at);
    std::erase_if(alike, [&](const fs::path& entry) {
      return lower(entry.filename().string()) != lower(step.string());
    });
    if (alike.size() != 1) return std::nullopt;
    at = alike[0];
  }
  return is_there(at) ? std::optional(at) : std::nullopt;
}

std::optional<MeshFinder::Found> look_in(const std::vector<fs::path>& folders,
                                         const std::string& rest) {
  for (const fs::path& folder : folders) {
    for (const std::string& spelling : {rest, percent_decoded(rest)}) {
      if (is_there(folder / spelling)) return MeshFinder::Found{folder / spelling};
    }
  }
  for (const fs::path& folder : folders) {
    if (const auto file = in_any_case(folder, rest)) return MeshFinder::Found{*file, true};
  }
  return std::nullopt;
}

}  // namespace

MeshFinder::MeshFinder(const fs::path& urdf, const std::map<std::string, fs::path>& packages) {
  // If the URDF is a link, its meshes may be near either end.
  std::error_code unknown;
  const fs::path folder = fs::absolute(urdf, unknown).parent_path();
  for (fs::path at : {fs::canonical(folder, unknown), fs::canonical(urdf, unknown).parent_path()}) {
    for (; !at.empty() && std::ranges::count(ancestors_, at) == 0; at = at.parent_path())
      ancestors_.push_back(at);
  }
  if (ancestors_.empty()) ancestors_.push_back(folder);
  for (const auto& [name, given] : packages) {
    if (!is_folder(given))
      Place{given.string()}.fail(fmt::format("no such folder, for package {}", excerpt(name)));
    packages_[name] = {given};
  }
}

const MeshFinder::Folders& MeshFinder::folders_of(const std::string& package) {
  constexpr int deepest_in_workspace = 5;
  const auto [entry, is_new] = packages_.try_emplace(package);
  Folders& found = entry->second;
  if (!is_new) return found;
  for (const fs::path& folder : ancestors_) {
    if (is_package(folder, package)) found.push_back(folder);
    found.insert(found.end(), {folder / package, folder / "share" / package});
  }
  for (const fs::path& folder : folders_in_variable("ROS_PACKAGE_PATH"))
    crawl(folder, package, deepest_in_workspace, found);
  for (const fs::path& prefix : folders_in_variable("AMENT_PREFIX_PATH"))
    found.push_back(prefix / "share" / package);
  std::erase_if(found, [](const fs::path& folder) { return !is_folder(folder); });
  return found;
}

MeshFinder::Found MeshFinder::find(std::string_view filename) {
  std::string rest(filename), scheme, package;
  std::ranges::replace(rest, '\\', '/');
  if (const std::size_t mark = rest.find("://"); mark != not_found) {
    scheme = lower(rest.substr(0, mark));
    rest.erase(0, mark + 3);
  }
  if (scheme == "package" || scheme == "model") {
    rest.erase(0, rest.find_first_not_of('/'));
    package = rest.substr(0, rest.find('/'));
    rest.erase(0, rest.find_first_not_of('/', package.size()));
  } else if (!scheme.empty() && scheme != "file") {
    throw Error(
        fmt::format("mesh \"{}\" is not a path, or a file:// or package:// name", filename));
  }
  const Folders folders = package.empty() ? Folders{ancestors_[0]} : folders_of(package);
  if (const auto found = look_in(folders, rest)) return *found;
  // A package may have been renamed, and a plain path is often meant from the folder above urdf/.
  if (package.empty() || folders.empty()) {
    if (const auto found = look_in({ancestors_[0], ancestors_[0].parent_path()}, rest))
      return {found->file, true};
  }
  if (folders.empty()) {
    throw Error(fmt::format(
        "mesh \"{0}\" is missing: package \"{1}\" is not around the URDF, in ROS_PACKAGE_PATH or "
        "in AMENT_PREFIX_PATH; name its folder, as with --package {1}=DIR",
        filename, package));
  }
  throw Error(fmt::format("mesh \"{}\" is missing: there is no file {}", filename,
                          (folders[0] / rest).string()));
}

}  // namespace abut::detail
