#pragma once

#include <array>
#include <cstdio>
#include <vector>

#include "abut/io.hpp"
#include "harness/channel.hpp"
#include "harness/timing.hpp"

// What a library does to take part in a race on pairs of shapes.

namespace abut::bench {

enum class Query { collide, pairs, distance, within, penetration };

enum class Form { triangles, box, capsule, cylinder, ellipsoid };

/// A soup or a hull's triangles, or else a primitive along z that fills a box of half-extents
/// `half`. A capsule's caps come on top of that.
struct Body : MeshData {
  Form form = Form::triangles;
  Vec3 half{};
};

inline void send_body(Channel& channel, const Body& body) {
  channel.send(body.vertices);
  channel.send(body.triangles);
  channel.send(body.form);
  channel.send(body.half);
}

inline Body receive_body(Channel& channel) {
  return {{channel.receive_all<Vec3>(), channel.receive_all<Triangle>()},
          channel.receive<Form>(),
          channel.receive<Vec3>()};
}

/// The first body stays at the origin, and the second is at `pose`.
struct Trial {
  Pose pose;
  double margin = 0;
};

using TrianglePairs = std::vector<std::array<std::uint32_t, 2>>;

/// What the driver asks of a contender's process.
enum class Request { take_bodies, time_build, take_trials, time_query, give_answers };

/// Serves the driver until it hangs up. A Contender has:
/// - build(a, b), and bytes() for what that took, or 0 if it doesn't say;
/// - place(pose), which gives its own kind of pose, and is not timed;
/// - answer(query, placed, margin, witnesses), which gives a truth value, a count or a distance,
///   and lists the triangles behind it if `witnesses` is not null;
/// - perhaps a member `warm`, which says whether to start each query from the one before.
template <class Contender>
int serve(Contender contender) try {
  Channel driver(STDIN_FILENO);
  std::array<Body, 2> bodies;
  std::vector<Trial> trials;
  std::vector<decltype(contender.place(Pose()))> placed;
  while (driver.has_more()) {
    const auto request = driver.receive<Request>();
    if (request == Request::take_bodies) {
      for (Body& body : bodies) body = receive_body(driver);
    } else if (request == Request::time_build) {
      driver.send(time_round([&] { contender.build(bodies[0], bodies[1]); }));
      driver.send(contender.bytes());
    } else if (request == Request::take_trials) {
      trials = driver.receive_all<Trial>();
      [[maybe_unused]] const auto warm = driver.receive<bool>();
      if constexpr (requires { contender.warm; }) contender.warm = warm;
      placed.clear();
      for (const Trial& trial : trials) placed.push_back(contender.place(trial.pose));
    } else if (const auto query = driver.receive<Query>(); request == Request::time_query) {
      [[maybe_unused]] volatile double sink = 0;
      const double seconds = time_round([&] {
        for (std::size_t i = 0; i < trials.size(); ++i) {
          sink = contender.answer(query, placed[i], trials[i].margin, nullptr);
        }
      });
      driver.send(seconds / static_cast<double>(trials.size()));
    } else {
      for (std::size_t i = 0; i < trials.size(); ++i) {
        TrianglePairs witnesses;
        driver.send(contender.answer(query, placed[i], trials[i].margin, &witnesses));
        driver.send(witnesses);
      }
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace abut::bench
