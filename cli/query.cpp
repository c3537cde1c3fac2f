#include <fmt/core.h>

#include <iostream>

#include "abut/query_file.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace abut::cli {

Status run_query(const std::string& file) {
  const QueryFileOptions options{.on_warning = print_warning};
  const std::string name = file == "-" ? "standard input" : file;
  const QueryFileSummary summary = file == "-" ? answer_queries(std::cin, name, std::cout, options)
                                               : answer_queries(file, std::cout, options);
  require_output_written();
  if (summary.errors == 0) return Status::nothing_found;
  print_error(fmt::format("{}: {} ({} of {} queries failed)", name, summary.first_error,
                          summary.errors, summary.queries));
  return Status::error;
}

}  // namespace abut::cli
