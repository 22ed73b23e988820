#include "motion/rig/prop_tracks.h"

#include <algorithm>
#include <utility>

#include "motion/rig/rigged_clip.h"

namespace driftless {
namespace {

Joint PropJoint(const std::string& name, const Skeleton& skeleton) {
  constexpr double kShownLengthM = 0.1;
  Skeleton one{{{.name = name + std::string(kPropSuffix)}}};
  MakeNamesWords(one);
  Joint joint{.name = one.joints[0].name, .parent = 0, .end_site = Eigen::Vector3d(0, 0, kShownLengthM)};
  while (std::ranges::count(skeleton.joints, joint.name, &Joint::name) > 0)
    joint.name.insert(joint.name.size() - kPropSuffix.size(), std::to_string(skeleton.joints.size()));
  using enum Channel;
  joint.channels = {kXposition, kYposition, kZposition, kYrotation, kXrotation, kZrotation};
  return joint;
}

// The clip's channels on a skeleton that has more joints at its end, or fewer.
Clip WithSkeleton(const Clip& clip, Skeleton skeleton) {
  std::size_t width = 0;
  for (const Joint& joint : skeleton.joints) width += joint.channels.size();
  std::vector<double> values(width * clip.frame_count());
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    const std::span<const double> given = clip.Values(frame);
    std::copy_n(given.begin(), std::min(given.size(), width), &values[width * frame]);
  }
  return {std::move(skeleton), clip.frame_time_s(), std::move(values)};
}

}  // namespace

Clip WithPropJoints(const SuitRecording& body, std::span<const PropTrack> props) {
  Skeleton skeleton = body.clip.skeleton();
  const int first = static_cast<int>(skeleton.joints.size());
  for (const PropTrack& prop : props) skeleton.joints.push_back(PropJoint(prop.name, skeleton));
  Clip clip = WithSkeleton(body.clip, std::move(skeleton));
  const RiggedClip rigged(body);
  Pose pose;
  for (int frame = body.first_motion_frame; frame < clip.frame_count(); ++frame) {
    rigged.GetPose(frame, pose);
    const Rigid3d root_from_world = clip.GetJoint(frame, 0).Inverse();
    for (int prop = 0; prop < std::ssize(props); ++prop)
      clip.SetJoint(frame, first + prop, root_from_world * PlaceGrip(*rigged.rig(), pose, props[prop].grips[frame]));
  }
  return clip;
}

std::vector<PropTrack> TakePropJoints(SuitRecording& body) {
  Skeleton skeleton = body.clip.skeleton();
  std::vector<PropTrack> props;
  while (props.size() < kMostActorProps) {
    const Joint& last = skeleton.joints.back();
    const bool has_role = std::ranges::count(body.humanoid.joints, std::ssize(skeleton.joints) - 1) > 0;
    if (last.parent != 0 || !last.name.ends_with(kPropSuffix) || has_role) break;
    props.insert(props.begin(), {last.name.substr(0, last.name.size() - kPropSuffix.size())});
    skeleton.joints.pop_back();
  }
  if (props.empty()) return props;

  const int first = static_cast<int>(skeleton.joints.size());
  body.standing_pose.resize(first);
  const Clip whole = std::exchange(body.clip, WithSkeleton(body.clip, std::move(skeleton)));
  const RiggedClip rigged(body);
  Pose pose;
  for (int frame = 0; frame < whole.frame_count(); ++frame) {
    rigged.GetPose(frame, pose);
    for (int prop = 0; prop < std::ssize(props); ++prop) {
      props[prop].grips.push_back(
          GripOf(*rigged.rig(), pose, whole.GetJoint(frame, 0) * whole.GetJoint(frame, first + prop)));
    }
  }
  return props;
}

}  // namespace driftless
