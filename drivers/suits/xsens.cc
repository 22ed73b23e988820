#include "drivers/suits/xsens.h"

#include "drivers/suits/layout.h"

namespace driftless {
namespace xsens {
namespace {

constexpr LayoutRow kTrunk[] = {
    {"Pelvis", "", {0, 1.0521, 0}},
    {"L5", "", {0, 0.1137, 0}},
    {"L3", "", {0, 0.1257, 0}},
    {"T12", "", {0, 0.1148, 0}},
    {"T8", "", {0, 0.1147, 0}},
    {"Neck", "", {0, 0.1602, 0}},
    {"Head", "", {0, 0.1068, 0}, {{0, 0.2, 0}}},
};
constexpr LayoutRow kArm[] = {
    {"*Shoulder", "T8", {0.0348, 0.0898, 0}},
    {"*UpperArm", "", {0.162, 0, 0}},
    {"*ForeArm", "", {0.3452, 0, 0}},
    {"*Hand", "", {0.2824, 0, 0}, {{0.2, 0, 0}}},
};
constexpr LayoutRow kLeg[] = {
    {"*UpperLeg", "Pelvis", {0.0924, 0, 0}},
    {"*LowerLeg", "", {0, -0.4766, 0}},
    {"*Foot", "", {0, -0.4667, 0}},
    {"*Toe", "", {0, -0.0883, 0.2009}, {{0, -0.0205, 0.07}}},
};
constexpr LayoutRow kThumb[] = {
    {"*Carpus", "*Hand", {0, 0, 0}},
    {"*FirstMC", "", {0.03, 0, 0.03}},
    {"*FirstPP", "", {0.035, 0, 0.035}},
    {"*FirstDP", "", {0.025, 0, 0.025}, {{0.02, 0, 0.02}}},
};

void AddFingers(Skeleton& layout, const std::string& side) {
  const auto add = side == "Left" ? AddRows : AddRightRows;
  add(layout, std::span(kThumb), side);
  const std::string carpus = side + "Carpus";
  for (const auto& [finger, z] :
       {std::pair{"Second", 0.015}, {"Third", 0.004}, {"Fourth", -0.007}, {"Fifth", -0.018}}) {
    const LayoutRow rows[] = {{"*MC", carpus, {0.03, 0, z}},
                              {"*PP", "", {0.07, 0, z}},
                              {"*MP", "", {0.045, 0, 0}},
                              {"*DP", "", {0.028, 0, 0}, {{0.025, 0, 0}}}};
    add(layout, std::span(rows), side + finger);
  }
}

Skeleton MakeLayout(bool has_fingers) {
  Skeleton layout;
  AddRows(layout, kTrunk);
  for (const auto& limb : {std::span(kArm), std::span(kLeg)}) {
    AddRightRows(layout, limb, "Right");
    AddRows(layout, limb, "Left");
  }
  if (!has_fingers) return layout;
  for (Joint& joint : layout.joints) {
    if (joint.name.ends_with("Hand")) joint.end_site.reset();
  }
  AddFingers(layout, "Left");
  AddFingers(layout, "Right");
  return layout;
}

}  // namespace

const Skeleton& Layout(bool has_fingers) {
  static const Skeleton bare = MakeLayout(false);
  static const Skeleton gloved = MakeLayout(true);
  return has_fingers ? gloved : bare;
}

}  // namespace xsens

Protocol XsensProtocol() {
  return {.name = "xsens",
          .output_name = "mvn",
          .usual_port = 9763,
          .has_tcp = true,
          .encoder_settings = {{"pose", {"quaternion", "euler"}}, {"segments", {"all", "body"}}},
          .make_decoder = xsens::MakeDecoder,
          .make_encoder = xsens::MakeEncoder};
}

}  // namespace driftless
