#include "simulation/figure.h"

#include <array>

#include "simulation/random.h"

namespace driftless::simulation {
namespace {

using Eigen::Vector3d;

struct Outfit {
  Color skin, hair, shirt, forearms, trousers, shoes;
};

Outfit ChooseOutfit(std::optional<Rgb> suit_color, std::uint32_t seed) {
  const std::array<Color, 4> shirts = {{{150, 40, 45}, {35, 70, 140}, {30, 90, 85}, {95, 45, 120}}};
  const std::array<Color, 3> trousers = {{{40, 50, 80}, {45, 45, 50}, {70, 55, 40}}};
  Random random(seed, Stream::kClothes);
  const auto tan = static_cast<float>(random.Uniform(0, 1));
  Outfit outfit{.skin = (1 - tan) * Color(225, 170, 140) + tan * Color(120, 78, 55),
                .hair = Color(60, 42, 30) * random.Uniform(0.5, 1.4),
                .shirt = shirts[random.Integer(0, shirts.size() - 1)],
                .trousers = trousers[random.Integer(0, trousers.size() - 1)],
                .shoes = {35, 32, 32}};
  outfit.forearms = random.Chance(0.5) ? outfit.shirt : outfit.skin;
  if (suit_color) {
    outfit.shirt = outfit.forearms = outfit.trousers = outfit.shoes =
        Color(suit_color->r, suit_color->g, suit_color->b);
  }
  return outfit;
}

std::vector<BodyPart> TrunkAndHead(const Outfit& outfit, double girth) {
  const Vector3d flat(1, 0.75, 0.72);
  return {
      {kHips, {0, -0.025, -0.012}, 0.162 * girth, {0, 0.04, 0}, 0.148 * girth, outfit.trousers, {1, 0.62, 0.72}},
      {kSpine, {0, 0.01, 0.025}, 0.143 * girth, {0, 0.12, 0.03}, 0.138 * girth, outfit.shirt, flat},
      {kMidSpine, {0, 0, 0.03}, 0.138 * girth, {0, 0.13, 0.03}, 0.158 * girth, outfit.shirt, flat},
      {kChest, {0, 0, 0.04}, 0.158 * girth, {0, 0.07, 0.03}, 0.155 * girth, outfit.shirt, {1, 0.62, 0.72}},
      {kNeck, {0, -0.02, 0}, 0.058 * girth, {0, 0.09, 0.015}, 0.05 * girth, outfit.skin},
      {kHead, {0, 0.05, 0.015}, 0.09, {0, -0.03, 0.045}, 0.055, outfit.skin, {0.84, 1, 1}},
      {kHead, {0, 0.06, 0.005}, 0.092, {0, 0.025, -0.015}, 0.08, outfit.hair, {0.88, 1, 1}},
  };
}

// For the left side; the right is its mirror image.
std::vector<BodyPart> Limbs(const Side& side, const Actor& actor, const Outfit& outfit) {
  const auto bone_to = [&](int joint) -> Vector3d { return actor.offset(joint) / actor.scale; };
  const Vector3d zero = Vector3d::Zero(), upper_arm = bone_to(kLeft.elbow), forearm = bone_to(kLeft.wrist);
  const Vector3d thigh = bone_to(kLeft.knee), shin = bone_to(kLeft.ankle), calf = 0.3 * shin - Vector3d(0, 0, 0.012);
  const double girth = actor.girth;
  return {
      {side.collar, {0.02, 0, -0.015}, 0.058 * girth, bone_to(kLeft.shoulder), 0.053 * girth, outfit.shirt},
      {side.shoulder, 0.1 * upper_arm, 0.053 * girth, upper_arm, 0.039 * girth, outfit.shirt},
      {side.elbow, zero, 0.037 * girth, 0.25 * forearm, 0.041 * girth, outfit.forearms},
      {side.elbow, 0.25 * forearm, 0.041 * girth, forearm, 0.026 * girth, outfit.forearms},
      {side.wrist, {0.05, 0, 0}, 0.043, {0.14, -0.01, 0}, 0.035, outfit.skin, {1, 0.5, 1}},
      {side.hip, {0, -0.04, 0}, 0.088 * girth, thigh, 0.054 * girth, outfit.trousers},
      {side.knee, zero, 0.053 * girth, calf, 0.058 * girth, outfit.trousers},
      {side.knee, calf, 0.058 * girth, shin, 0.034 * girth, outfit.trousers},
      {side.ankle, {0, -0.042, -0.025}, 0.038, {0, -0.055, 0.135}, 0.025, outfit.shoes, {1.15, 1, 1}},
      {side.ankle, {0, -0.015, 0.005}, 0.038, {0, -0.052, 0.11}, 0.027, outfit.shoes},
      {side.ball, zero, 0.025, {0, -0.006, 0.045}, 0.019, outfit.shoes, {1.8, 1, 1}},
  };
}

}  // namespace

std::vector<BodyPart> MakeFigure(const Actor& actor, std::optional<Rgb> suit_color, std::uint32_t seed) {
  const Outfit outfit = ChooseOutfit(suit_color, seed);
  std::vector<BodyPart> parts = TrunkAndHead(outfit, actor.girth);
  for (const Side& side : {kLeft, kRight}) {
    for (BodyPart part : Limbs(side, actor, outfit)) {
      part.start.x() *= side.sign;
      part.end.x() *= side.sign;
      parts.push_back(part);
    }
  }
  for (BodyPart& part : parts) {
    part.start *= actor.scale;
    part.end *= actor.scale;
    part.start_radius *= actor.scale;
    part.end_radius *= actor.scale;
  }
  return parts;
}

}  // namespace driftless::simulation
