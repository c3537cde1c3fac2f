// Marching along n_a × n_b with Newton's corrections, after Barnhill and Kersey (1990). An arc ends
// wherever it meets the border of a span, even if it only touches it.

#include "curved/tracer.hpp"

namespace abut::detail::tracing {

namespace {

// In one step, a normal turns by no more than this, and n_a × n_b changes by no greater share.
constexpr double most_turn = 0.3;
// A parameter that is within this many times its rounding error of a border is on it.
constexpr double border_band = 4;
constexpr int most_iterations = 16, most_steps = 100'000;

Station station_of(const Foot& a, const Foot& b) {
  const Vec3 along = cross(a.normal, b.normal);
  const double sine = std::max(length(along), least_size);
  return {{a, b}, along * (1 / sine), sine};
}

std::array<Uv, 2> parameters_after(const Station& station, double step) {
  std::array<Uv, 2> uv;
  for (int k = 0; k < 4; ++k) uv[k / 2][k % 2] = station.parameter(k) + step * station.rate(k);
  return uv;
}

void shift(Uv& uv, const Foot& foot, Vec3 move, double margin) {
  for (int i = 0; i < 2; ++i)
    if (!foot.frozen[i]) uv[i] = std::clamp(uv[i] + dot(foot.dual[i], move), -margin, 1 + margin);
}

// The chord's length, and what must be added to its direction to give each tangent.
struct Bow {
  Bow(const Station& a, const Station& b) : chord(length(b.point() - a.point())) {
    if (chord == 0) return;
    const Vec3 along = (b.point() - a.point()) * (1 / chord);
    first = a.tangent - along;
    second = b.tangent - along;
  }

  // That of the cubic, to fourth order in the angles.
  double arc_length() const {
    return chord *
           (1 + (2 * dot(first, first) + 2 * dot(second, second) - dot(first, second)) / 30);
  }
  double sag() const {
    return chord / 4 * std::sqrt(std::max(dot(first, first), dot(second, second)));
  }

  double chord;
  Vec3 first{}, second{};
};

}  // namespace

std::array<Vec3, 4> cubic_between(const Station& a, const Station& b) {
  const double third = Bow(a, b).arc_length() / 3;
  return {a.point(), a.point() + a.tangent * third, b.point() - b.tangent * third, b.point()};
}

double sag_between(const Station& a, const Station& b) { return Bow(a, b).sag(); }

Foot Tracer::foot_on(int side, Uv uv) const {
  Tangents at = spans_[side]->at(uv[0], uv[1]);
  Foot foot{uv, at.point};
  foot.frozen = {max_norm(at.du) <= 16 * job_.slack, max_norm(at.dv) <= 16 * job_.slack};
  // Where a derivative vanishes, the normal is that of the points just inside.
  if (foot.frozen[0] || foot.frozen[1])
    at = spans_[side]->at(std::lerp(uv[0], 0.5, 1e-7), std::lerp(uv[1], 0.5, 1e-7));
  const double scale = 1 / size_;
  const Vec3 du = at.du * scale, dv = at.dv * scale, across = cross(du, dv);
  const double inverse = 1 / std::max(length(across), least_size);
  foot.normal = across * inverse;
  foot.dual = {cross(dv, foot.normal) * (inverse * scale),
               cross(foot.normal, du) * (inverse * scale)};
  return foot;
}

Foot Tracer::foot_on_wall(Vec3 near) const {
  const Jet jet = wall_->at(near);
  const Vec3 normal = unit(jet.gradient);
  return {.point = near - normal * (jet.value / dot(normal, jet.gradient)), .normal = normal};
}

double Tracer::fuzz(const Station& station, int k) const {
  return fuzz(station) * length(station.foot[k / 2].dual[k % 2]) + 8 * roundoff;
}

std::optional<Station> Tracer::settle(std::array<Uv, 2> uv, const Hold& hold) const {
  const int k = hold.parameter;
  // An expression may be noisier than the coordinates that it is given.
  const bool is_noisy = k < 0 && wall_ != nullptr && wall_->function;
  double last_miss = infinity;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Foot a = foot_on(0, uv[0]);
    const Station station = station_of(a, wall_ ? foot_on_wall(a.point) : foot_on(1, uv[1]));
    const Foot& b = station.foot[1];
    const Vec3 gap = b.point - a.point;
    const double miss = length(gap);
    if (miss <= job_.slack * (is_noisy && miss >= last_miss ? 64 : 0.25)) return station;
    last_miss = miss;
    // The move from a's point to where the two tangent planes and the held one meet.
    const Vec3 across = k < 0 ? hold.normal : station.foot[k / 2].dual[k % 2];
    const double ahead = dot(across, k < 0 ? hold.point - a.point : (k < 2 ? Vec3{} : gap));
    const Vec3 along = station.tangent * station.sine;
    const Vec3 move =
        (cross(across, a.normal) * dot(b.normal, gap) + along * ahead) * (1 / dot(across, along));
    if (!std::isfinite(sum_norm(move))) break;
    constexpr double margin = 0.25;
    shift(uv[0], a, move, margin);
    shift(uv[1], b, move - gap, margin);
    if (k >= 0) uv[k / 2][k % 2] = station.parameter(k);
  }
  return std::nullopt;
}

