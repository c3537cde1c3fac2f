#include "dynamics/curved_overlap.hpp"

namespace abut::detail {
namespace {

// As Expression::slope_over, for any wall, but with no allowance for rounding.
Slope wall_slope(const Wall& wall, const Aabb& box) {
  const Vec3 centre = (box.lo + box.hi) / 2, half = (box.hi - box.lo) / 2;
  Slope slope;
  if (wall.function) {
    slope = wall.function->slope_over(moved_box(box, wall.metric, wall.to_own({})));
    slope.gradient = transposed_times(wall.metric, slope.gradient);
    const auto& [x, y, z] = wall.metric.row;
    slope.blame = componentwise(half, absolute(x) * slope.blame.x + absolute(y) * slope.blame.y +
                                          absolute(z) * slope.blame.z);
  } else {
    // It is convex, so it is above its tangent, and furthest above at a corner.
    const Jet jet = wall.at(centre);
    const auto bow = [&](Vec3 way) {
      const Vec3 step = componentwise(way, half);
      return wall.at(centre + step).value - jet.value - dot(jet.gradient, step);
    };
    slope.gradient = jet.gradient;
    double most = 0;
    if (wall.kind == Wall::Kind::round) {
      for (int i = 0; i < 8; ++i)
        most = std::max(most, bow({2.0 * (i & 1) - 1, (i & 2) - 1.0, (i & 4) / 2.0 - 1}));
      slope.blame = {bow({1, 0, 0}), bow({0, 1, 0}), bow({0, 0, 1})};
    }
    slope.rest = {jet.value, jet.value + most};
  }
  slope.centre = centre;
  const double swing = dot(absolute(slope.gradient), half);
  slope.range = {std::max(slope.range.lo, slope.rest.lo - swing),
                 std::min(slope.range.hi, slope.rest.hi + swing)};
  return slope;
}

// In a box, each wall lies between two planes. The solid is measured with the inner ones, the outer
// ones and those midway, and the box where the first two differ most is halved.
class Carver {
 public:
  explicit Carver(const Formula& solid) : walls_(solid.walls), slopes_(solid.walls.size()) {}

  void carve(std::span<const Term> terms, const Aabb& box, std::span<CurvedDent> dents) {
    constexpr double most_doubt = 0.2;  // What is midway errs by about a sixth of the doubt.
    constexpr int most_steps = 2000;
    add(terms, box);
    for (int step = 0; step < most_steps && !blocks_.empty(); ++step) {
      if (doubt_ <= most_doubt * volume_ || blocks_[0].doubt == 0) break;
      std::ranges::pop_heap(blocks_, {}, &Block::doubt);
      const Block block = std::move(blocks_.back());
      blocks_.pop_back();
      volume_ -= block.middle.volume;
      doubt_ -= block.doubt;
      const auto [lo, hi] = block.box;
      const Vec3 half = componentwise(hi - lo, Mat3().row[block.axis]) / 2;
      add(block.terms, {lo, hi - half});
      add(block.terms, {lo + half, hi});
    }
    for (const Block& block : blocks_) {
      if (!(block.middle.volume > 0)) continue;
      const Vec3 centroid = block.middle.moment / block.middle.volume;
      CurvedDent& dent = *std::ranges::min_element(
          dents, {}, [&](const CurvedDent& d) { return length(d.point - centroid); });
      measure(narrowed(block.terms, block.box), block.box, 0, dent.normal, dent.sum);
    }
  }

 private:
  struct Block {
    Aabb box;
    std::vector<Term> terms;
    VolumeSum middle{};
    double doubt = 0;
    int axis = 0;
  };

  template <class Judge>
  static std::vector<Term> simplified(std::span<const Term> terms, Judge judge) {
    std::vector<Term> left;
    if (simplify(terms, judge, left) == Truth::yes) left.push_back({Term::Kind::all});
    return left;
  }

