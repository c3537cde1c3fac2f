#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace abut::detail {

/// From the `filename` of a URDF's mesh to a file on this machine.
class MeshFinder {
 public:
  struct Found {
    std::filesystem::path file{};
    bool guessed = false;  ///< It is not quite where the name says.
  };

  /// `packages` is as in RobotOptions. Throws Error if one of them is no folder.
  MeshFinder(const std::filesystem::path& urdf,
             const std::map<std::string, std::filesystem::path>& packages);

  /// Throws Error with the name, and where it was looked for.
  Found find(std::string_view filename);

 private:
  using Folders = std::vector<std::filesystem::path>;

  const Folders& folders_of(const std::string& package);

  Folders ancestors_;  // The URDF's own folder is first.
  std::map<std::string, Folders> packages_;
};

}  // namespace abut::detail
