#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>
#include <random>
#include <set>

#include "abut/error.hpp"
#include "abut/robot_checker.hpp"
#include "abut/robot_file.hpp"
#include "math/parallel.hpp"
#include "math/require.hpp"

namespace abut {
namespace {

// MoveIt's threshold, so that the word means the same in its files and ours.
constexpr double share_for_always = 0.95;

// Each block has a generator of its own, so the threads don't matter.
constexpr std::size_t samples_in_block = 64;

using LinkSet = std::set<std::string>;

// A share of the way through a joint's range. Files write "no limit" as a huge one, too.
double value_within(const RobotJoint& joint, double share) {
  constexpr double endless = 1e6;
  const bool turns = joint.type == RobotJointType::revolute;
  const double half = turns ? std::numbers::pi : 1, width = joint.upper - joint.lower;
  if (width <= (turns ? 2 * half : endless)) return joint.lower + share * width;
  const double start = std::max(joint.lower, std::min(-half, joint.upper - 2 * half));
  return start + share * 2 * half;
}

std::map<LinkSet, std::size_t> count_collisions(const RobotChecker& checker,
                                                const SamplingOptions& options) {
  std::map<LinkSet, std::size_t> counts;
  std::mutex counting;
  const auto sample = [&](std::size_t first_block, std::size_t end_block) {
    std::vector<double> values;
    for (std::size_t block = first_block; block < end_block; ++block) {
      std::seed_seq seeds{options.seed, options.seed >> 32, std::uint64_t{block}};
      std::mt19937_64 random(seeds);
      const std::size_t start = block * samples_in_block;
      for (std::size_t n = std::min(samples_in_block, options.samples - start); n > 0; --n) {
        values.clear();
        for (const RobotJoint& joint : checker.robot().variables())
          values.push_back(value_within(joint, static_cast<double>(random() >> 11) * 0x1p-53));
        const std::vector<NamePair> pairs = checker.collisions(values, Scope::self);
        const std::lock_guard lock(counting);
        for (const auto& [a, b] : pairs) ++counts[{a, b}];
      }
    }
  };
  const std::size_t blocks = (options.samples + samples_in_block - 1) / samples_in_block;
  detail::with_threads(options.threads, [&] { detail::parallel_for(blocks, sample); });
  return counts;
}

std::set<LinkSet> as_sets(const std::vector<NamePair>& pairs) {
  std::set<LinkSet> sets;
  for (const auto& [a, b] : pairs) sets.insert(LinkSet{a, b});
  return sets;
}

}  // namespace

std::vector<double> default_configuration(const Robot& robot) {
  std::vector<double> values;
  for (const RobotJoint& joint : robot.variables())
    values.push_back(joint.lower <= 0 && joint.upper >= 0 ? 0 : value_within(joint, 0.5));
  return values;
}

std::vector<DisabledPair> find_pairs_to_disable(const Robot& robot,
                                                const SamplingOptions& options) {
  if (options.samples == 0) throw Error("samples must be at least 1");
  detail::require_threads(options.threads);
  const RobotChecker checker(robot);
  const auto checked = as_sets(robot.checked_pairs());
  const auto disabled = as_sets(robot.description().disabled);
  const auto at_rest = as_sets(checker.collisions(default_configuration(robot), Scope::self));
  std::map<LinkSet, std::size_t> counts = count_collisions(checker, options);

  std::vector<DisabledPair> found;
  const std::vector<RobotLink>& links = robot.description().links;
  for (auto a = links.begin(); a != links.end(); ++a) {
    for (auto b = a + 1; b != links.end(); ++b) {
      const LinkSet pair{a->name, b->name};
      if (a->collision.empty() || b->collision.empty() || disabled.contains(pair)) continue;
      const double share = static_cast<double>(counts[pair]) / options.samples;
      const auto add = [&](DisableReason why) {
        found.push_back({{a->name, b->name}, why, share});
      };
      if (!checked.contains(pair)) {
        add(DisableReason::adjacent);
      } else if (share >= share_for_always) {
        add(DisableReason::always);
      } else if (at_rest.contains(pair)) {
        add(DisableReason::by_default);
      } else if (share == 0 && options.never) {
        add(DisableReason::never);
      }
    }
  }
  return found;
}

}  // namespace abut
