#pragma once

#include <optional>

#include "curved/bezier.hpp"
#include "curved/strands.hpp"
#include "curved/wall.hpp"

namespace abut::detail::tracing {

/// Surfaces that meet at an angle with a smaller sine count as tangent.
inline constexpr double least_sine = 1e-6;

using Uv = std::array<double, 2>;

/// The scales of a search, and what it has found.
struct Job {
  double slack;      ///< A length that rounding error may account for.
  double tolerance;  ///< Of the polylines.
  Counters& counters;
  std::array<std::array<Uv, 2>, 2> domains{};  ///< Each surface's least and greatest (u, v).
  Strands found{};
  std::size_t extra_work = 0;  ///< Of the pairs of spans that were hard.
};

/// A point of a span or of a wall.
struct Foot {
  Uv uv{0.5, 0.5};
  Vec3 point{}, normal{};
  std::array<Vec3, 2> dual{};    ///< The gradients of u and v. Zero on a wall.
  std::array<bool, 2> frozen{};  ///< Whether that parameter doesn't move the point, as at a pole.
};

/// A point of both surfaces. Parameter k is axis k % 2 of side k / 2.
struct Station {
  Vec3 point() const { return foot[0].point; }
  double parameter(int k) const { return foot[k / 2].uv[k % 2]; }
  /// How fast a parameter changes along the tangent.
  double rate(int k) const {
    return foot[k / 2].frozen[k % 2] ? 0 : dot(foot[k / 2].dual[k % 2], tangent);
  }

  std::array<Foot, 2> foot;
  Vec3 tangent;  ///< n_a × n_b, at unit length.
  double sine;
};

/// Stations in the order of their tangents, so close that a cubic stands for the curve between two.
struct Arc {
  std::vector<Station> stations;
  std::array<double, 2> play{};  ///< As a Strand's.
};

/// The control points of that cubic.
std::array<Vec3, 4> cubic_between(const Station& a, const Station& b);

/// How far the curve strays from the chord.
double sag_between(const Station& a, const Station& b);

/// Follows the curves along which one span crosses another span or a wall.
class Tracer {
 public:
  /// What Newton's method holds fixed: a parameter, or else the plane through `point`.
  struct Hold {
    int parameter = -1;
    Vec3 point{}, normal{};
  };

  /// One of `other` and `wall` is null. `size` is that of the smaller span.
  Tracer(Job& job, const Bezier& span, const Bezier* other, const Wall* wall, double size)
      : job_(job), spans_{&span, other}, wall_(wall), size_(size) {}

  /// Newton's method. The result may be beyond the spans.
  std::optional<Station> settle(std::array<Uv, 2> uv, const Hold& hold) const;

  /// The point of one side, and one of the other side that is near it and not beyond its span.
  /// `guess` is where to look for that.
  Station facing(int side, Uv uv, Uv guess) const;

  /// Whether one side's parameters are in a rectangle, give or take rounding.
  bool is_within(const Station& station, int side, Uv from = {0, 0}, Uv to = {1, 1}) const;

  /// Traces the curve through a station, unless that has been done. `step` is the first to try.
  void start(const Station& station, double step);

  /// The station at a share of the way between two neighbours.
  std::optional<Station> between(const Station& a, const Station& b, double share) const;

  /// Tells the job that an arc may end there only because of rounding.
  void suspect(const Station& end) const;

  /// Hands an arc to the job, as a polyline.
  void report(const Arc& arc) const;

  const std::vector<Arc>& arcs() const { return arcs_; }
  /// Arcs of one station, where the spans only touch.
  const std::vector<Arc>& touches() const { return touches_; }
  /// The points from which it could go no further.
  const std::vector<Vec3>& stalls() const { return stalls_; }

 private:
  struct Ending {
    int border = -1;  // The parameter that ran out.
    double bound = 0, play = 0;
    bool returned = false;
  };

  Foot foot_on(int side, Uv uv) const;
  Foot foot_on_wall(Vec3 near) const;
  double fuzz(const Station& station) const { return job_.slack / station.sine; }
  double fuzz(const Station& station, int k) const;
  bool lies_between(const Station& station, const Station& a, const Station& b) const;
  bool is_sound_step(const Station& from, const Station& to, double step) const;
  std::optional<Ending> border_ending(std::span<const Station> path, double sign,
                                      double& step) const;
  Ending follow(std::vector<Station>& path, double sign, double step);
  bool is_stub(const Arc& arc, const Ending& ending) const;
  bool touch(Arc arc);
  void leave_collapsed_edge(const Station& station, double step);
  void append(const Station& from, const Station& to, int depth, Curve& curve) const;
  void append(const Station& station, Curve& curve) const;

  Job& job_;
  std::array<const Bezier*, 2> spans_;
  const Wall* wall_;
  double size_;
  std::vector<Arc> arcs_, touches_;
  std::vector<Vec3> stalls_;
  int steps_ = 0;
};

}  // namespace abut::detail::tracing
