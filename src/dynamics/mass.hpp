#pragma once

#include "abut/rigid_body.hpp"
#include "math/vector.hpp"

namespace abut::detail::rigid {

/// What a body gives, and the rest from its shape. Throws Error if that leaves any unknown.
MassProperties mass_of(const RigidBody& body, std::string& warning);

struct PrincipalInertia {
  Mat3 axes;  ///< Right-handed, as rows.
  Vec3 moments;
};

/// Throws Error for an inertia that no body could have.
PrincipalInertia principal_inertia(const std::array<double, 9>& inertia);

}  // namespace abut::detail::rigid
