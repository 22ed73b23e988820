#include "tracking/take_tracker.h"

namespace driftless {

TakeTracker::TakeTracker(const Performance& performance, const TrackerOptions& options,
                         std::unique_ptr<ChamferBackend> backend, std::optional<double> heading_rad, Keeping keeping)
    : performance_(performance),
      tracker_(performance.body(), options, std::move(backend), heading_rad),
      keeps_sightings_(keeping != Keeping::kPoses),
      next_frame_(performance.suit().first_motion_frame) {
  // A faster camera makes the lists grow a few times.
  constexpr double kUsualRate = 60;
  const auto frames = static_cast<std::size_t>(kUsualRate * ToSeconds(performance.end() - performance.start())) + 1;
  fixes_.reserve(frames);
  if (keeps_sightings_) sightings_.reserve(frames);
  if (keeping != Keeping::kSightings) {
    clip_.emplace(performance.suit());
    placed_.reserve(performance.suit().clip.frame_count());
  }
  performance_.corrections(0) = tracker_.placer().applied();
}

void TakeTracker::AdvanceTo(VideoTime time) {
  frame_time_ = time;
  const SuitTime pose_time = tracker_.PoseTime(time);
  covers_frame_ = performance_.Covers(pose_time) && pose_time <= performance_.end() && tracker_.IsAhead(time);
  if (!covers_frame_) return;
  AddPosesUpTo(pose_time);
  tracker_.Expect(time, pose_time, performance_.PosesOf(performance_.EpochAt(pose_time)));
}

// A frame's pose lies between two of the suit's, so the later one must have come. That one is placed after the frame.
void TakeTracker::AddPosesUpTo(SuitTime time) {
  const SuitRecording& suit = performance_.suit();
  for (; next_frame_ < suit.clip.frame_count(); ++next_frame_) {
    const bool has_pose = next_frame_ > suit.first_motion_frame;
    if (has_pose && suit.clip.TimeOf(next_frame_ - 1) >= time) break;
    if (has_pose && clip_) placed_.push_back(tracker_.placer().filter().Place());
    performance_.Report(next_frame_, options().offset, reported_);
    tracker_.AddPose(reported_);
    epoch_ += reported_.begins_epoch ? 1 : 0;
    performance_.corrections(epoch_) = tracker_.placer().applied();
    if (clip_) clip_->Add(tracker_.body(), tracker_.placer().posed());
  }
}

void TakeTracker::AddSpheres(std::vector<Sphere>& on_stage) const {
  if (covers_frame_) tracker_.AddSpheres(on_stage);
}

void TakeTracker::Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch) {
  if (covers_frame_) tracker_.Plan(perception, others, batch);
}

void TakeTracker::Conclude(Perception& perception) {
  if (!covers_frame_) return;
  const std::optional<Fix> fix = tracker_.Conclude(perception, [&] { return performance_.PosesOf(epoch_); });
  if (tracker_.frame_tracker().skips_frame()) return;
  ++frames_;
  const Mask& mask = tracker_.frame_tracker().mask();
  if (keeps_sightings_)
    sightings_.push_back({frame_time_, mask.window.empty() ? PackedMask() : packer_.Pack(mask), fix});
  if (fix) fixes_.push_back(*fix);
}

Performance TakeTracker::Learnt() const {
  Performance learnt = performance_;
  learnt.Reshape(tracker_.placer().applied());
  return learnt;
}

Solution TakeTracker::Finish(double smoothing_s) {
  AddPosesUpTo(SuitTime::max());
  const RootFilter& filter = tracker_.placer().filter();
  placed_.push_back(filter.Place());
  Solution solution{performance_,
                    tracker_.calibrator().Sigmas(),
                    CorrectedOffset(options().offset, tracker_.calibrator().corrections()),
                    std::move(*clip_).PlaceOnStage(placed_, smoothing_s, 0),
                    Summarise(performance_, options().offset, fixes_, frames_),
                    std::move(sightings_)};
  solution.sigmas[Corrections::kScale] = filter.ScaleSigma();
  ApplyScale(placed_.back().scale, solution.performance);
  return solution;
}

}  // namespace driftless
