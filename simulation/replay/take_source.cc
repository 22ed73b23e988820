#include "simulation/replay/take_source.h"

#include <algorithm>
#include <utility>

#include "motion/skeleton.h"

namespace driftless {

std::vector<std::string> PlayableNames(const TakeSummary& summary, bool plays_live) {
  std::vector<std::string> names;
  for (const ActorSummary& actor : summary.actors) {
    const long poses = plays_live ? actor.live_poses : actor.suit_samples;
    if (poses > 0 && std::ranges::count(names, actor.actor.name) == 0) names.push_back(actor.actor.name);
  }
  return names;
}

TakeSource::TakeSource(std::shared_ptr<const TakeReader> take, TakeSourceOptions options)
    : take_(std::move(take)), options_(std::move(options)) {
  Rewind();
  if (options_.rate_hz) before_ = after_ = NextRecorded();
}

std::optional<TimedPose> TakeSource::Next() {
  std::optional<TimedPose> pose = options_.rate_hz ? NextResampled() : NextRecorded();
  if (!pose) return std::nullopt;
  pose->actor.id = options_.id;
  pose->actor.name = options_.name;
  pose->actor.stamp = {SenderStamp::Unit::kSeconds, ToSeconds(pose->time)};
  return pose;
}

void TakeSource::Rewind() {
  if (options_.plays_live) {
    records_ = take_->LiveRecords();
    return;
  }
  records_ = [samples = take_->SuitRecords()]() -> std::optional<LiveRecord> {
    std::optional<SuitRecord> sample = samples();
    if (!sample) return std::nullopt;
    return LiveRecord{sample->time, std::move(sample->actor)};
  };
}

std::optional<TimedPose> TakeSource::NextRecorded() {
  constexpr Duration kPauseBetweenLoops = std::chrono::milliseconds(20);
  for (bool may_rewind = options_.loops;; may_rewind = false) {
    for (std::optional<LiveRecord> record = records_(); record; record = records_()) {
      if (record->actor.name != options_.recorded_name) continue;
      return TimedPose{loop_start_ + record->time.time_since_epoch(), std::move(record->actor)};
    }
    if (!may_rewind) return std::nullopt;
    loop_start_ += take_->summary().duration + kPauseBetweenLoops;
    Rewind();
  }
}

std::optional<TimedPose> TakeSource::NextResampled() {
  constexpr Duration kLongestBridged = std::chrono::seconds(1);
  while (before_ && after_) {
    const Duration time = FromSeconds(static_cast<double>(next_sample_) / *options_.rate_hz);
    if (time > after_->time) {
      before_ = std::exchange(after_, NextRecorded());
      continue;
    }
    const Duration gap = after_->time - before_->time;
    if (time == after_->time) {
      ++next_sample_;
      return after_;
    }
    // Where the suit was silent, so is the replay.
    if (time < before_->time || gap > kLongestBridged) {
      next_sample_ = std::max(next_sample_ + 1, static_cast<long>(ToSeconds(after_->time) * *options_.rate_hz));
      continue;
    }
    ++next_sample_;
    TimedPose pose{time, before_->actor};
    const bool begins_loop = before_->time < loop_start_;
    if (before_->actor.rig == after_->actor.rig && !begins_loop) {
      const double share = ToSeconds(time - before_->time) / ToSeconds(gap);
      BlendTowards(after_->actor.pose, share, pose.actor.pose);
      for (Prop& prop : pose.actor.props) {
        const auto later = std::ranges::find(after_->actor.props, prop.name, &Prop::name);
        if (later != after_->actor.props.end()) BlendTowards(later->world_from_prop, share, prop.world_from_prop);
      }
    }
    return pose;
  }
  return std::nullopt;
}

}  // namespace driftless
