#include "tracking/acquisition/delay_search.h"

#include <algorithm>
#include <utility>

#include "tracking/acquisition/delay_range.h"
#include "tracking/acquisition/recent_motion.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeyFrames = 14;
constexpr Duration kKeyFrameInterval = 110ms;
constexpr Duration kLongestStretch = kDelayHistory - kMostDelay - 500ms;
constexpr Duration kLongestPause = 30s;

constexpr Duration kSameDelay = 40ms;
constexpr double kLikenessToChange = 0.03;

}  // namespace

DelayAnswer Answer(const DelayQuestion& question) {
  const RecentMotion motion(question.suit, question.history, question.key_frames.front().time - kMostDelay);
  const VideoTime start = motion.start;
  const Performance performance(motion.suit, Coverage::kWholeBody);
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

bool DelaySearch::IsGathering(VideoTime time) const {
  return !starts_resting_ && !is_asked_ && time >= rest_end_ && key_frames_.size() < kKeyFrames;
}

void DelaySearch::Watch(const Perception& perception, const PoseHistory& history,
                        const std::function<const std::deque<Person>&()>& look) {
  const VideoTime time = now_ = perception.frame().time;
  if (std::exchange(starts_resting_, false)) rest_end_ = time + kLongestPause;
  std::erase_if(key_frames_, [&](const KeyFrame& frame) { return time - frame.time > kLongestStretch; });
  if (!IsGathering(time) || time < next_look_ || !IsMoving(humanoid_, history, time)) return;
  // On a grid, so that one look at a frame serves all actors.
  next_look_ = VideoTime((time.time_since_epoch() / kKeyFrameInterval + 1) * kKeyFrameInterval);
  std::vector<SightLines> people = SightLinesOf(look(), perception.camera());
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
  rest_end_ = now_ + pause_;
  pause_ = std::min(pause_ + pause_ / 2 + 500ms, kLongestPause);
  return true;
}

void DelaySearch::Restart() {
  key_frames_.clear();
  is_overtaken_ = true;
  pause_ = {};
  starts_resting_ = false;
  rest_end_ = VideoTime::min();
}

}  // namespace driftless
