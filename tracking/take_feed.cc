#include "tracking/take_feed.h"

namespace driftless {

TakeFeed::TakeFeed(Performance performance, ActorTracker& tracker, Keeping keeping)
    : performance_(std::move(performance)),
      tracker_(tracker),
      keeps_sightings_(keeping != Keeping::kPoses),
      next_frame_(performance_.suit().first_motion_frame),
      next_placed_(next_frame_) {
  // A faster camera makes the lists grow a few times.
  constexpr double kUsualRate = 60;
  const auto frames = static_cast<std::size_t>(kUsualRate * ToSeconds(performance_.end() - performance_.start())) + 1;
  fixes_.reserve(frames);
  if (keeps_sightings_) sightings_.reserve(frames);
  if (keeping != Keeping::kSightings) {
    clip_.emplace(performance_.suit());
    placed_.reserve(performance_.suit().clip.frame_count());
  }
  tracker.OnPlaced([this] { KeepPlaced(); });
}

void TakeFeed::AddPosesUpTo(VideoTime time) {
  const std::deque<SharedPose>& poses = tracker_.history().poses();
  while (next_frame_ < performance_.suit().clip.frame_count() && (poses.empty() || poses.back()->time < time))
    tracker_.AddPose(std::make_shared<const ReportedPose>(performance_.Report(next_frame_++, offset())));
}

void TakeFeed::KeepCorrections() {
  if (std::exchange(lessons_, tracker_.lessons()) != tracker_.lessons())
    history_.push_back({performance_.suit().clip.TimeOf(next_placed_), tracker_.problem().corrections()});
}

void TakeFeed::KeepPlaced() {
  KeepCorrections();
  ++next_placed_;
  if (!clip_) return;
  clip_->Add(tracker_.subject().body, tracker_.placer().posed());
  placed_.push_back(tracker_.placer().Place());
}

void TakeFeed::BeforeFrame(VideoTime time) {
  // The clock may be corrected by this much before the frame is looked at, or as it is learnt from.
  constexpr Duration kAhead = std::chrono::milliseconds(50);
  AddPosesUpTo(tracker_.PoseTime(time) + kAhead);
}

void TakeFeed::AfterFrame(int camera, VideoTime time) {
  if (!tracker_.has_looked()) return;
  KeepCorrections();
  ++frames_;
  const Mask& mask = tracker_.frame_tracker().mask();
  if (keeps_sightings_)
    sightings_.push_back({time, mask.window.empty() ? PackedMask() : packer_.Pack(mask), tracker_.fix(), camera});
  if (tracker_.fix()) fixes_.push_back(*tracker_.fix());
}

FirstPass TakeFeed::FinishFirstPass() {
  AddPosesUpTo(VideoTime::max());
  tracker_.Flush();
  performance_.Correct(std::move(history_));
  return {std::move(performance_), offset(), std::move(sightings_)};
}

Solution TakeFeed::Finish(std::vector<CameraPath> cameras, double smoothing_s) {
  FirstPass pass = FinishFirstPass();
  Problem& problem = tracker_.problem();
  problem.Solve(true);
  ApplyScale(problem.scale(), pass.performance);
  for (int camera = 0; camera < std::ssize(cameras); ++camera)
    cameras[camera] = problem.Estimated(camera, cameras[camera]);
  const TrackingSummary summary = Summarise(pass.performance, pass.offset, fixes_, frames_);
  return {std::move(pass.performance),
          problem.Sigmas(),
          std::move(cameras),
          CorrectedOffset(pass.offset, problem.corrections()),
          std::move(*clip_).PlaceOnStage(placed_, smoothing_s, 0),
          summary,
          std::move(pass.sightings)};
}

}  // namespace driftless
