#include "formats/takes/take_decoder.h"

#include "base/error.h"
#include "formats/poses/pose_checks.h"
#include "formats/poses/pose_messages.h"

namespace driftless::take_format {

void PoseFollower::TakeSkeleton(std::string_view payload) {
  v1::Skeleton message;
  Parse(payload, message);
  if (message.actor_id() >= kMostTakeActors) throw InputError("an actor's number is out of range");
  Known& known = skeletons_[message.actor_id()];
  if (known.rig && known.payload == payload) return;
  SharedRig rig = pose_stream::ReadSkeleton(message);
  known = {std::string(payload), message.skeleton_id(), std::move(rig)};
}

ActorPose PoseFollower::Read(const v1::Pose& message) const {
  const auto found = skeletons_.find(message.actor_id());
  if (found == skeletons_.end() || !found->second.rig || found->second.id != message.skeleton_id()) {
    throw InputError("a pose has no skeleton");
  }
  ActorPose actor = pose_stream::ReadPose(message, found->second.rig);
  actor.id = static_cast<int>(message.actor_id());
  if (message.has_time_code()) {
    const TimeCode time_code = pose_stream::ReadTimeCode(message.time_code());
    if (IsInRange(time_code)) actor.time_code = time_code;
  }
  return actor;
}

std::optional<SuitRecord> SuitDecoder::Decode(Topic topic, const mcap::Channel& /*channel*/,
                                              const mcap::Message& message) {
  if (topic == Topic::kSuitSkeletons) poses_.TakeSkeleton(message.payload);
  if (topic != Topic::kSuitSamples) return std::nullopt;
  v1::SuitSample sample;
  Parse(message.payload, sample);
  if (!std::isfinite(sample.step_s())) throw InputError("a sample's step is not finite");
  SuitRecord record{ReadTime(sample.time_ns()), sample.step_s(), sample.follows_break(), poses_.Read(sample.pose())};
  record.actor.stamp = ReadStamp(sample.stamp());

  const auto last = last_.find(record.actor.id);
  if (last != last_.end() && sample.pose().sequence() != last->second.sequence + 1) {
    record.step_s = ToSeconds(record.time - last->second.time);
    record.follows_break = record.follows_break || record.step_s > kLongestBridgedGapS;
  }
  last_[record.actor.id] = {sample.pose().sequence(), record.time};
  return record;
}

std::optional<LiveRecord> LiveDecoder::Decode(Topic topic, const mcap::Channel& /*channel*/,
                                              const mcap::Message& message) {
  if (topic == Topic::kLiveSkeletons) poses_.TakeSkeleton(message.payload);
  if (topic != Topic::kLivePoses) return std::nullopt;
  v1::LivePose live;
  Parse(message.payload, live);
  return LiveRecord{ReadTime(live.time_ns()), poses_.Read(live.pose())};
}

std::optional<VideoPacket> PacketDecoder::Decode(Topic topic, const mcap::Channel& channel,
                                                 const mcap::Message& message) {
  if (topic == Topic::kImages) return ReadImage(message.payload, channel);
  if (topic != Topic::kVideo) return std::nullopt;
  VideoPacket packet = ReadVideo(message.payload);
  if (!packet.is_keyframe && next_sequence_ != message.sequence) return std::nullopt;
  next_sequence_ = message.sequence + 1;
  return packet;
}

}  // namespace driftless::take_format