  // Empty if none of the box is in the solid. It leaves the slopes of the walls that remain.
  std::vector<Term> narrowed(std::span<const Term> terms, const Aabb& box) {
    return simplified(terms, [&](Side side) {
      const Interval range = (slopes_[side.wall] = wall_slope(walls_[side.wall], box)).range;
      if (range.lo < 0 && range.hi > 0) return Truth::maybe;
      return (range.lo >= 0) == side.outer ? Truth::yes : Truth::no;
    });
  }

  void add(std::span<const Term> terms, const Aabb& box) {
    constexpr int most_curved =
        8;  // More would be slow to cut by, and the result too rough to use.
    Block block{box, narrowed(terms, box)};
    if (block.terms.empty()) return;
    const Vec3 size = box.hi - box.lo;
    Vec3 blame;
    int curved = 0;
    for (const Term& term : block.terms) {
      if (term.kind != Term::Kind::side || walls_[term.side.wall].kind == Wall::Kind::plane)
        continue;
      const Slope& slope = slopes_[term.side.wall];
      const double width = slope.rest.hi - slope.rest.lo;
      curved += width < infinity ? 1 : most_curved + 1;
      blame = blame + slope.blame * (width / (steepness_of(slope.gradient) + least_size) /
                                     (sum_norm(slope.blame) + least_size));
    }
    block.axis = longest_axis(curved > most_curved ? size : blame);
    block.doubt = curved > most_curved ? size.x * size.y * size.z : 0;
    if (curved <= most_curved) measure(block.terms, box, 0, {}, block.middle);
    if (curved <= most_curved && curved > 0) {
      VolumeSum outer, inner;
      measure(block.terms, box, 1, {}, outer);
      if (outer.volume == 0) return;
      if (block.middle.volume > 0) measure(block.terms, box, -1, {}, inner);
      block.doubt = outer.volume - inner.volume;
    }
    volume_ += block.middle.volume;
    doubt_ += block.doubt;
    blocks_.push_back(std::move(block));
    std::ranges::push_heap(blocks_, {}, &Block::doubt);
  }

  // `spare` is 1 for a plane that holds all of that side, and -1 for one that holds nothing else.
  Blade blade_of(Side side, double spare) const {
    const auto& [centre, gradient, rest, range, blame] = slopes_[side.wall];
    // The mean of a square is a third of its range.
    const double mean = walls_[side.wall].kind == Wall::Kind::round ? 1.0 / 3 : 0.5;
    const double level =
        std::lerp(rest.lo, rest.hi, spare == 0 ? mean : (1 - spare * side.sign()) / 2);
    return {gradient * side.sign(), side.sign() * (dot(gradient, centre) - level)};
  }

  void measure(std::vector<Term> terms, const Aabb& box, double spare, Vec3 view, VolumeSum& sum) {
    Offcut whole;
    whole.fill(box);
    waiting_.emplace_back(std::move(whole), std::move(terms));
    const auto opposite = [](const Blade& blade) { return Blade{-blade.normal, -blade.level}; };
    while (!waiting_.empty()) {
      auto [offcut, left] = std::move(waiting_.back());
      waiting_.pop_back();
      const auto first = std::ranges::find(left, Term::Kind::side, &Term::kind);
      if (first == left.end() && !left.empty()) offcut.add_to(sum, view);
      for (const Truth truth : {Truth::yes, Truth::no}) {
        if (first == left.end()) break;
        const Blade own = blade_of(first->side, spare);
        const Blade blade = truth == Truth::yes ? own : opposite(own);
        if (!offcut.reaches(blade)) continue;
        std::vector<Term> rest =
            simplified(left, [&](Side side) { return side == first->side ? truth : Truth::maybe; });
        if (!rest.empty()) waiting_.emplace_back(offcut, std::move(rest)).first.cut(blade);
      }
    }
  }

  const std::vector<Wall>& walls_;
  std::vector<Slope> slopes_;
  std::vector<Block> blocks_;
  std::vector<std::pair<Offcut, std::vector<Term>>> waiting_;
  double volume_ = 0, doubt_ = 0;
};

}  // namespace

void share_out(const Formula& solid, const Aabb& box, std::span<CurvedDent> dents) {
  Carver(solid).carve(solid.terms, box, dents);
}

}  // namespace abut::detail
