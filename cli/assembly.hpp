#pragma once

#include <span>
#include <vector>

#include "models.hpp"
#include "reports.hpp"

namespace abut::cli {

/// Every part of every model, in order, each under a name of its own. The only part of a file is
/// named after the file. Others keep their names, after the file's if there are several files.
std::vector<PartSummary> describe_parts(std::span<const ModelFile> models);

/// The same parts in their places. Copies share one shape, which is solid if it is closed.
std::vector<Part> build_parts(std::vector<ModelFile> models,
                              std::span<const PartSummary> summaries);

}  // namespace abut::cli
