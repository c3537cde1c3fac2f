#include "impact/sampling.hpp"

#include "abut/query.hpp"
#include "math/vector.hpp"

namespace abut::bench {
namespace {

std::optional<double> sampled_contact(const Heat& heat, const Flight& flight, Verdict hint) {
  const auto touches = [&](double time) { return collide(heat.a, {}, heat.b, flight.at(time)); };
  const double step = 1.0 / heat.samples;
  std::optional<double> found;
  // A graze can fall between the samples.
  if (const double after = std::min(1.0, hint.time + 1e-6); hint.hit && touches(after)) {
    found = after;
  }
  for (int i = 1; i <= heat.samples && i * step < found.value_or(2); ++i) {
    if (touches(i * step)) found = i * step;
  }
  if (!found) return std::nullopt;
  double clear = std::max(0.0, *found - step), touching = *found;
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (clear + touching) / 2;
    (touches(middle) ? touching : clear) = middle;
  }
  return touching;
}

}  // namespace

std::vector<std::optional<double>> sampled_contacts(const Heat& heat,
                                                    std::span<const Verdict> hints) {
  std::vector<std::optional<double>> contacts(heat.flights.size());
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    contacts[i] = sampled_contact(heat, heat.flights[i], hints[i]);
  }
  return contacts;
}

Faults judge(const Heat& heat, std::span<const std::optional<double>> contacts,
             std::span<const Verdict> verdicts, double lateness) {
  const Aabb box = heat.b.bounds();
  const double reach =
      detail::length(detail::highest(detail::absolute(box.lo), detail::absolute(box.hi)));
  Faults faults;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const Flight& flight = heat.flights[i];
    const double travel = detail::length(flight.shift) + flight.angle * reach;
    const auto [hit, time] = verdicts[i];
    if (!hit) {
      faults.misses += contacts[i] ? 1 : 0;
    } else if (time > contacts[i].value_or(1) + lateness) {
      ++faults.late;
    } else if (!(time >= 0) || !within(heat.a, {}, heat.b, flight.at(time), travel / 1000)) {
      ++faults.false_hits;
    }
  }
  return faults;
}

}  // namespace abut::bench
