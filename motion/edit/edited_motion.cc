#include "motion/edit/edited_motion.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/numeric.h"
#include "motion/face_names.h"

namespace driftless {
namespace {

float Between(float from, float to, double share) { return std::lerp(from, to, static_cast<float>(share)); }
Grip Between(const Grip& from, const Grip& to, double share) { return BlendGrips(from, to, share); }

// Between frames too, and held beyond the ends. A shape that a clip lacks is at rest.
template <typename Value>
Value ValueAt(const std::vector<Value>& values, double frame) {
  if (values.empty()) return {};
  frame = std::clamp(frame, 0.0, static_cast<double>(values.size() - 1));
  const auto before = static_cast<std::size_t>(frame);
  return Between(values[before], values[std::min(before + 1, values.size() - 1)], frame - std::floor(frame));
}

// `step` frames after the middle of a seam.
template <typename Value>
Value ValueAtSeam(const std::vector<Value>& from, const std::vector<Value>& to, const Seam& seam, int reach, int step) {
  return Between(ValueAt(from, seam.leave + step), ValueAt(to, seam.enter + step), Smoothstep(-reach, reach, step));
}

template <typename Function>
auto ValuesOf(const Clip& clip, const Function& value_at) {
  std::vector<decltype(value_at(0))> values(clip.frame_count());
  for (int frame = 0; frame < clip.frame_count(); ++frame) values[frame] = value_at(frame);
  return values;
}

template <typename Value>
void JoinValues(const Clip& joined, const Seam& seam, int reach, const std::vector<Value>& next,
                std::vector<Value>& values) {
  values = ValuesOf(joined, [&](int frame) { return ValueAtSeam(values, next, seam, reach, frame - seam.leave); });
}

template <typename Value>
void LoopValues(const Clip& looped, const Seam& seam, int reach, std::vector<Value>& values) {
  const int cycle = seam.leave - seam.enter;
  values = ValuesOf(looped, [&](int frame) {
    return ValueAtSeam(values, values, seam, reach, (frame + cycle / 2) % cycle - cycle / 2);
  });
}

void AdvanceTimeCode(double frames, EditedMotion& motion) {
  if (motion.time_code) motion.time_code = TimeCodeAfter(*motion.time_code, frames * motion.body.clip.frame_time_s());
}

}  // namespace

bool DropRestFrame(EditedMotion& motion) {
  if (std::exchange(motion.body.first_motion_frame, 0) == 0) return false;
  motion.body.clip = motion.body.clip.Slice(1, motion.body.clip.frame_count());
  for (FaceTrack& track : motion.face) track.weights.erase(track.weights.begin());
  for (PropTrack& prop : motion.props) prop.grips.erase(prop.grips.begin());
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
  for (PropTrack& prop : motion.props) prop.grips.insert(prop.grips.begin(), Grip());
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
    track.weights = ValuesOf(timed, [&](int frame) { return ValueAt(track.weights, source_of(frame)); });
  for (PropTrack& prop : motion.props)
    prop.grips = ValuesOf(timed, [&](int frame) { return ValueAt(prop.grips, source_of(frame)); });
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
  for (FaceTrack& track : motion.face)
    JoinValues(joined, seam, reach, next_by_key[ShapeKey(track.name)].weights, track.weights);
  motion.body.clip = std::move(joined);
}

void LoopFace(Clip looped, const Seam& seam, int reach, EditedMotion& motion) {
  for (FaceTrack& track : motion.face) LoopValues(looped, seam, reach, track.weights);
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

void JoinProps(const Seam& seam, int reach, const std::vector<PropTrack>& next, EditedMotion& motion) {
  for (const PropTrack& later : next) {
    if (motion.props.size() < kMostActorProps && std::ranges::count(motion.props, later.name, &PropTrack::name) == 0)
      motion.props.push_back({later.name, {ValueAt(later.grips, seam.enter)}});
  }
  for (PropTrack& prop : motion.props) {
    const auto later = std::ranges::find(next, prop.name, &PropTrack::name);
    JoinValues(motion.body.clip, seam, reach,
               later != next.end() ? later->grips : std::vector{ValueAt(prop.grips, seam.leave)}, prop.grips);
  }
}

void LoopProps(const Seam& seam, int reach, EditedMotion& motion) {
  for (PropTrack& prop : motion.props) LoopValues(motion.body.clip, seam, reach, prop.grips);
}

void MirrorProps(std::vector<PropTrack>& props) {
  for (PropTrack& prop : props) {
    for (Grip& grip : prop.grips) grip = MirroredGrip(std::move(grip));
  }
}

}  // namespace driftless
