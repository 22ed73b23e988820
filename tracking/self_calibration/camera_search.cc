#include "tracking/self_calibration/camera_search.h"

#include <utility>

#include "tracking/acquisition/delay_range.h"
#include "tracking/acquisition/recent_motion.h"
#include "tracking/estimation/noise.h"
#include "tracking/self_calibration/rough_path.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kGlimpsesWanted = 40;
constexpr Duration kGlimpseInterval = 200ms;
constexpr Duration kLongestWatch = 40s;
constexpr Duration kTrailStep = 14ms;
constexpr double kFalseShiftMPerRad = 3;  // By which a pan seems to carry a camera whose lens is guessed.
constexpr std::size_t kFewestPlaces = 15;

std::vector<RoughPlace> TrackedPath(const Trail& trail, const Performance& performance, TimeOffset offset) {
  std::vector<RoughPlace> path;
  for (const auto& [time, placement] : trail.places) {
    RoughPlace place{.time = offset.ToSuit(time), .placement = placement};
    if (!performance.Covers(place.time)) continue;
    performance.PoseAt(place.time, place.posed);
    path.push_back(std::move(place));
  }
  return path;
}

}  // namespace

void Trail::Extend(const PoseHistory& recent) {
  const auto last = [&] { return history.poses().empty() ? VideoTime::min() : history.poses().back()->time; };
  for (std::size_t index = recent.FirstAfter(last()); index < recent.poses().size(); ++index) {
    const SharedPose& pose = recent.poses()[index];
    if (pose->begins_epoch || pose->time >= last() + kTrailStep) history.Add(pose);
  }
  if (history.poses().empty()) return;
  const VideoTime oldest = last() - kLongestWatch - kMostDelay;
  history.ForgetBefore(oldest);
  places.erase(places.begin(), places.lower_bound(oldest));
}

std::optional<CameraAnswer> Answer(CameraQuestion question) {
  std::deque<RecentMotion> motions;
  std::deque<Performance> performances;
  std::vector<SoughtActor> actors;
  for (const Trail& trail : question.trails) {
    const RecentMotion& motion =
        motions.emplace_back(trail.suit, trail.history, question.glimpses.front().time - kMostDelay);
    actors.push_back({&performances.emplace_back(motion.suit, Coverage::kWholeBody),
                      {motion.start + kLeastDelay, motion.start + kMostDelay}});
  }
  const std::optional<FoundCamera> found = FindCamera(question.glimpses, question.guess, actors);
  if (!found) return std::nullopt;
  std::vector<KeyFrame> key_frames;
  key_frames.reserve(question.glimpses.size());
  for (const Glimpse& glimpse : question.glimpses) key_frames.push_back(glimpse.AsKeyFrame(found->camera));
  for (std::size_t index = 0; index < actors.size(); ++index) {
    const std::optional<AlignmentResult> result = FindAlignment(key_frames, performances[index], actors[index].range);
    if (!result || result->verdict == Verdict::kMismatch) continue;
    const std::vector<RoughPlace> path =
        RoughPath(question.glimpses, found->camera, performances[index], result->alignment);
    const std::vector<RoughPlace> tracked =
        TrackedPath(question.trails[index], performances[index], {motions[index].start});
    if (path.empty() || (tracked.empty() && !question.sets_origin)) continue;
    const Rigid3d onto_stage =
        question.sets_origin ? FirstPlace(path).StageFromBody().Inverse() : OntoOther(path, tracked).StageFromBody();
    Camera camera = question.glimpses.back().move.Of(found->camera).OnMovedStage(onto_stage);
    if (!question.sets_origin) LoosenPlace(kNoise.placed_camera_rad, camera);
    return CameraAnswer{camera, question.trails[index].actor,
                        result->alignment.offset.suit_start - motions[index].start};
  }
  return std::nullopt;
}

void CameraSearch::Watch(Perception& perception, std::span<const Trail* const> trails) {
  const VideoTime time = perception.frame().time;
  if (!glimpses_.empty() && time - glimpses_.front().time > kLongestWatch) glimpses_.clear();
  // The camera may still be being set up.
  const CameraMove& move = perception.move();
  const double shift_m = move.moved_from_calibrated.translation.norm();
  if (move.is_lost || (move.IsCarried() && shift_m > kFalseShiftMPerRad * move.TurnRad()) ||
      (glimpses_.empty() && shift_m + move.TurnRad() > 0)) {
    glimpses_.clear();
    return perception.Rewind(guess_.camera);
  }
  const auto is_moving = [&](const Trail* it) { return IsMoving(it->suit.humanoid, it->history, time); };
  if (time < next_look_ || glimpses_.size() == kGlimpsesWanted || std::ranges::none_of(trails, is_moving)) return;
  next_look_ = time + kGlimpseInterval;
  perception.FindPeople();
  AddGlimpse(perception, true, glimpses_);
  if (glimpses_.size() == kGlimpsesWanted) perception.Rewind(guess_.camera);
}

double CameraSearch::progress() const { return static_cast<double>(glimpses_.size()) / kGlimpsesWanted; }

std::optional<CameraQuestion> CameraSearch::TakeQuestion(std::span<const Trail* const> trails, bool sets_origin) {
  if (glimpses_.size() < kGlimpsesWanted) return std::nullopt;
  std::vector<Trail> useful;
  for (const Trail* trail : trails) {
    if (!trail->history.poses().empty() && (sets_origin || trail->places.size() >= kFewestPlaces))
      useful.push_back(*trail);
  }
  if (useful.empty()) return std::nullopt;
  return CameraQuestion{guess_, std::exchange(glimpses_, {}), std::move(useful), sets_origin};
}

}  // namespace driftless
