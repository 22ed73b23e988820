#include "processing/recorded_tracks.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "motion/rig/rigged_clip.h"

namespace driftless {

double ShareOfGap(double since_s, double gap_s, double frame_time_s) {
  // A stamp's rounding is no reason to blend.
  const double near_s = std::min(0.001, gap_s / 2);
  const bool holds = gap_s > kLongestBridgedS;
  if (since_s > gap_s - (holds ? frame_time_s / 2 : near_s)) return 1;
  return holds || since_s <= near_s ? 0 : since_s / gap_s;
}

std::vector<float> FaceResampler::WeightsOf(const std::vector<BlendShape>& face) {
  std::vector<float> weights(tracks_.size());
  for (const BlendShape& shape : face) {
    if (const auto known = track_named_.find(shape.name); known != track_named_.end()) {
      weights[known->second] = shape.weight;
    } else if (tracks_.size() < kMostFaceTracks) {
      track_named_[shape.name] = tracks_.size();
      tracks_.push_back({shape.name, std::vector<float>(frame_count_)});
      weights.push_back(shape.weight);
    } else {
      lacks_shapes_ = true;
    }
  }
  return weights;
}

void FaceResampler::Add(double time_s, const std::vector<BlendShape>& face) {
  if (face.empty()) return;
  std::vector<float> weights = WeightsOf(face);
  if (!last_time_s_ && time_s <= kLongestBridgedS) last_weights_ = weights;
  last_weights_.resize(weights.size());
  const double from_s = last_time_s_.value_or(0);
  for (; next_frame_ < frame_count_ && next_frame_ * frame_time_s_ <= time_s; ++next_frame_) {
    const double share = ShareOfGap(next_frame_ * frame_time_s_ - from_s, time_s - from_s, frame_time_s_);
    for (std::size_t shape = 0; shape < tracks_.size(); ++shape) {
      tracks_[shape].weights[next_frame_] = std::lerp(last_weights_[shape], weights[shape], static_cast<float>(share));
    }
  }
  last_time_s_ = time_s;
  last_weights_ = std::move(weights);
}

std::vector<FaceTrack> FaceResampler::Finish() {
  for (std::size_t shape = 0; shape < tracks_.size(); ++shape) {
    std::vector<float>& weights = tracks_[shape].weights;
    std::fill(weights.begin() + next_frame_, weights.end(), last_weights_[shape]);
  }
  return std::move(tracks_);
}

void PropResampler::Add(double time_s, const ActorPose& sample) {
  for (const Prop& prop : sample.props) {
    const std::size_t index = std::ranges::find(tracks_, prop.name, &PropTrack::name) - tracks_.begin();
    if (index == kMostActorProps) {
      lacks_props_ = true;
      continue;
    }
    Last now{time_s, GripOf(*sample.rig, sample.pose, prop.world_from_prop)};
    if (index == tracks_.size()) {
      tracks_.push_back({prop.name});
      last_.push_back({0, now.grip});
    }
    std::vector<Grip>& grips = tracks_[index].grips;
    Last& last = last_[index];
    for (auto frame = static_cast<int>(grips.size()); frame < frame_count_ && frame * frame_time_s_ <= time_s;
         ++frame) {
      const double share = ShareOfGap(frame * frame_time_s_ - last.time_s, time_s - last.time_s, frame_time_s_);
      grips.push_back(BlendGrips(last.grip, now.grip, share));
    }
    last = std::move(now);
  }
}

std::vector<PropTrack> PropResampler::Finish(const Rig& rig, const SuitRecording& suit) {
  if (tracks_.empty()) return {};
  for (std::size_t prop = 0; prop < tracks_.size(); ++prop) tracks_[prop].grips.resize(frame_count_, last_[prop].grip);
  // A clip's rig straightens arms that a stream's may let hang a little.
  const RiggedClip rigged(suit);
  Pose as_streamed, pose;
  for (int frame = 0; frame < frame_count_; ++frame) {
    suit.clip.GetPose(frame, as_streamed);
    rigged.GetPose(frame, pose);
    for (PropTrack& track : tracks_)
      track.grips[frame] = GripOf(*rigged.rig(), pose, PlaceGrip(rig, as_streamed, track.grips[frame]));
  }
  return std::move(tracks_);
}

void TimeCodeResampler::CountUpTo(int end_frame) {
  for (auto frame = static_cast<int>(codes_.size()); frame < std::min(end_frame, frame_count_); ++frame) {
    codes_.push_back(TimeCodeAfter(*last_, frame * frame_time_s_ - last_began_s_));
  }
}

void TimeCodeResampler::Add(double time_s, const std::optional<TimeCode>& code) {
  if (!code) return;
  const auto frame = static_cast<int>(std::lround(time_s / frame_time_s_));
  const double frame_s = frame * frame_time_s_;
  if (last_) CountUpTo(frame);
  // A label that has stood for longer than it lasts belongs to a clock that was stopped.
  if (code != last_ || (frame_s - last_began_s_) * code->frame_rate > 0.999) last_began_s_ = frame_s;
  last_ = code;
  CountUpTo(frame);
  if (std::ssize(codes_) == frame && frame < frame_count_) codes_.push_back(*code);
}

std::vector<TimeCode> TimeCodeResampler::Finish() {
  if (last_) CountUpTo(frame_count_);
  return std::move(codes_);
}

}  // namespace driftless
