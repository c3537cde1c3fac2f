#include "robots/workloads.hpp"

#include <map>
#include <random>

namespace abut::bench {
namespace {

constexpr double shelf_front = 0.45, shelf_depth = 0.35, shelf_width = 0.9, shelf_pitch = 0.35;

Body plain_body(const Shape& shape) {
  const double volume = mass_properties(shape).volume;
  if (volume == 0) return {tessellate(shape)};
  const Vec3 half = shape.bounds().hi;
  if (std::abs(8 * half.x * half.y * half.z / volume - 1) > 1e-9)
    throw std::runtime_error("a robot has a solid that is no box");
  return {{}, Form::box, half};
}

// Gives `link` and all beyond it their frames. Fixed joints are folded away, as Pinocchio does.
void add_links(const Robot& robot, const std::string& link, const RobotPiece& place,
               PlainCell& cell, std::map<std::string, std::vector<std::size_t>>& pieces_of) {
  for (const Part& part : robot.description().links[robot.link_index(link)].collision) {
    pieces_of[link].push_back(cell.pieces.size());
    cell.pieces.push_back({place.frame, place.pose * part.pose});
    cell.bodies.push_back(plain_body(part.shape));
  }
  for (const RobotJoint& joint : robot.description().joints) {
    if (joint.parent != link) continue;
    RobotPiece next{place.frame, place.pose * joint.origin};
    if (joint.type != RobotJointType::fixed) {
      const Mimic source = joint.mimic.value_or(Mimic{joint.name});
      const auto variable = std::ranges::find(robot.variables(), source.joint, &RobotJoint::name);
      if (variable == robot.variables().end()) throw std::runtime_error("a mimic has a mimic");
      cell.axes.push_back(
          {next.frame, static_cast<std::size_t>(variable - robot.variables().begin()), next.pose,
           joint.axis / std::sqrt(dot(joint.axis, joint.axis)),
           joint.type == RobotJointType::prismatic, source.multiplier, source.offset});
      next = {cell.axes.size(), {}};
    }
    add_links(robot, joint.child, next, cell, pieces_of);
  }
}

// Draws until `fits(values, the number so far)` has taken `count` configurations.
template <class Fits>
Rows draw_rows(const Robot& robot, std::size_t count, Fits fits) {
  std::mt19937_64 random(1);
  Rows rows, values;
  for (std::size_t taken = 0, draws = 0; taken < count; values.clear()) {
    if (++draws > 100'000 * (taken + 1)) throw std::runtime_error("too few configurations fit");
    for (const RobotJoint& joint : robot.variables())
      values.push_back(std::uniform_real_distribution(joint.lower, joint.upper)(random));
    if (!fits(values, taken)) continue;
    rows.insert(rows.end(), values.begin(), values.end());
    ++taken;
  }
  return rows;
}

}  // namespace

RobotCell cell_of(const Robot& robot) {
  RobotCell cell{RobotChecker(robot), {}};
  std::map<std::string, std::vector<std::size_t>> pieces_of;
  for (const RobotLink& link : robot.description().links) {
    if (std::ranges::count(robot.description().joints, link.name, &RobotJoint::child) == 0)
      add_links(robot, link.name, {0, {}}, cell.plain, pieces_of);
  }
  for (const RobotJoint& joint : robot.variables())
    cell.plain.limits.push_back({joint.lower, joint.upper});
  for (const auto& [first, second] : robot.checked_pairs())
    for (const std::size_t a : pieces_of[first])
      for (const std::size_t b : pieces_of[second]) cell.plain.pairs.push_back({a, b});
  return cell;
}

void add_shelf(RobotCell& cell) {
  const auto add = [&](Vec3 size, Vec3 centre) {
    cell.checker.add_obstacle(std::to_string(cell.plain.obstacles++), box(size), centre);
    cell.plain.pieces.push_back({0, centre});
    cell.plain.bodies.push_back({{}, Form::box, size / 2});
  };
  constexpr double board = 0.02, middle = shelf_front + shelf_depth / 2, height = 3 * shelf_pitch;
  add({2, 2, board}, {0, 0, -1.5 * board});
  add({board, shelf_width, height}, {shelf_front + shelf_depth, 0, height / 2});
  for (const double side : {-0.5, 0.5})
    add({shelf_depth, board, height}, {middle, side * shelf_width, height / 2});
  for (int level = 0; level <= 3; ++level)
    add({shelf_depth, shelf_width, board}, {middle, 0, level * shelf_pitch});
}

Rows random_moves(const RobotChecker& checker, std::size_t count) {
  return draw_rows(checker.robot(), 2 * count,
                   [&](const Rows& values, std::size_t) { return !checker.collides(values); });
}

Rows shelf_errands(const RobotChecker& checker, std::size_t count) {
  const std::size_t hand = checker.robot().link_index("panda_hand");
  return draw_rows(checker.robot(), 2 * count, [&](const Rows& values, std::size_t taken) {
    const Vec3 place = checker.robot().link_poses(values)[hand].xyz();
    return place.x > shelf_front + 0.1 && std::abs(place.y) < shelf_width / 2 &&
           std::floor(place.z / shelf_pitch) == static_cast<double>(taken % 3) &&
           checker.clearance(values).distance.distance > 0.01;
  });
}

}  // namespace abut::bench
