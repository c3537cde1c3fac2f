#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

#include "abut/query.hpp"

// Queries and their answers as lines of JSON; see docs/query-format.md. Link abut::io.

namespace abut {

struct QueryFileOptions {
  std::function<void(const std::string&)> on_warning{};
};

struct QueryFileSummary {
  std::size_t queries = 0;    ///< The lines that were not blank. Each got one line of answer.
  std::size_t errors = 0;     ///< How many of those answers are errors.
  std::string first_error{};  ///< As "line 7: margin is missing".
};

/// Answers each line of `file` with a line of `answers`, flushed before waiting for the next. A
/// query that can't be answered gets an error for its answer, and the rest go on. Stops early
/// once `answers` has failed, which the caller should check. Throws Error, naming the file, if it
/// can't be read, is not text or holds no queries.
QueryFileSummary answer_queries(const std::filesystem::path& file, std::ostream& answers,
                                const QueryFileOptions& options = {});

/// The same for a stream, which may be empty. Messages call it `name`, and the files that it
/// names are relative to the current directory.
QueryFileSummary answer_queries(std::istream& queries, const std::string& name,
                                std::ostream& answers, const QueryFileOptions& options = {});

/// The answer to a `distance` query, without an `id`, as one line of JSON with no line ending.
std::string to_json(const Distance& distance);

}  // namespace abut
