#include "server/console/takes/playback.h"

#include <bit>

#include "processing/report/stretches.h"

namespace driftless::console {
namespace {

constexpr double kPlaybackRate = 30, kMostPlaybackFrames = 20000;

}  // namespace

PlaybackTrack::PlaybackTrack(std::string name, Puppet puppet, double duration_s, double start_s)
    : name_(std::move(name)),
      puppet_(std::move(puppet)),
      interval_s_(std::max(1 / kPlaybackRate, duration_s / (kMostPlaybackFrames - 2))),
      start_s_(start_s) {}

void PlaybackTrack::Add(double time_s, const PoseStatus& status, const Rigid3d& root, const Rigid3d& suit_root,
                        const Pose& pose) {
  next_s_ = (std::floor(time_s / interval_s_) + 1) * interval_s_;
  const bool is_searching = status.state == TrackingState::kSearching;
  const double radius_m = is_searching ? NAN : Radius95(status.covariance);
  records_.push_back({.video_time_s = time_s, .status = status, .radius95_m = radius_m});
  for (const double number : {time_s, static_cast<double>(status.state), is_searching ? -1 : radius_m})
    numbers_.push_back(static_cast<float>(number));
  AppendTransform(root, numbers_);
  AppendTransform(suit_root, numbers_);
  puppet_.AppendBones(pose, numbers_);
}

Json PlaybackTrack::Header() const {
  Json doubts = Json::array();
  for (const report::Stretch& stretch : report::FindStretches(records_, interval_s_)) {
    doubts.push_back({{"from", Rounded(records_[stretch.first].video_time_s, 3)},
                      {"to", Rounded(records_[stretch.last].video_time_s, 3)},
                      {"reasons", stretch.reasons}});
  }
  return {{"name", name_},
          {"start", Rounded(start_s_, 4)},
          {"frame_count", records_.size()},
          {"body", puppet_.Mesh()},
          {"doubts", doubts}};
}

PlaybackTrack SolvedTrack(const SolvedActor& actor, double duration_s) {
  const SuitRecording& suit = actor.performance->suit();
  PlaybackTrack track(actor.name, Puppet(actor.performance->body()), duration_s, RecordOf(actor, 0).video_time_s);
  const auto hips_of = [&](const Pose& pose) {
    return WorldPoses(suit.clip.skeleton(), pose)[suit.humanoid[Role::kHips]];
  };
  Pose pose, suit_pose;
  for (const FrameRecord& record : MotionRecords(actor)) {
    if (!track.Wants(record.video_time_s) || record.video_time_s > duration_s) continue;
    actor.clip.GetPose(record.frame, pose);
    suit.clip.GetPose(record.frame, suit_pose);
    track.Add(record.video_time_s, record.status, hips_of(pose), hips_of(suit_pose), pose);
  }
  return track;
}

std::string PlaybackPacket(std::string_view motion, double duration_s, const std::optional<Camera>& camera,
                           std::span<const PlaybackTrack> tracks) {
  static_assert(std::endian::native == std::endian::little);
  Json actors = Json::array();
  std::string payload;
  for (const PlaybackTrack& track : tracks) {
    if (track.numbers().empty()) continue;
    actors.push_back(track.Header());
    payload.append(reinterpret_cast<const char*>(track.numbers().data()), track.numbers().size() * sizeof(float));
  }
  return Packet({{"motion", motion},
                 {"duration", Rounded(duration_s, 3)},
                 {"view", camera ? ViewOf(*camera) : Json()},
                 {"actors", actors}},
                payload);
}

}  // namespace driftless::console
