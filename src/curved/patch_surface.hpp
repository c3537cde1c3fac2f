#pragma once

#include <span>

#include "curved/bezier.hpp"

namespace abut::detail {

/// Triangles within `tolerance` of the spans of one surface, as bezier_spans gives them. They share
/// vertices wherever spans meet, and face along du × dv. Throws Error past max_triangles.
MeshData tessellate_spans(std::span<const Bezier> spans, double tolerance);

}  // namespace abut::detail
