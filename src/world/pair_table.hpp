#pragma once

#include "world/bodies.hpp"
#include "world/broad_phase.hpp"

namespace abut::detail {

/// The pairs of bodies whose boxes overlap, each with its verdict and its cache.
class PairTable {
 public:
  explicit PairTable(const WorldOptions& options)
      : broad_(options.broadphase), threads_(options.threads) {}

  void note_change(std::uint32_t slot) { changes_.note(slot); }

  int threads() const { return threads_; }

  /// The pairs that are within the margin, sorted.
  std::vector<BodyPair> search(const Bodies& bodies, const SearchOptions& options);

 private:
  enum class Verdict : std::uint8_t { unknown, apart, near };

  struct Candidate {
    std::uint64_t slots;  // The lower one is in the high half.
    Cache cache;
    Verdict verdict;
  };

  void move_boxes(const Bodies& bodies);
  void list_fresh(const Bodies& bodies);
  void merge_fresh();
  void check_unknown(const Bodies& bodies);

  BroadPhase broad_;
  ChangeList changes_;
  SearchOptions options_;
  Vec3 anchor_;
  std::vector<Candidate> candidates_, merged_;  // Sorted.
  std::vector<std::uint64_t> fresh_, unsorted_;
  std::vector<std::uint32_t> unknown_;  // Indices of candidates.
  std::vector<std::uint32_t> starts_;
  int threads_;
};

}  // namespace abut::detail
