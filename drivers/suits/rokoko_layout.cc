#include "drivers/suits/layout.h"
#include "drivers/suits/rokoko.h"

namespace driftless::rokoko {
namespace {

// In our axes, for an actor of 1.93 m.
constexpr LayoutRow kTrunk[] = {{"hip", "", {0, 1.025, 0}},
                                {"spine", "", {0, 0.0925, -0.043}},
                                {"chest", "", {0, 0.1656, 0.0026}},
                                {"neck", "", {0, 0.3608, 0}},
                                {"head", "", {0, 0.114, 0}, {{0, 0.1724, 0}}}};
constexpr LayoutRow kLimbs[] = {{"*UpLeg", "hip", {0.0883, 0, 0}},
                                {"*Leg", "", {0, -0.471, 0}},
                                {"*Foot", "", {0.0007, -0.4722, 0}},
                                {"*Toe", "", {0, -0.0679, 0.1434}, {{0, -0.0137, 0.0811}}},
                                {"*Shoulder", "chest", {0.0768, 0.2754, 0.0209}},
                                {"*UpperArm", "", {0.1434, 0, -0.0384}},
                                {"*LowerArm", "", {0.2846, 0, 0}},
                                {"*Hand", "", {0.3134, 0, 0}, {{0.209, 0, 0}}}};
constexpr LayoutRow kGlove[kGloveJoints] = {
    {"*ThumbProximal", "*Hand", {0.023, -0.0011, 0.0308}},
    {"*ThumbMedial", "", {0.0377, 0, 0.0218}},
    {"*ThumbDistal", "", {0.0331, 0, 0}, {{0.0378, 0, 0}}},
    {"*IndexProximal", "*Hand", {0.0889, -0.0011, 0.0283}},
    {"*IndexMedial", "", {0.0511, 0, 0}},
    {"*IndexDistal", "", {0.0315, 0, 0}, {{0.0308, 0, 0}}},
    {"*MiddleProximal", "*Hand", {0.0899, -0.0011, 0.006}},
    {"*MiddleMedial", "", {0.052, 0, 0}},
    {"*MiddleDistal", "", {0.0343, 0, 0}, {{0.0331, 0, 0}}},
    {"*RingProximal", "*Hand", {0.086, -0.0011, -0.0159}},
    {"*RingMedial", "", {0.049, 0, 0}},
    {"*RingDistal", "", {0.0316, 0, 0}, {{0.0308, 0, 0}}},
    {"*LittleProximal", "*Hand", {0.0773, -0.0011, -0.0346}},
    {"*LittleMedial", "", {0.0416, 0, 0}},
    {"*LittleDistal", "", {0.0261, 0, 0}, {{0.0266, 0, 0}}},
};

// In the stream's axes, for the centre or the left. The shoulder's is that of Studio's own T-pose, in which the collar
// bone is swept back; Rokoko's Unity plug-in differs by 15 degrees.
Eigen::Quaterniond RestRotation(std::string_view key) {
  const auto xyzw = [](double x, double y, double z, double w) { return Eigen::Quaterniond(w, x, y, z).normalized(); };
  if (key == "hip") return xyzw(0, 0, 0, 1);
  if (!key.starts_with("left") && !key.starts_with("right")) return xyzw(0, 0, 1, 0);
  if (key.ends_with("Leg")) return xyzw(0, 1, 0, 1);
  if (key.ends_with("Foot") || key.ends_with("Toe")) return xyzw(0, 1, -1, 0);
  if (key.ends_with("Shoulder")) return xyzw(-0.0923, 0.0923, 0.70106, -0.70106);
  if (key.ends_with("ThumbProximal")) return xyzw(-0.56099, -0.70106, 0.43046, -0.0923);
  if (key.ends_with("ThumbMedial") || key.ends_with("ThumbDistal")) return xyzw(-0.65328, -0.65328, 0.2706, -0.2706);
  return xyzw(-1, -1, 1, -1);
}

Layout BuildLayout(bool has_left_glove, bool has_right_glove) {
  Layout layout;
  std::vector<Joint>& joints = layout.skeleton.joints;
  AddRows(layout.skeleton, kTrunk);
  for (const int side : {0, 1}) {
    const auto add = [&](std::span<const LayoutRow> rows) {
      side == 0 ? AddRows(layout.skeleton, rows, "left") : AddRightRows(layout.skeleton, rows, "right");
    };
    add(kLimbs);
    layout.hands[side] = std::ssize(joints) - 1;
    if (side == 0 ? has_left_glove : has_right_glove) {
      joints.back().end_site.reset();
      add(kGlove);
    }
  }
  for (const Joint& joint : joints) {
    const Rigid3d rest{RestRotation(joint.name)};
    layout.rest.push_back(joint.name.starts_with("right") ? Mirrored(rest).rotation : rest.rotation);
  }
  return layout;
}

}  // namespace

const Layout& LayoutWith(bool has_left_glove, bool has_right_glove) {
  static const std::array<Layout, 4> layouts = {BuildLayout(false, false), BuildLayout(false, true),
                                                BuildLayout(true, false), BuildLayout(true, true)};
  return layouts[(has_left_glove ? 2 : 0) + (has_right_glove ? 1 : 0)];
}

}  // namespace driftless::rokoko
