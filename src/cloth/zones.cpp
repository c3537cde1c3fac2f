#include "cloth/zones.hpp"

#include <utility>

namespace abut::detail::drape {

Zones::Zones(const Fabric& fabric, const Outset& outset, double seconds, std::span<Vec3> places,
             std::span<Solid> solids)
    : fabric_(fabric),
      outset_(outset),
      seconds_(seconds),
      places_(places),
      solids_(solids),
      sets_(places.size() + solids.size()) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    zones_.push_back({.held = fabric.inverse_mass[i] == 0,
                      .mass = fabric.mass[i],
                      .moment = (places[i] - outset.places[i]) * fabric.mass[i]});
  }
  for (std::size_t i = 0; i < solids.size(); ++i) {
    const double mass = solids[i].has_mass() ? 1 / solids[i].obstacle->inverse_mass : 0;
    zones_.push_back(
        {.mass = mass, .moment = (solids[i].centre() - outset.solids[i].centre()) * mass});
  }
}

std::optional<Failure> Zones::absorb(std::span<const SelfHit> self_hits,
                                     std::span<const SolidHit> solid_hits) {
  bool grown = false;
  for (const SelfHit& hit : self_hits) {
    for (const Index i : hit.meeting.particle) grown |= join(hit.meeting.particle[0], i);
  }
  for (const SolidHit& hit : solid_hits) {
    const Triangle& corners = fabric_.triangles[hit.triangle];
    for (const Index i : corners) grown |= join(corners[0], i);
    grown |= attach(corners[0], hit.solid);
  }
  if (!grown) {
    const auto zone_at = [this](Index particle) -> Zone& {
      return zones_[sets_.first_of(particle)];
    };
    for (const SolidHit& hit : solid_hits) {
      const Index particle = fabric_.triangles[hit.triangle][0];
      if (zone_at(particle).stopped) return Failure{particle, hit.solid};
    }
    for (const SolidHit& hit : solid_hits)
      zone_at(fabric_.triangles[hit.triangle][0]).stopped = true;
    for (const SelfHit& hit : self_hits) zone_at(hit.meeting.particle[0]).stopped = true;
  }
  move_members();
  return std::nullopt;
}

bool Zones::join(Index first, Index second) {
  const Index a = sets_.first_of(first), b = sets_.first_of(second);
  if (a == b) return false;
  sets_.join(a, b);
  const Zone x = zones_[a], y = zones_[b];
  zones_[std::min(a, b)] = {true,
                            x.held || y.held,
                            x.stopped || y.stopped,
                            std::min(x.leader, y.leader),
                            x.mass + y.mass,
                            x.moment + y.moment};
  return true;
}

bool Zones::attach(Index particle, Index solid) {
  if (solids_[solid].has_mass()) return join(particle, static_cast<Index>(places_.size()) + solid);
  Zone& zone = zones_[sets_.first_of(particle)];
  if (solids_[solid].pose == outset_.solids[solid].pose) return !std::exchange(zone.held, true);
  if (zone.leader != no_index) return false;
  zone.leader = solid;
  return true;
}

// A zone that is free goes straight without turning, which keeps every gap in it all the way.
void Zones::move_members() {
  const auto motion_of = [this](const Zone& zone) {
    if (zone.stopped || (zone.held && zone.leader == no_index)) return Pose();
    if (zone.leader == no_index) return Pose(zone.moment / zone.mass);
    return solids_[zone.leader].pose * outset_.solids[zone.leader].pose.inverse();
  };
  for (Index i = 0; i < places_.size(); ++i) {
    const Zone& zone = zones_[sets_.first_of(i)];
    if (zone.formed && fabric_.inverse_mass[i] > 0)
      places_[i] = motion_of(zone).apply(outset_.places[i]);
  }
  for (Index i = 0; i < solids_.size(); ++i) {
    const Zone& zone = zones_[sets_.first_of(static_cast<Index>(places_.size()) + i)];
    if (!zone.formed) continue;
    Solid& solid = solids_[i];
    const Pose motion = motion_of(zone), &from = outset_.solids[i].pose;
    const Pose pose = motion == Pose() ? from : motion * from;
    const Vec3 change = solid.centre_at(pose) - solid.centre();
    solid.impulse.shift = solid.impulse.shift + change / (solid.obstacle->inverse_mass * seconds_);
    solid.pose = pose;
    solid.disturbed = true;
  }
}

}  // namespace abut::detail::drape
