#include "motion/clip.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "motion/euler.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

std::vector<int> FirstChannels(const Skeleton& skeleton) {
  std::vector<int> first = {0};
  for (const Joint& joint : skeleton.joints) first.push_back(first.back() + static_cast<int>(joint.channels.size()));
  return first;
}

EulerAngles AnglesOf(const Joint& joint, const double* values) {
  EulerAngles angles;
  for (const Channel channel : joint.channels) {
    const double value = *values++;
    if (!IsRotation(channel)) continue;
    angles.axes[angles.count] = AxisOf(channel);
    angles.degrees[angles.count++] = value;
  }
  return angles;
}

}  // namespace

Clip::Clip(Skeleton skeleton, double frame_time_s, std::vector<double> values)
    : skeleton_(std::move(skeleton)),
      frame_time_s_(frame_time_s),
      first_channel_(FirstChannels(skeleton_)),
      values_(std::move(values)) {
  if (IndexOf(frame_count(), 0) != values_.size()) throw std::invalid_argument("A clip needs whole frames of values.");
}

Clip Clip::OfFrames(Skeleton skeleton, double frame_time_s, int frame_count) {
  std::vector<double> values(static_cast<std::size_t>(FirstChannels(skeleton).back()) * frame_count);
  return {std::move(skeleton), frame_time_s, std::move(values)};
}

int Clip::frame_count() const {
  return first_channel_.back() == 0 ? 0 : static_cast<int>(values_.size() / first_channel_.back());
}

std::size_t Clip::IndexOf(int frame, int joint) const {
  return static_cast<std::size_t>(frame) * first_channel_.back() + first_channel_[joint];
}

std::span<const double> Clip::Values(int frame) const {
  return std::span(values_).subspan(IndexOf(frame, 0), first_channel_.back());
}

Rigid3d Clip::GetJoint(int frame, int joint) const {
  const Joint& definition = skeleton_.joints[joint];
  const double* values = values_.data() + IndexOf(frame, joint);
  Rigid3d parent_from_joint{ToRotation(AnglesOf(definition, values)), definition.offset};
  for (const Channel channel : definition.channels) {
    if (!IsRotation(channel)) parent_from_joint.translation[AxisOf(channel)] = *values;
    ++values;
  }
  return parent_from_joint;
}

void Clip::GetPose(int frame, Pose& pose) const {
  pose.resize(skeleton_.joints.size());
  for (int joint = 0; joint < std::ssize(pose); ++joint) pose[joint] = GetJoint(frame, joint);
}

void Clip::SamplePose(SuitTime time, Pose& pose) const {
  if (frame_count() == 0) {
    pose = ZeroPose(skeleton_);
    return;
  }
  const double position = std::clamp(ToSeconds(time.time_since_epoch()) / frame_time_s_, 0.0, frame_count() - 1.0);
  const int before = static_cast<int>(position);
  const double fraction = position - before;
  GetPose(before, pose);
  if (fraction == 0) return;
  for (int joint = 0; joint < std::ssize(pose); ++joint)
    BlendTowards(GetJoint(before + 1, joint), fraction, pose[joint]);
}

void Clip::SetJoint(int frame, int joint, const Rigid3d& parent_from_joint) {
  const Joint& definition = skeleton_.joints[joint];
  const EulerAngles before = AnglesOf(definition, values_.data() + IndexOf(std::max(frame - 1, 0), joint));
  const EulerAngles angles = ToEulerAngles(parent_from_joint.rotation, before);
  double* values = values_.data() + IndexOf(frame, joint);
  int next_angle = 0;
  for (const Channel channel : definition.channels) {
    *values++ = IsRotation(channel) ? angles.degrees[next_angle++] : parent_from_joint.translation[AxisOf(channel)];
  }
}

void Clip::SetPose(int frame, const Pose& pose) {
  for (int joint = 0; joint < std::ssize(skeleton_.joints); ++joint) SetJoint(frame, joint, pose.at(joint));
}

Clip Clip::Slice(int first, int end) const {
  return {skeleton_, frame_time_s_, {values_.data() + IndexOf(first, 0), values_.data() + IndexOf(end, 0)}};
}

void Clip::CompleteRootChannels() {
  Joint& root = skeleton_.joints[0];
  const std::vector<Channel> given = root.channels;
  if (given.size() == 6) return;
  CompleteChannels(root);

  std::vector<double> values;
  values.reserve(values_.size() + (6 - given.size()) * frame_count());
  for (int frame = 0; frame < frame_count(); ++frame) {
    const std::span<const double> old = Values(frame);
    for (const Channel channel : root.channels) {
      const auto found = std::ranges::find(given, channel);
      const double at_rest = IsRotation(channel) ? 0 : root.offset[AxisOf(channel)];
      values.push_back(found == given.end() ? at_rest : old[found - given.begin()]);
    }
    values.insert(values.end(), old.begin() + std::ssize(given), old.end());
  }
  values_ = std::move(values);
  first_channel_ = FirstChannels(skeleton_);
}

void Clip::ScaleLengths(double factor) { ScaleLengths(std::vector(skeleton_.joints.size(), factor)); }

void Clip::ScaleLengths(std::span<const double> factors) {
  for (std::size_t index = 0; index < factors.size(); ++index) {
    Joint& joint = skeleton_.joints[index];
    joint.offset *= factors[index];
    if (joint.end_site) *joint.end_site *= factors[index];
  }
  for (auto value = values_.begin(); value != values_.end();) {
    for (std::size_t joint = 0; joint < factors.size(); ++joint) {
      for (const Channel channel : skeleton_.joints[joint].channels)
        *value++ *= IsRotation(channel) ? 1 : factors[joint];
    }
  }
}

}  // namespace driftless
