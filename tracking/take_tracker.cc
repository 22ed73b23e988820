#include "tracking/take_tracker.h"

namespace driftless {

TakeTracker::TakeTracker(const Performance& performance, const TrackerOptions& options,
                         std::unique_ptr<ChamferBackend> backend, std::optional<double> heading_rad,
                         bool keeps_sightings)
    : performance_(performance),
      tracker_(performance.body(), options, std::move(backend), heading_rad),
      next_frame_(performance.suit().first_motion_frame) {
  // A faster camera makes the lists grow a few times.
  constexpr double kUsualRate = 60;
  const auto frames = static_cast<std::size_t>(kUsualRate * ToSeconds(performance.end() - performance.start())) + 1;
  fixes_.reserve(frames);
  if (keeps_sightings) {
    sightings_.reserve(frames);
  } else {
    clip_.emplace(performance.suit());
    placed_.reserve(performance.suit().clip.frame_count());
  }
  performance_.corrections(0) = tracker_.placer().applied();
}

void TakeTracker::AdvanceTo(VideoTime time) {
  frame_time_ = time;
  const SuitTime pose_time = tracker_.PoseTime(time);
  covers_frame_ = performance_.Covers(pose_time) && pose_time <= performance_.end() && tracker_.IsAhead(time);
  window_ = {};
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

void TakeTracker::Plan(const Segmenter& segmenter, std::span<const Sphere> others, FitBatch& batch) {
  if (covers_frame_) tracker_.Plan(segmenter, others, batch);
}

void TakeTracker::Conclude(const Segmenter& segmenter) {
  if (!covers_frame_) return;
  ++frames_;
  const std::optional<Fix> fix =
      tracker_.Conclude(segmenter, [&] { return performance_.PosesOf(epoch_); }, Searching::kAtOnce);
  const Mask& mask = tracker_.frame_tracker().mask();
  if (!clip_) {
    // A search's fix lies outside the mask around the prediction.
    const bool has_mask = !mask.window.empty() && !(fix && fix->is_fresh_start);
    sightings_.push_back({frame_time_, has_mask ? packer_.Pack(mask) : PackedMask(), fix});
  }
  if (!fix) return;
  fixes_.push_back(*fix);
  window_ = mask.window;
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
  Solution solution{performance_, tracker_.calibrator().Sigmas(),
                    CorrectedOffset(options().offset, tracker_.calibrator().corrections()),
                    std::move(*clip_).PlaceOnStage(placed_, smoothing_s, 0),
                    Summarise(performance_, options().offset, fixes_, frames_)};
  solution.sigmas[Corrections::kScale] = filter.ScaleSigma();
  ApplyScale(placed_.back().scale, solution.performance);
  return solution;
}

}  // namespace driftless
