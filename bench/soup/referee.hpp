#pragma once

#include "harness/entrant.hpp"
#include "soup/workloads.hpp"

namespace abut::bench {

/// Whether the values are the same, or as distances within 1e-9 of the first mesh's size.
bool values_agree(const Match& match, Query query, const Answer& ours, const Answer& theirs);

enum class Ruling { agree, peer_wrong, abut_wrong };

/// Settles any difference by exact arithmetic on the triangles that the two sides name.
Ruling rule(const Match& match, Query query, const Trial& trial, const Answer& ours, Answer theirs);

}  // namespace abut::bench
