#include "tracking/estimation/profile.h"

#include <algorithm>

#include "tracking/estimation/noise.h"

namespace driftless {
namespace {

constexpr std::array<const char*, kRegionCount> kRegionNames = {
    "hips",    "waist", "chest", "shoulders", "neck", "head",  "shoulder_cap", "upper_arm",
    "forearm", "hand",  "thigh", "knee",      "calf", "ankle", "foot",         "toes"};

// What is left of the usual doubt. Clothes change, and the first take had errors too.
constexpr double kDoubtLeft = 0.4;
// A bone that differs by more is another vendor's idea of that joint.
constexpr double kSameBone = 0.15;

std::string BoneName(const SuitRecording& suit, int joint) {
  const auto* role = std::ranges::find(suit.humanoid.joints, joint);
  if (role == suit.humanoid.joints.end()) return suit.clip.skeleton().joints[joint].name;
  return std::string(RoleName(static_cast<Role>(role - suit.humanoid.joints.begin())));
}

double LengthOf(const SuitRecording& suit, int joint) { return suit.standing_pose[joint].translation.norm(); }

}  // namespace

Profile MakeProfile(const Performance& performance, double scale_sigma) {
  const Corrections& corrections = performance.corrections();
  const double scale = 1 + corrections.values[Corrections::kScale];
  const SuitRecording& suit = performance.suit();
  const double height_m = performance.HeightM();
  Profile profile{height_m, scale_sigma * height_m, scale * suit.height_m,
                  scale * corrections.values[Corrections::kGirth]};
  for (int region = 0; region < kRegionCount; ++region) {
    Profile::Shape& shape = profile.shapes_m[kRegionNames[region]];
    for (int index = 0; index < Corrections::kShapeSize; ++index) {
      shape[index] = scale * corrections.values[Corrections::ShapeAt(static_cast<Region>(region)) + index];
    }
  }
  const std::vector<double> factors = performance.body().LengthFactors(corrections);
  for (const int joint : std::span(performance.body().sensor_joints()).subspan(1)) {
    profile.bone_lengths_m[BoneName(suit, joint)] = factors[joint] * LengthOf(suit, joint);
  }
  return profile;
}

double SizeFactor(const std::optional<Profile>& profile, std::optional<double> height_m, double skeleton_height_m) {
  return (profile ? profile->frame_height_m : height_m.value_or(skeleton_height_m)) / skeleton_height_m;
}

void ResizeRecording(const std::optional<Profile>& profile, std::optional<double> height_m, SuitRecording& suit) {
  const double factor = SizeFactor(profile, height_m, suit.height_m);
  suit.clip.ScaleLengths(factor);
  for (Rigid3d& joint : suit.standing_pose) joint.translation *= factor;
  suit.height_m *= factor;
}

void ApplyProfile(const Profile& profile, const SuitRecording& suit, const Body& body, Belief& belief) {
  const auto narrow = [&](int index, double value) {
    belief.mean.values[index] = value;
    belief.sigmas[index] *= kDoubtLeft;
  };
  narrow(Corrections::kGirth, profile.girth_m);
  for (int region = 0; region < kRegionCount; ++region) {
    const auto shape = profile.shapes_m.find(kRegionNames[region]);
    for (int index = 0; index < Corrections::kShapeSize && shape != profile.shapes_m.end(); ++index) {
      narrow(Corrections::ShapeAt(static_cast<Region>(region)) + index, shape->second[index]);
    }
  }
  const std::vector<int>& joints = body.sensor_joints();
  for (int sensor = 1; sensor < std::ssize(joints); ++sensor) {
    const auto length = profile.bone_lengths_m.find(BoneName(suit, joints[sensor]));
    if (length == profile.bone_lengths_m.end()) continue;
    const double stretch = length->second / LengthOf(suit, joints[sensor]) - 1;
    if (std::abs(stretch) < kSameBone) narrow(Corrections::StretchAt(sensor), stretch);
  }
  belief.height_m = profile.height_m;
  belief.sigmas[Corrections::kScale] = std::max(profile.height_sigma_m / profile.height_m, kNoise.measured_size_share);
}

void ApplyHeight(double height_m, Belief& belief) {
  belief.height_m = height_m;
  belief.sigmas[Corrections::kScale] = kNoise.measured_size_share;
}

}  // namespace driftless