Station Tracer::facing(int side, Uv uv, Uv guess) const {
  const Foot own = foot_on(side, uv);
  if (wall_ != nullptr) return station_of(own, foot_on_wall(own.point));
  Foot other = foot_on(1 - side, guess);
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    shift(guess, other, own.point - other.point, 0);
    const Vec3 before = other.point;
    other = foot_on(1 - side, guess);
    if (!(length(other.point - before) > job_.slack + length(other.point - own.point) / 64)) break;
  }
  return side == 0 ? station_of(own, other) : station_of(other, own);
}

bool Tracer::is_within(const Station& station, int side, Uv from, Uv to) const {
  for (int i = 0; i < 2; ++i) {
    const double u = station.foot[side].uv[i];
    if (u >= from[i] && u <= to[i]) continue;
    // A frozen parameter along a collapsed edge stands for all its values.
    if (station.foot[side].frozen[i] && !station.foot[side].frozen[1 - i] && u > -1e-3 &&
        u < 1 + 1e-3)
      continue;
    if (std::max(from[i] - u, u - to[i]) > fuzz(station, 2 * side + i)) return false;
  }
  return true;
}

std::optional<Station> Tracer::between(const Station& a, const Station& b, double share) const {
  const double t = share, s = 1 - t, arc = Bow(a, b).arc_length();
  const double of_b = t * t * (3 - 2 * t), rate_a = arc * t * s * s, rate_b = -arc * t * t * s;
  std::array<Uv, 2> uv;
  for (int k = 0; k < 4; ++k) {
    uv[k / 2][k % 2] = a.parameter(k) + (b.parameter(k) - a.parameter(k)) * of_b +
                       a.rate(k) * rate_a + b.rate(k) * rate_b;
  }
  const Vec3 point =
      a.point() + (b.point() - a.point()) * of_b + a.tangent * rate_a + b.tangent * rate_b;
  const auto station = settle(uv, {.point = point, .normal = a.tangent * s + b.tangent * t});
  if (!station || dot(station->tangent, a.tangent) <= 0) return std::nullopt;
  return length(station->point() - point) <= arc / 4 + fuzz(*station) ? station : std::nullopt;
}

bool Tracer::lies_between(const Station& station, const Station& a, const Station& b) const {
  const Vec3 chord = b.point() - a.point(), arm = station.point() - a.point();
  const double size = length(chord), along = dot(arm, chord / size), reach = 16 * fuzz(station);
  if (!(along >= -reach && along <= size + reach) || dot(station.tangent, a.tangent) <= 0 ||
      length(arm - chord * (along / size)) > size / 4 + reach)
    return false;
  const std::optional<Station> near = between(a, b, std::clamp(along / size, 0.0, 1.0));
  if (!near) return false;
  const double further = dot(station.point() - near->point(), near->tangent);
  const std::optional<Station> level = settle(
      parameters_after(*near, further), {.point = station.point(), .normal = station.tangent});
  if (!level) return false;
  const Vec3 miss = level->point() - station.point();
  return length(cross(miss, station.tangent)) <= reach + length(miss) * (length(miss) / size);
}

