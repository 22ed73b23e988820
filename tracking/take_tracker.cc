#include "tracking/take_tracker.h"

#include <complex>

#include "motion/gaussian.h"
#include "tracking/fusion/path_solver.h"

namespace driftless {
namespace {

void SmoothCentres(std::span<Placement> path, double sigma_samples, int look_ahead) {
  std::vector<Eigen::Vector3d> centres;
  for (const Placement& placement : path) centres.push_back(placement.centre);
  centres = GaussianSmooth(centres, sigma_samples, look_ahead);
  for (std::size_t index = 0; index < path.size(); ++index) path[index].centre = centres[index];
}

}  // namespace

TakeTracker::TakeTracker(const Performance& performance, TimeOffset offset, FrameTracker frame_tracker,
                         const Camera& camera)
    : performance_(performance),
      offset_(offset),
      camera_position_(camera.PositionOnStage()),
      frame_tracker_(std::move(frame_tracker)) {}

void TakeTracker::AddFrame(const Segmenter& segmenter, VideoTime time) {
  if (!performance_.Covers(offset_.ToSuit(time))) return;
  ++frames_;
  AddSamplesUpTo(time);
  performance_.PoseAt(offset_.ToSuit(time), posed_);
  if (const auto fix = frame_tracker_.Track(segmenter, time, posed_, root_filter_.Predict(time))) {
    root_filter_.AddFix(*fix);
    fixes_.push_back(*fix);
  }
}

// A frame's pose lies between two samples, so the later one must have come. That sample is placed after the frame.
void TakeTracker::AddSamplesUpTo(VideoTime time) {
  const SuitRecording& suit = performance_.suit();
  for (int frame = suit.first_motion_frame + static_cast<int>(samples_.size());
       frame < suit.clip.frame_count() && (samples_.empty() || samples_.back().time < time); ++frame) {
    PlaceNewestSample();
    performance_.PoseAt(suit.clip.TimeOf(frame), posed_);
    samples_.push_back({offset_.ToVideo(suit.clip.TimeOf(frame)), posed_.centre_in_suit, posed_.Drop()});
    root_filter_.AddSample(samples_.back());
  }
}

void TakeTracker::PlaceNewestSample() {
  if (filtered_.size() == samples_.size()) return;
  const std::optional<Prediction> prediction = root_filter_.Predict(samples_.back().time);
  filtered_.push_back(prediction ? std::optional(prediction->placement) : std::nullopt);
}

void TakeTracker::AddToScale(std::size_t sample, const Placement& placement, DepthScale& scale) const {
  if (!WasJustSeen(fixes_, samples_[sample].time)) return;
  scale.Add(placement.centre.y() - samples_[sample].drop_m, performance_.suit().clip.frame_time_s());
}

TrackingSummary TakeTracker::Summary() const {
  TrackingSummary summary{.frames = frames_, .fixes = static_cast<int>(fixes_.size())};
  SuitTime last_seen = performance_.start();
  const auto note_gap_until = [&](SuitTime time) {
    if (ToSeconds(time - last_seen) > summary.longest_gap_s) {
      summary.longest_gap_start_s = ToSeconds(last_seen.time_since_epoch());
      summary.longest_gap_s = ToSeconds(time - last_seen);
    }
    last_seen = time;
  };
  std::complex<double> headings;
  for (const Fix& fix : fixes_) {
    summary.mean_agreement += fix.fit.agreement / summary.fixes;
    headings += std::polar(1.0, fix.fit.placement.heading_rad);
    note_gap_until(offset_.ToSuit(fix.time));
  }
  note_gap_until(performance_.end());
  summary.heading_rad = std::arg(headings);
  return summary;
}

std::vector<Placement> TakeTracker::CausalPath(double smoothing_s) {
  AddSamplesUpTo(VideoTime::max());
  PlaceNewestSample();
  const double frame_time_s = performance_.suit().clip.frame_time_s();
  DepthScale scale(camera_position_);
  std::vector<Placement> path;
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    path.push_back(filtered_[index].value_or(Placement{samples_[index].centre_in_suit}));
    if (!filtered_[index]) continue;
    AddToScale(index, path.back(), scale);
    path.back().centre = scale.Correct(path.back().centre, scale.Factor());
  }
  const auto unplaced = std::ranges::count_if(filtered_, std::logical_not());
  SmoothCentres(std::span(path).subspan(unplaced), smoothing_s / frame_time_s, 0);
  return path;
}

std::vector<Placement> TakeTracker::OfflinePath(double smoothing_s) {
  AddSamplesUpTo(VideoTime::max());
  const double frame_time_s = performance_.suit().clip.frame_time_s();
  std::vector<Placement> path = SolvePath(samples_, fixes_);
  DepthScale scale(camera_position_);
  for (std::size_t index = 0; index < path.size(); ++index) AddToScale(index, path[index], scale);
  const double factor = scale.Factor();
  for (Placement& placement : path) placement.centre = scale.Correct(placement.centre, factor);
  SmoothCentres(path, smoothing_s / frame_time_s, kUnlimitedLookAhead);
  return path;
}

Clip PlaceOnStage(const Performance& performance, const std::vector<Placement>& path) {
  Clip clip = performance.suit().clip;
  // Under a fixed reference node, it is the hips that carry the motion.
  const int hips = performance.suit().humanoid[Role::kHips];
  const int moved = clip.skeleton().joints[hips].channels.size() == 6 ? hips : 0;
  if (moved == 0) clip.CompleteRootChannels();
  PosedBody posed;
  int frame = performance.suit().first_motion_frame;
  for (const Placement& placement : path) {
    performance.PoseAt(clip.TimeOf(frame), posed);
    const Rigid3d body_from_suit{.translation = -posed.centre_in_suit};
    const Rigid3d parent_from_stage = posed.parent_from_joint[moved] * posed.suit_from_joint[moved].Inverse();
    clip.SetJoint(frame++, moved,
                  parent_from_stage * placement.StageFromBody() * body_from_suit * posed.suit_from_joint[moved]);
  }
  return clip;
}

}  // namespace driftless
