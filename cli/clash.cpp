#include "abut/clash.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "abut/error.hpp"
#include "assembly.hpp"
#include "baseline.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "output_file.hpp"
#include "pair_rules.hpp"
#include "progress.hpp"

namespace abut::cli {
namespace {

void warn_of_open_parts(const std::vector<PartSummary>& parts) {
  std::vector<std::string> open;
  for (const PartSummary& part : parts) {
    if (!part.closed) open.push_back(part.name);
  }
  if (open.empty()) return;
  print_warning("not closed, so checked as a surface with no inside: " + first_few(open));
}

ClashSummary check(Assembly assembly, const ClashArguments& arguments) {
  const std::vector<PartSummary>& parts = assembly.summaries;
  ProgressBar bar("checking pairs");
  const ClashReport report = find_clashes(
      assembly.parts,
      {.clearance = arguments.clearance,
       .tolerance = arguments.tolerance,
       .sag = assembly.sag,
       .filter = [&](auto a,
                     auto b) { return is_checked(arguments.rules, parts[a].name, parts[b].name); },
       .on_progress = [&](auto done, auto total) { bar.show(done, total); }});
  ClashSummary summary{.units = assembly.units, .tolerance = report.tolerance};
  summary.findings.reserve(report.clashes.size());
  for (const Clash& clash : report.clashes)
    summary.findings.push_back({parts[clash.a].name, parts[clash.b].name, clash});
  summary.parts = std::move(assembly.summaries);
  summary.warnings = std::move(assembly.warnings);
  return summary;
}

void deliver(const ClashSummary& summary, const ClashArguments& arguments) {
  const std::optional<std::string>& out = arguments.out;
  const std::string extension = out && !arguments.json && !arguments.csv ? extension_of(*out) : "";
  std::string text;
  if (arguments.json || extension == ".json") {
    text = to_json(summary);
  } else if (arguments.csv || extension == ".csv") {
    text = to_csv(summary, !out && isatty(STDOUT_FILENO) == 1);
  } else {
    text = to_table(summary);
  }
  if (out) write_output(*out, text);
  print_text(out ? to_totals(summary) : text);
}

}  // namespace

Status run_clash(const ClashArguments& arguments) {
  if (arguments.files.empty() && arguments.lists.empty())
    throw Error("FILE is required (see abut clash --help)");
  // Whatever is quick to find wrong comes before the models are read.
  const std::vector<InputFile> inputs = gather_inputs(arguments.files, arguments.lists);
  std::vector<std::string> read = arguments.lists;
  for (const InputFile& input : inputs) read.push_back(input.file);
  if (arguments.baseline) read.push_back(*arguments.baseline);
  if (arguments.out) vet_output(*arguments.out, read);
  const SavedClashes baseline =
      arguments.baseline ? read_clashes(*arguments.baseline) : SavedClashes{};

  Assembly assembly = load_assembly(inputs, {.sag = arguments.sag});
  if (arguments.out) vet_output(*arguments.out, assembly.files_in_scenes);
  if (arguments.strict && !assembly.warnings.empty())
    throw Error(assembly.warnings.front() + " (an error under --strict)");
  vet_rules(arguments.rules, assembly.summaries);
  warn_of_open_parts(assembly.summaries);
  if (assembly.parts.size() < 2) {
    print_warning(inputs.front().file + ": holds " + (assembly.parts.empty() ? "no" : "one") +
                  " part, so there is no pair to check");
  }
  ClashSummary summary = check(std::move(assembly), arguments);
  if (arguments.baseline) compare_with_baseline(baseline, arguments, summary);
  deliver(summary, arguments);
  const auto fails = [](const Finding& finding) {
    return finding.status == Standing::new_since && finding.clash.kind != ClashClass::touching;
  };
  return std::ranges::any_of(summary.findings, fails) ? Status::found : Status::nothing_found;
}

}  // namespace abut::cli