// Whether `to` is surely the next station along the same curve, and the way there is in the spans.
bool Tracer::is_sound_step(const Station& from, const Station& to, double step) const {
  const Vec3 chord = to.point() - from.point();
  const double run = std::copysign(length(chord), step);
  const double noise = border_band * fuzz(from);
  if (std::abs(run) > 2 * std::abs(step) + noise || std::abs(run) < std::abs(step) / 2 - noise ||
      length(to.tangent * to.sine - from.tangent * from.sine) > most_turn * from.sine)
    return false;
  for (int side = 0; side < 2; ++side) {
    const Vec3 tangent = (side == 0 ? from : to).tangent;
    if (!(length(to.foot[side].normal - from.foot[side].normal) <= most_turn) ||
        length(chord - tangent * run) > most_turn / 2 * std::abs(run) + noise)
      return false;
  }
  for (int k = 0; k < 4; ++k) {
    const auto beyond = [](double u) { return std::max(-u, u - 1); };
    const double bulge = std::max(beyond(from.parameter(k) + from.rate(k) * run / 3),
                                  beyond(to.parameter(k) - to.rate(k) * run / 3));
    if (beyond(to.parameter(k)) > 0 && beyond(to.parameter(k)) > fuzz(to, k)) return false;
    if (bulge > 0 && bulge > std::max(fuzz(from, k), fuzz(to, k))) return false;
  }
  return true;
}

// Ends a path that has come to a border. One that began on it may creep on, with a shorter `step`,
// in case the curve only touches the border.
std::optional<Tracer::Ending> Tracer::border_ending(std::span<const Station> path, double sign,
                                                    double& step) const {
  const Station& last = path.back();
  for (int k = 0; k < 4; ++k) {
    const Station& before = path[path.size() > 1 ? path.size() - 2 : 0];
    const bool frozen = last.foot[k / 2].frozen[k % 2];
    const double rate = frozen ? last.parameter(k) - before.parameter(k) : sign * last.rate(k);
    if (rate == 0) continue;
    const auto depth = [&](const Station& s) {
      return rate > 0 ? 1 - s.parameter(k) : s.parameter(k);
    };
    const double error = frozen ? 0 : fuzz(last, k);
    if (depth(last) > border_band * error) continue;
    const double room = (depth(last) + error) / std::abs(rate);
    if (depth(before) <= border_band * fuzz(before, k)) {
      if (frozen || step <= room) continue;
      step = std::min(step, 2.5 * room);
      if (step > 64 * fuzz(last) && depth(last) > -error / 2) continue;
    }
    const double play = 8 * border_band * error / std::abs(rate), most_play = 1e-4 * size_;
    if (play > most_play / 1000) suspect(last);
    return Ending{k, rate > 0 ? 1.0 : 0.0, std::max(std::min(play, most_play), 64 * fuzz(last))};
  }
  return std::nullopt;
}

