#include "tracking/body/performance.h"

#include <algorithm>

namespace driftless {

Performance::Performance(const SuitRecording& suit, Coverage coverage, Screening screening)
    : suit_(&suit),
      body_(suit, coverage),
      epochs_(std::move(screening.epochs)),
      marks_(std::move(screening.marks)),
      history_{{start(), body_.NoCorrections()}} {}

void Performance::Correct(std::vector<TimedCorrections> history) {
  history_ = std::move(history);
  body_.Reshape(corrections());
}

Corrections Performance::CorrectionsAt(SuitTime time) const {
  const auto after = std::ranges::upper_bound(history_.begin() + 1, history_.end(), time, {}, &TimedCorrections::time);
  TimedCorrections before = after[-1];
  if (after != history_.end() && time > before.time && EpochAt(after->time) == EpochAt(before.time)) {
    const double share = ToSeconds(time - before.time) / ToSeconds(after->time - before.time);
    before.corrections.values += share * (after->corrections.values - before.corrections.values);
  }
  return std::move(before.corrections);
}

bool Performance::IsHeld(SuitTime time) const {
  const auto frame = std::lround(ToSeconds(time.time_since_epoch()) / suit_->clip.frame_time_s());
  return frame >= 0 && frame < std::ssize(marks_) && marks_[frame].is_held;
}

std::size_t Performance::SampleAt(SuitTime time) const {
  return std::lround(ToSeconds(std::clamp(time, start(), end()) - start()) / suit_->clip.frame_time_s());
}

int Performance::EpochAt(SuitTime time) const {
  const auto start_of = [&](const SuitEpoch& epoch) { return suit_->clip.TimeOf(epoch.first_frame); };
  return std::max(0, static_cast<int>(std::ranges::upper_bound(epochs_, time, {}, start_of) - epochs_.begin()) - 1);
}

ReportedPose Performance::Report(int frame, TimeOffset offset) const {
  const SuitTime time = suit_->clip.TimeOf(frame);
  const int epoch = EpochAt(time);
  ReportedPose reported;
  reported.time = offset.ToVideo(time);
  reported.dt_s = frame == suit_->first_motion_frame ? 0 : suit_->clip.frame_time_s();
  reported.begins_epoch = epoch > 0 && epochs_[epoch].first_frame == frame;
  reported.is_held = marks_[frame].is_held;
  reported.doubts_heading = marks_[frame].doubts_heading;
  ReportedAt(epoch, time, reported.pose);
  return reported;
}

void Performance::PoseAt(SuitTime time, PosedBody& posed) const {
  ReportedAt(EpochAt(time), time, posed.parent_from_joint);
  body_.CorrectAndApply(CorrectionsAt(time), posed);
}

void Performance::ReportedAt(int epoch, SuitTime time, Pose& pose) const {
  const Clip& clip = suit_->clip;
  // Nothing lies between two calibrations, so the frames at an epoch's ends are taken as they are.
  const int last_frame = (epoch + 1 < std::ssize(epochs_) ? epochs_[epoch + 1].first_frame : clip.frame_count()) - 1;
  if (time <= clip.TimeOf(epochs_[epoch].first_frame)) {
    clip.GetPose(epochs_[epoch].first_frame, pose);
  } else if (time >= clip.TimeOf(last_frame)) {
    clip.GetPose(last_frame, pose);
  } else {
    clip.SamplePose(time, pose);
  }
  if (epoch > 0) {
    const int hips = suit_->humanoid[Role::kHips];
    Rigid3d suit_from_parent;
    for (int above = clip.skeleton().joints[hips].parent; above >= 0; above = clip.skeleton().joints[above].parent) {
      suit_from_parent = pose[above] * suit_from_parent;
    }
    pose[hips] = suit_from_parent.Inverse() * epochs_[epoch].steady_from_reported * suit_from_parent * pose[hips];
  }
}

Placement Performance::PlacementAt(SuitTime time, std::span<const Placement> path) const {
  const double frame = std::clamp<double>(ToSeconds(time - start()) / suit_->clip.frame_time_s(), 0, path.size() - 1);
  const Placement& before = path[static_cast<std::size_t>(frame)];
  const Placement& after = path[static_cast<std::size_t>(std::ceil(frame))];
  const double share = frame - std::floor(frame);
  return {before.centre + share * (after.centre - before.centre),
          before.heading_rad + share * TurnBetween(before.heading_rad, after.heading_rad)};
}

}  // namespace driftless
