#include "tracking/acquisition/delay_search.h"

#include <algorithm>
#include <utility>

#include "tracking/acquisition/delay_range.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeyFrames = 14;
constexpr Duration kKeyFrameInterval = 110ms;
constexpr Duration kLongestStretch = kDelayHistory - kMostDelay - 500ms;
constexpr Duration kLongestPause = 30s;
// Only motion tells the time: some bone must turn by this much in this long.
constexpr double kTellingTurnRad = 0.15;
constexpr Duration kTellingTime = 300ms;

constexpr double kResampledStepS = 0.0125;
constexpr Duration kSameDelay = 40ms;
constexpr double kLikenessToChange = 0.03;

Clip Resample(const PoseHistory& history, const Skeleton& skeleton, VideoTime start) {
  const int frames = 1 + static_cast<int>(ToSeconds(history.poses().back()->time - start) / kResampledStepS);
  Clip clip = Clip::OfFrames(skeleton, kResampledStepS, frames);
  Pose pose;
  for (int frame = 0; frame < frames; ++frame) {
    history.PoseAt(TimeOffset{start}.ToVideo(clip.TimeOf(frame)), pose);
    clip.SetPose(frame, pose);
  }
  return clip;
}

}  // namespace

DelayAnswer Answer(const DelayQuestion& question) {
  const std::deque<SharedPose>& poses = question.history.poses();
  VideoTime start = std::clamp(question.key_frames.front().time - kMostDelay, poses.front()->time, poses.back()->time);
  for (const SharedPose& pose : poses) {
    if (pose->begins_epoch) start = std::max(start, pose->time);
  }
  SuitRecording suit = question.suit;
  suit.clip = Resample(question.history, suit.clip.skeleton(), start);
  const Performance performance(suit, Coverage::kWholeBody);
  const auto search = [&](Duration least, Duration most) {
    return FindAlignment(question.key_frames, performance, {start + least, start + most});
  };

  const std::optional<AlignmentResult> best = search(kLeastDelay, kMostDelay);
  if (!best || best->verdict == Verdict::kMismatch) return {};
  DelayAnswer answer{DelayAnswer::Kind::kAsBelieved, best->alignment.offset.suit_start - start,
                     best->alignment.heading_rad};
  if (std::chrono::abs(answer.delay - question.believed_delay) < kSameDelay) return answer;
  // A stride repeats itself, so another delay must fit plainly better.
  const std::optional<AlignmentResult> believed = search(question.believed_delay, question.believed_delay);
  if (believed && best->likeness < believed->likeness + kLikenessToChange) return {};
  answer.kind = DelayAnswer::Kind::kAnother;
  return answer;
}

bool DelaySearch::IsMoving(const PoseHistory& history) const {
  if (history.poses().empty() || history.poses().back()->time < now_ - kMostDelay) return false;
  const ReportedPose& newest = *history.poses().back();
  const ReportedPose& earlier = *history.poses()[history.FirstAfter(newest.time - kTellingTime)];
  return std::ranges::any_of(humanoid_.joints, [&](int joint) {
    return joint != Humanoid::kAbsent &&
           newest.pose[joint].rotation.angularDistance(earlier.pose[joint].rotation) > kTellingTurnRad;
  });
}

void DelaySearch::Watch(Perception& perception, const Camera& camera, VideoTime time, const PoseHistory& history) {
  now_ = time;
  std::erase_if(key_frames_, [&](const KeyFrame& frame) { return time - frame.time > kLongestStretch; });
  if (is_asked_ || time < next_look_ || key_frames_.size() == kKeyFrames || !IsMoving(history)) return;
  // On a grid, so that one look at a frame serves all actors.
  next_look_ = VideoTime((time.time_since_epoch() / kKeyFrameInterval + 1) * kKeyFrameInterval);
  std::vector<SightLines> people = SightLinesOf(perception.FindPeople(), camera);
  if (!people.empty()) key_frames_.push_back({time, std::move(people)});
}

std::optional<std::vector<KeyFrame>> DelaySearch::TakeKeyFrames() {
  if (key_frames_.size() < kKeyFrames) return std::nullopt;
  is_asked_ = true;
  is_overtaken_ = false;
  return std::exchange(key_frames_, {});
}

bool DelaySearch::Conclude(const DelayAnswer& answer) {
  is_asked_ = false;
  if (is_overtaken_) return false;
  if (answer.kind == DelayAnswer::Kind::kAsBelieved) pause_ = kLongestPause;
  if (answer.kind == DelayAnswer::Kind::kAnother) pause_ = {};
  next_look_ = now_ + pause_;
  pause_ = std::min(pause_ + pause_ / 2 + 500ms, kLongestPause);
  return true;
}

void DelaySearch::Restart() {
  key_frames_.clear();
  is_overtaken_ = true;
  pause_ = {};
  next_look_ = VideoTime::min();
}

}  // namespace driftless