Tracer::Ending Tracer::follow(std::vector<Station>& path, double sign, double step) {
  while (path.back().sine >= least_sine && step > 4 * job_.slack && ++steps_ <= most_steps) {
    const Station& last = path.back();
    for (int k = 0; k < (wall_ ? 2 : 4); ++k) {
      const int order = k % 2 == 0 ? spans_[k / 2]->rows : spans_[k / 2]->columns;
      step = std::min(step, 1 / (order * std::abs(last.rate(k))));
    }
    if (std::optional<Ending> ending = border_ending(path, sign, step)) {
      ending->returned = path.size() > 8 && length(last.point() - path[0].point()) <= ending->play;
      return *ending;
    }
    Hold hold;
    double run = step;
    for (int k = 0; k < 4; ++k) {
      const double rate = sign * last.rate(k);
      const double depth = rate > 0 ? 1 - last.parameter(k) : last.parameter(k);
      if (depth >= run * std::abs(rate) || depth <= border_band * fuzz(last, k)) continue;
      run = depth / std::abs(rate);
      hold.parameter = k;
    }
    std::array<Uv, 2> uv = parameters_after(last, sign * run);
    if (const int k = hold.parameter; k >= 0) uv[k / 2][k % 2] = std::round(uv[k / 2][k % 2]);
    hold.point = last.point() + last.tangent * (sign * run);
    hold.normal = last.tangent;
    const std::optional<Station> next = settle(uv, hold);
    if (!next || !is_sound_step(last, *next, sign * run)) {
      step = run / 2;
      continue;
    }
    const auto passes = [&](const Station& mark) {
      return lies_between(mark, sign > 0 ? last : *next, sign > 0 ? *next : last);
    };
    if (path.size() > 2 && passes(path[0])) {
      path.push_back(path[0]);
      return {.play = 64 * fuzz(path[0]), .returned = true};
    }
    // Rounding decides whether a curve that grazes a border ends there, so arcs may run together.
    for (const Arc& arc : arcs_) {
      const Station& mark = sign > 0 ? arc.stations.front() : arc.stations.back();
      if (!passes(mark)) continue;
      path.push_back(mark);
      return {.play = 64 * fuzz(mark)};
    }
    const double turn = length(next->tangent * next->sine - last.tangent * last.sine) / last.sine;
    step = std::max(run, step / 2) * std::min(2.0, 0.7 * most_turn / turn);
    path.push_back(*next);
  }
  stalls_.push_back(path.back().point());
  return {};
}

// Whether a curve of the next span only touched this one's border.
bool Tracer::is_stub(const Arc& arc, const Ending& ending) const {
  const int k = ending.border;
  return k >= 0 && std::ranges::all_of(arc.stations, [&](const Station& s) {
           return std::abs(s.parameter(k) - ending.bound) <= border_band * fuzz(s, k) &&
                  length(s.point() - arc.stations[0].point()) <= 1e-3 * size_;
         });
}

// False if it is known.
bool Tracer::touch(Arc arc) {
  const auto is_same = [&](const Arc& other) {
    return length(other.stations[0].point() - arc.stations[0].point()) <= 64 * job_.slack;
  };
  if (std::ranges::any_of(touches_, is_same)) return false;
  touches_.push_back(std::move(arc));
  return true;
}

// No direction leads on from there, so it looks for the curve a little further in.
void Tracer::leave_collapsed_edge(const Station& station, double step) {
  if (!touch({{station}, {64 * fuzz(station), 64 * fuzz(station)}})) return;
  const auto is_frozen = [](const Foot& foot) { return foot.frozen[0] || foot.frozen[1]; };
  for (int k = 0; k < 4; ++k) {
    if (!station.foot[k / 2].frozen[k % 2]) continue;
    // Either the parameter across the edge is frozen, or it is the one along it, which may be any.
    for (const double along : {-1.0, 0.0, 0.5, 1.0}) {
      const int held = along < 0 ? k : k ^ 1;
      std::array uv{station.foot[0].uv, station.foot[1].uv};
      uv[k / 2][k % 2] = along;
      uv[k / 2][held % 2] = std::lerp(station.parameter(held), 0.5, 0.01);
      const std::optional<Station> inner = settle(uv, {held});
      if (inner && inner->sine >= 2 * least_sine && std::ranges::none_of(inner->foot, is_frozen))
        start(*inner, step);
    }
  }
}

