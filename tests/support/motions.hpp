#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "abut/query.hpp"
#include "support/soups.hpp"
#include "support/specimens.hpp"

// Moving shapes, with closed forms that share nothing with the library's sweeps.

namespace abut::testing {

/// Where a body is after `time` at a steady velocity.
Pose coasted(const Pose& pose, const Velocity& velocity, double time);

/// Any kind of shape. Only a convex one, or the surface of one, has a `core`.
struct Figure : Specimen {
  Soup soup{};  ///< Of a mesh.
  bool curved = false;

  /// The halfspace is z <= 0, and its extent and tip hold for +z alone.
  bool is_halfspace() const { return name == "halfspace"; }
};

/// Every specimen, a halfspace, a sheet, a surface mesh, a solid mesh and a compound.
std::vector<Figure> every_figure(double size, Random& random);

/// A surface that goes from one soup's vertices to the other's.
Sweep deforming(const Soup& from, const Soup& to);

/// A soup with each vertex moved at random by up to `reach` along each axis.
Soup shaken(const Soup& soup, double reach, Random& random);

/// The same triangles, with one vertex for each place.
Soup welded(const Soup& soup);

bool identical(const Impact& x, const Impact& y);

/// Whether there is a converged impact that is early by at most `earliness`, and is late by no
/// more than the rounding of a closed form.
::testing::AssertionResult hits_at(const std::optional<Impact>& impact, double time,
                                   double earliness = 1e-11);

::testing::AssertionResult is_clear(const std::optional<Impact>& impact);

}  // namespace abut::testing
