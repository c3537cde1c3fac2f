#pragma once

#include "cloth/drapery.hpp"
#include "math/turning.hpp"
#include "support/checks.hpp"

namespace abut::testing {

/// Cloth among bodies that never meet each other, so that all they do is the cloth's doing.
class Stage {
 public:
  struct Prop {
    Shape shape{};
    Pose pose{};
    Vec3 velocity{}, spin{};
    double mass = 0;  ///< If it has one, it falls. Its inertia is then 0.004 times that.
    double friction = 0.5;
  };

  static constexpr double gyration = 0.004;

  void add(const Cloth& cloth) { drapery.add(cloth, obstacles(0)); }

  void step(double seconds = 1.0 / 120) {
    for (Prop& prop : props)
      prop.velocity = prop.velocity + gravity * (prop.mass > 0 ? seconds : 0);
    std::vector<detail::Obstacle> moving = obstacles(seconds);
    drapery.step(time, seconds, gravity, moving, threads);
    time += seconds;
    for (std::size_t i = 0; i < props.size(); ++i) {
      props[i].pose = moving[i].end_pose;
      props[i].velocity = props[i].velocity + moving[i].impulse * moving[i].inverse_mass;
      props[i].spin = props[i].spin + moving[i].inverse_inertia * moving[i].angular_impulse;
    }
  }

  void run(int steps) {
    for (int i = 0; i < steps; ++i) step();
  }

  /// Takes steps, and after each asks the exact queries whether anything touches.
  ::testing::AssertionResult stays_clear(int steps) {
    for (int i = 0; i < steps; ++i) {
      step();
      std::vector<Part> others;
      others.reserve(props.size() + drapery.size());
      for (const Prop& prop : props) others.push_back({prop.shape, prop.pose});
      for (std::size_t k = 0; k < drapery.size(); ++k) {
        const MeshData surface = drapery.cloth(k).surface;
        const Shape shape = mesh(surface.vertices, surface.triangles, {.threads = 1});
        const auto touches = [&](const Part& part) {
          return collide(shape, {}, part.shape, part.pose);
        };
        if (!self_intersection(shape, {}, {.segments = false}).triangle_pairs.empty() ||
            std::ranges::any_of(others, touches))
          return ::testing::AssertionFailure() << "cloth " << k << " touches at time " << time;
        others.push_back({shape});
      }
    }
    return ::testing::AssertionSuccess();
  }

  std::vector<Vec3> vertices(std::size_t cloth = 0) const {
    return drapery.cloth(cloth).surface.vertices;
  }

  Aabb bounds(std::size_t cloth = 0) const {
    Aabb box = detail::empty_box;
    for (const Vec3& vertex : vertices(cloth)) box = detail::including(box, vertex);
    return box;
  }

  /// The mean over the triangles' sides of the change in length, as a share.
  double mean_strain(const MeshData& rest) const {
    const std::vector<Vec3> now = vertices();
    double sum = 0;
    for (const Triangle& t : rest.triangles) {
      for (int k = 0; k < 3; ++k) {
        const auto a = t[k], b = t[detail::next(k)];
        sum += std::abs(detail::length(now[a] - now[b]) /
                            detail::length(rest.vertices[a] - rest.vertices[b]) -
                        1);
      }
    }
    return sum / 3 / static_cast<double>(rest.triangles.size());
  }

  detail::Drapery drapery;
  std::vector<Prop> props;
  Vec3 gravity{0, 0, -9.81};
  double time = 0;
  int threads = 1;

 private:
  std::vector<detail::Obstacle> obstacles(double seconds) const {
    std::vector<detail::Obstacle> made;
    for (const Prop& prop : props) {
      const double give = prop.mass > 0 ? 1 / prop.mass : 0, turn = give / gyration;
      const Pose end =
          detail::pose_of(prop.pose.xyz() + prop.velocity * seconds,
                          detail::turn_of(prop.spin * seconds) * detail::rotation_of(prop.pose));
      made.push_back({"prop " + std::to_string(made.size()),
                      prop.shape,
                      prop.pose,
                      end,
                      prop.friction,
                      give,
                      {},
                      {{Vec3{turn, 0, 0}, Vec3{0, turn, 0}, Vec3{0, 0, turn}}}});
    }
    return made;
  }
};

/// A unit square, level at a height.
inline Cloth square_cloth(std::uint32_t cuts, double height) {
  return {.surface = sheet(1, 1, cuts, cuts, Pose({0.013, 0.007, height}))};
}

inline Cloth pinned_at_corners(std::uint32_t cuts, double height) {
  Cloth cloth = square_cloth(cuts, height);
  cloth.pinned = {0, cuts, cuts * (cuts + 1), cuts * (cuts + 2)};
  return cloth;
}

}  // namespace abut::testing
