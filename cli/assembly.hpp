#pragma once

#include <span>
#include <vector>

#include "abut/scene.hpp"
#include "inputs.hpp"
#include "models.hpp"
#include "reports.hpp"

namespace abut::cli {

/// Reads a scene, with closed meshes as solids, and prints its warnings.
Scene open_scene(const std::string& file);

/// The parts of one file, in order. The only part of a model is named after its file. Others keep
/// their names, after the file's label unless the file is alone.
std::vector<PartSummary> describe_parts(const InputFile& input, const Model& model);
std::vector<PartSummary> describe_parts(const InputFile& input, const Scene& scene);

/// The first of a name keeps it. Later ones get #2, #3 and so on, passing over names in use.
void make_names_unique(std::vector<PartSummary>& parts);

/// Every part of every input, in one unit and each under a name of its own.
struct Assembly {
  std::string units{};  ///< Empty if unknown.
  std::vector<PartSummary> summaries{};
  std::vector<Part> parts{};  ///< Copies share one shape, which is solid if it is closed.
  std::vector<std::string> files_in_scenes{};
  std::vector<std::string> warnings{};  ///< The readers', which have been printed.
  double sag = 0;
};

Assembly load_assembly(std::span<const InputFile> inputs, const ReadOptions& options = {});

}  // namespace abut::cli
