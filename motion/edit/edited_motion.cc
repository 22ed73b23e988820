#include "motion/edit/edited_motion.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/numeric.h"
#include "motion/face_names.h"

namespace driftless {
namespace {

// Between frames too, and held beyond the ends. A shape that a clip lacks is at rest.
float WeightAt(const std::vector<float>& weights, double frame) {
  if (weights.empty()) return 0;
  frame = std::clamp(frame, 0.0, static_cast<double>(weights.size() - 1));
  const auto before = static_cast<std::size_t>(frame);
  return std::lerp(weights[before], weights[std::min(before + 1, weights.size() - 1)],
                   static_cast<float>(frame - std::floor(frame)));
}

// `step` frames after the middle of a seam.
float WeightAtSeam(const std::vector<float>& from, const std::vector<float>& to, const Seam& seam, int reach,
                   int step) {
  return std::lerp(WeightAt(from, seam.leave + step), WeightAt(to, seam.enter + step),
                   static_cast<float>(Smoothstep(-reach, reach, step)));
}

std::vector<float> WeightsOf(const Clip& clip, const std::function<float(int)>& weight_at) {
  std::vector<float> weights(clip.frame_count());
  for (int frame = 0; frame < clip.frame_count(); ++frame) weights[frame] = weight_at(frame);
  return weights;
}

void AdvanceTimeCode(double frames, EditedMotion& motion) {
  if (motion.time_code) motion.time_code = TimeCodeAfter(*motion.time_code, frames * motion.body.clip.frame_time_s());
}

}  // namespace

bool DropRestFrame(EditedMotion& motion) {
  if (std::exchange(motion.body.first_motion_frame, 0) == 0) return false;
  motion.body.clip = motion.body.clip.Slice(1, motion.body.clip.frame_count());
  for (FaceTrack& track : motion.face) track.weights.erase(track.weights.begin());
  AdvanceTimeCode(1, motion);
  return true;
}

void AddRestFrame(EditedMotion& motion) {
  const Clip& clip = motion.body.clip;
  Clip rest = Clip::OfFrames(clip.skeleton(), clip.frame_time_s(), 1);
  rest.SetPose(0, motion.body.standing_pose);
  std::vector<double> values(rest.Values(0).begin(), rest.Values(0).end());
  values.reserve(values.size() * (clip.frame_count() + 1));
  for (int frame = 0; frame < clip.frame_count(); ++frame)
    std::ranges::copy(clip.Values(frame), std::back_inserter(values));
  motion.body.clip = Clip(clip.skeleton(), clip.frame_time_s(), std::move(values));
  motion.body.first_motion_frame = 1;
  for (FaceTrack& track : motion.face) track.weights.insert(track.weights.begin(), 0);
  AdvanceTimeCode(-1, motion);
}

void ChangeTiming(Clip timed, const std::function<Clip(const Clip&)>& edit, EditedMotion& motion) {
  std::vector<double> numbers(motion.body.clip.frame_count());
  std::iota(numbers.begin(), numbers.end(), 0);
  const Clip sources =
      edit(Clip({{{.channels = {Channel::kXposition}}}}, motion.body.clip.frame_time_s(), std::move(numbers)));
  // A loop is stretched a little, to end on a frame.
  const double stretch = (sources.frame_count() - 1.0) / std::max(timed.frame_count() - 1, 1);
  const auto source_of = [&](int frame) { return sources.Values(static_cast<int>(std::lround(stretch * frame)))[0]; };
  for (FaceTrack& track : motion.face)
    track.weights = WeightsOf(timed, [&](int frame) { return WeightAt(track.weights, source_of(frame)); });
  AdvanceTimeCode(sources.Values(0)[0], motion);
  motion.body.clip = std::move(timed);
}

void JoinFaces(Clip joined, const Seam& seam, int reach, const std::vector<FaceTrack>& next, EditedMotion& motion) {
  std::map<std::string, FaceTrack> next_by_key;
  for (const FaceTrack& track : next) next_by_key.emplace(ShapeKey(track.name), track);
  for (const FaceTrack& track : next) {
    const auto is_same = [&](const FaceTrack& own) { return ShapeKey(own.name) == ShapeKey(track.name); };
    if (std::ranges::none_of(motion.face, is_same)) motion.face.push_back({track.name});
  }
  for (FaceTrack& track : motion.face) {
    const std::vector<float>& later = next_by_key[ShapeKey(track.name)].weights;
    track.weights = WeightsOf(
        joined, [&](int frame) { return WeightAtSeam(track.weights, later, seam, reach, frame - seam.leave); });
  }
  motion.body.clip = std::move(joined);
}

void LoopFace(Clip looped, const Seam& seam, int reach, EditedMotion& motion) {
  const int cycle = seam.leave - seam.enter;
  for (FaceTrack& track : motion.face) {
    track.weights = WeightsOf(looped, [&](int frame) {
      return WeightAtSeam(track.weights, track.weights, seam, reach, (frame + cycle / 2) % cycle - cycle / 2);
    });
  }
  AdvanceTimeCode(seam.enter, motion);
  motion.body.clip = std::move(looped);
}

void MirrorFace(std::vector<FaceTrack>& face) {
  for (FaceTrack& track : face) {
    const std::string key = ShapeKey(track.name);
    if (key.ends_with("left")) track.name = key.substr(0, key.size() - 4) + "Right";
    if (key.ends_with("right")) track.name = key.substr(0, key.size() - 5) + "Left";
  }
}

}  // namespace driftless
