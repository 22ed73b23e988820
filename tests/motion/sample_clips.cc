#include "tests/motion/sample_clips.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "formats/bvh/bvh.h"

namespace driftless {

Skeleton SkeletonFromOutline(std::string_view outline) {
  Skeleton skeleton;
  int parent = -1;
  while (!outline.empty()) {
    const std::size_t length = std::min(outline.find_first_of("(,)"), outline.size());
    if (length > 0) skeleton.joints.push_back({.name = std::string(outline.substr(0, length)), .parent = parent});
    if (outline[0] == '(') parent = static_cast<int>(skeleton.joints.size()) - 1;
    if (outline[0] == ')') parent = skeleton.joints[parent].parent;
    outline.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return skeleton;
}

int JointNamed(const Skeleton& skeleton, std::string_view name) {
  const auto joint = std::ranges::find(skeleton.joints, name, &Joint::name);
  if (joint == skeleton.joints.end()) throw std::out_of_range("No joint is named " + std::string(name));
  return static_cast<int>(joint - skeleton.joints.begin());
}

Skeleton PersonSkeleton() {
  using enum Channel;
  Skeleton skeleton;
  const auto add = [&](const std::string& name, int parent, const Eigen::Vector3d& offset) {
    skeleton.joints.push_back({name, parent, offset, std::nullopt, {kZrotation, kXrotation, kYrotation}});
    return static_cast<int>(skeleton.joints.size()) - 1;
  };
  const int hips = add("Hips", -1, {0, 0.94, 0});
  skeleton.joints[hips].channels = {kXposition, kYposition, kZposition, kYrotation, kXrotation, kZrotation};
  const int spine = add("Spine", hips, {0, 0.25, 0});
  const int neck = add("Neck", spine, {0, 0.3, 0});
  skeleton.joints[add("Head", neck, {0, 0.1, 0})].end_site = Eigen::Vector3d(0, 0.16, 0);
  for (const double x : {1, -1}) {
    const std::string side = x > 0 ? "Left" : "Right";
    const int arm = add(side + "Arm", spine, {0.18 * x, 0.22, 0});
    const int fore_arm = add(side + "ForeArm", arm, {0.28 * x, 0, 0});
    skeleton.joints[add(side + "Hand", fore_arm, {0.25 * x, 0, 0})].end_site = Eigen::Vector3d(0.17 * x, 0, 0);
  }
  for (const double x : {1, -1}) {
    const std::string side = x > 0 ? "Left" : "Right";
    const int thigh = add(side + "UpLeg", hips, {0.09 * x, -0.02, 0});
    const int shin = add(side + "Leg", thigh, {0, -0.43, 0});
    skeleton.joints[add(side + "Foot", shin, {0, -0.41, 0})].end_site = Eigen::Vector3d(0, -0.08, 0.18);
  }
  return skeleton;
}

Clip StillClip(const Skeleton& skeleton, int frames) {
  std::vector<double> values;
  for (int frame = 0; frame < frames; ++frame) {
    for (const Joint& joint : skeleton.joints) {
      for (const Channel channel : joint.channels)
        values.push_back(IsRotation(channel) ? 0 : joint.offset[AxisOf(channel)]);
    }
  }
  return {skeleton, 1.0 / 60, values};
}

Clip WalkingClip(const Skeleton& skeleton) {
  Clip clip = StillClip(skeleton, 60);
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    const auto turn = [&](std::string_view name, double degrees, const Eigen::Vector3d& axis) {
      const int joint = JointNamed(skeleton, name);
      clip.SetJoint(frame, joint, {TurnDegrees(degrees, axis), skeleton.joints[joint].offset});
    };
    const double swing = 20 * std::sin(frame * 0.1);
    turn("LeftUpLeg", swing, Eigen::Vector3d::UnitX());
    turn("RightUpLeg", -swing, Eigen::Vector3d::UnitX());
    turn("LeftArm", -80, Eigen::Vector3d::UnitZ());
    turn("RightArm", 80, Eigen::Vector3d::UnitZ());
    clip.SetJoint(frame, 0, {.translation = skeleton.joints[0].offset + Eigen::Vector3d(0, 0, 0.02 * frame)});
  }
  return clip;
}

Eigen::Quaterniond TurnDegrees(double degrees, const Eigen::Vector3d& axis) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(degrees * std::numbers::pi / 180, axis));
}

Eigen::Vector3d WorldPosition(const Clip& clip, int frame, std::string_view joint) {
  Pose pose;
  clip.GetPose(frame, pose);
  return WorldPoses(clip.skeleton(), pose)[JointNamed(clip.skeleton(), joint)].translation;
}

Clip ParseBvh(const std::string& text) {
  std::istringstream stream(text);
  return ReadBvh(stream, "take.bvh");
}

std::string BvhText(const Clip& clip) {
  std::ostringstream stream;
  WriteBvh(clip, stream);
  return stream.str();
}

std::string ReplaceAll(std::string text, std::string_view from, std::string_view to) {
  EXPECT_THAT(text, testing::HasSubstr(std::string(from)));
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string Mutate(std::string text, std::mt19937& random) {
  constexpr std::string_view kLikelyBytes = "0123456789-+.e {}=#:,\t\r\n";
  for (auto changes = 1 + random() % 3; changes > 0; --changes) {
    const std::size_t at = random() % text.size();
    switch (random() % 4) {
      case 0:
        text[at] = static_cast<char>(random());
        break;
      case 1:
        text[at] = kLikelyBytes[random() % kLikelyBytes.size()];
        break;
      case 2:
        text.erase(at, 1 + random() % 12);
        break;
      default:
        text.insert(at, text.substr(random() % text.size(), 30));
    }
  }
  return text;
}

}  // namespace driftless
