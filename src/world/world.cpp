// A world's bodies and their pairs. Its searches from outside are in world_search.cpp.

#include <fmt/core.h>

#include "abut/error.hpp"
#include "math/require.hpp"
#include "world/world_state.hpp"

namespace abut {

using detail::WorldState;

World::World() = default;

World::World(const WorldOptions& options) {
  detail::require_threads(options.threads);
  if (options.broadphase < Broadphase::automatic || options.broadphase > Broadphase::all_pairs)
    throw Error(fmt::format("broadphase {} is not known", static_cast<int>(options.broadphase)));
  state_ = std::make_unique<WorldState>(options);
}

World::World(const World& other)
    : state_(other.state_ ? std::make_unique<WorldState>(*other.state_) : nullptr) {}
World::World(World&& other) noexcept = default;
World& World::operator=(const World& other) { return *this = World(other); }
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

WorldState& World::state() {
  if (!state_) state_ = std::make_unique<WorldState>(WorldOptions());
  return *state_;
}

const WorldState& World::state() const {
  if (state_) return *state_;
  static const WorldState empty{WorldOptions()};
  return empty;
}

BodyId World::add(Shape shape, const Pose& pose, const BodyOptions& options) {
  const std::uint32_t slot = state().bodies.add(std::move(shape), pose, options);
  state().note_change(slot);
  return state().bodies.id(slot);
}

void World::remove(BodyId body) {
  const std::uint32_t slot = state().bodies.slot_of(body);
  state().note_change(slot);
  state().bodies.remove(slot);
}

void World::set_pose(BodyId body, const Pose& pose) {
  WorldState& own = state();
  const std::uint32_t slot = own.bodies.slot_of(body);
  if (own.bodies[slot].pose == pose) return;
  own.note_change(slot);
  own.bodies[slot].pose = pose;
}

void World::set_shape(BodyId body, Shape shape) {
  const std::uint32_t slot = state().bodies.slot_of(body);
  state().note_change(slot);
  state().bodies[slot].shape = std::move(shape);
}

void World::set_options(BodyId body, const BodyOptions& options) {
  const std::uint32_t slot = state().bodies.slot_of(body);
  state().table.note_change(slot);
  state().bodies.set_options(slot, options);
}

void World::set_ignored(BodyId a, BodyId b, bool ignored) {
  const std::uint32_t first = state().bodies.slot_of(a), second = state().bodies.slot_of(b);
  if (first == second) throw Error("a and b are the same body, which never pairs with itself");
  state().table.note_change(std::max(first, second));
  state().bodies.set_ignored(first, second, ignored);
}

Pose World::pose(BodyId body) const { return state().bodies[state().bodies.slot_of(body)].pose; }
Shape World::shape(BodyId body) const { return state().bodies[state().bodies.slot_of(body)].shape; }
std::string World::name(BodyId body) const {
  return state().bodies.name(state().bodies.slot_of(body));
}

BodyOptions World::options(BodyId body) const {
  const detail::Body& own = state().bodies[state().bodies.slot_of(body)];
  return {name(body), own.group, own.mask, own.fixed};
}

bool World::is_ignored(BodyId a, BodyId b) const {
  return state().bodies.is_ignored(state().bodies.slot_of(a), state().bodies.slot_of(b));
}

bool World::contains(BodyId body) const { return state().bodies.contains(body); }
std::size_t World::size() const { return state().bodies.size(); }

std::vector<BodyId> World::bodies() const {
  const detail::Bodies& all = state().bodies;
  std::vector<BodyId> ids;
  ids.reserve(all.size());
  for (std::uint32_t slot = 0; slot < all.slot_count(); ++slot) {
    if (all[slot].alive) ids.push_back(all.id(slot));
  }
  return ids;
}

std::vector<BodyPair> World::pairs(const SearchOptions& options) {
  detail::require_length(options.margin, "margin");
  detail::require_length(options.tolerance, "tolerance");
  return state().table.search(state().bodies, options);
}

PairChanges World::changes(const SearchOptions& options) {
  std::vector<BodyPair> now = pairs(options);
  std::vector<BodyPair>& before = state().reported;
  PairChanges found;
  std::ranges::set_difference(now, before, std::back_inserter(found.began));
  std::ranges::set_difference(before, now, std::back_inserter(found.ended));
  before = std::move(now);
  return found;
}

}  // namespace abut