void Tracer::start(const Station& station, double step) {
  if (station.sine < 2 * least_sine) return stalls_.push_back(station.point());
  if (!is_within(station, 0) || !is_within(station, 1)) return;
  for (const Foot& foot : station.foot)
    if (foot.frozen[0] || foot.frozen[1]) return leave_collapsed_edge(station, step);

  // An arc that begins here has gone forward already, and one that ends here has gone back.
  std::array<std::optional<Ending>, 2> endings;
  for (const Arc& arc : arcs_) {
    bool at_an_end = false;
    for (int end = 0; end < 2; ++end) {
      const Station& own = end == 0 ? arc.stations.front() : arc.stations.back();
      if (length(own.point() - station.point()) > arc.play[end] ||
          dot(own.tangent, station.tangent) < 0.9)
        continue;
      endings[1 - end] = Ending{.play = arc.play[end]};
      at_an_end = true;
    }
    for (std::size_t i = 1; i < arc.stations.size() && !at_an_end; ++i)
      if (lies_between(station, arc.stations[i - 1], arc.stations[i])) return;
  }
  if (endings[0] && endings[1]) return;

  // It is listed at once, so that going back stops where going forward did.
  Arc& arc = arcs_.emplace_back(Arc{{Station{}}});
  std::vector<Station> forward{station}, backward{station};
  const Ending forth = endings[1] ? *endings[1] : follow(forward, 1, step);
  if (forward.size() > 1) arc.stations = forward;
  Ending back{.play = forth.play};
  if (!forth.returned) back = endings[0] ? *endings[0] : follow(backward, -1, step);
  arc = {{backward.rbegin(), backward.rend()}, {back.play, back.returned ? back.play : forth.play}};
  if (!back.returned) arc.stations.insert(arc.stations.end(), forward.begin() + 1, forward.end());
  if (arc.stations.size() > 1 && !is_stub(arc, back) && !is_stub(arc, forth)) return;
  touch({{station}, arc.play});
  arcs_.pop_back();
}

void Tracer::append(const Station& station, Curve& curve) const {
  curve.points.push_back(station.point());
  for (int side = 0; side < (wall_ ? 1 : 2); ++side) {
    const auto own = [&](int i) {
      const double share = std::clamp(station.foot[side].uv[i], 0.0, 1.0);
      return std::lerp(spans_[side]->from[i], spans_[side]->to[i], share);
    };
    (side == 0 ? curve.uv_a : curve.uv_b).push_back({own(0), own(1)});
  }
}

void Tracer::append(const Station& from, const Station& to, int depth, Curve& curve) const {
  const Bow bow(from, to);
  const double excess = bow.sag() / std::max(job_.tolerance, fuzz(from));
  if (!(excess > 1) || depth == 0) {
    curve.length += bow.arc_length();
    return append(to, curve);
  }
  // Few pieces at a time make the next guesses so good that they need one correction or none.
  const double wanted = std::sqrt(1.1 * excess);
  const int pieces =
      static_cast<int>(std::ceil(wanted > 24 ? std::min(wanted / 16, 16.0) : wanted));
  Station last = from;
  for (int i = 1; i < pieces; ++i) {
    const std::optional<Station> next = between(from, to, 1.0 * i / pieces);
    if (!next) {
      job_.found.doubt(widened(including({from.point(), from.point()}, to.point()), bow.sag()));
      depth = 1;
      break;
    }
    append(last, *next, depth - 1, curve);
    last = *next;
  }
  append(last, to, depth - 1, curve);
}

// At the rim of a surface a curve may well end, unless that rim is a seam.
void Tracer::suspect(const Station& end) const {
  constexpr double near = 0.01;
  bool at_rim = false;
  for (int k = 0; k < (wall_ ? 2 : 4); ++k) {
    const auto& [from, to] = job_.domains[k / 2];
    const Bezier& span = *spans_[k / 2];
    at_rim = at_rim || (end.parameter(k) < near && span.from[k % 2] == from[k % 2]) ||
             (end.parameter(k) > 1 - near && span.to[k % 2] == to[k % 2]);
  }
  job_.found.suspect(end.point(), at_rim ? near * size_ : infinity);
}

void Tracer::report(const Arc& arc) const {
  constexpr int most_depth = 12;
  Strand strand{{}, arc.play, {-arc.stations.front().tangent, arc.stations.back().tangent}};
  append(arc.stations[0], strand.curve);
  for (std::size_t i = 1; i < arc.stations.size(); ++i)
    append(arc.stations[i - 1], arc.stations[i], most_depth, strand.curve);
  job_.found.add(std::move(strand));
}

}  // namespace abut::detail::tracing
