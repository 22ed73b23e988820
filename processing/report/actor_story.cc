#include "processing/report/actor_story.h"

#include <algorithm>

namespace driftless::report {

ActorStory::ActorStory(const SolvedActor& solved)
    : actor(solved),
      records(MotionRecords(solved)),
      stretches(FindStretches(records, solved.clip.frame_time_s())),
      distrusted(records.size()) {
  for (const Stretch& stretch : stretches) {
    std::fill(distrusted.begin() + stretch.first, distrusted.begin() + stretch.last + 1, true);
  }
  const auto tracked = std::ranges::find(actor.statuses, TrackingState::kTracking, &PoseStatus::state);
  if (tracked != actor.statuses.end()) start = static_cast<int>(tracked - actor.statuses.begin());
  const Eigen::Quaterniond stage_from_suit = HeadingRotation(actor.path[start].heading_rad);
  for (const FrameRecord& record : records) {
    suit_path.emplace_back(records[start].root + stage_from_suit * (record.suit_root - records[start].suit_root));
  }
}

}  // namespace driftless::report
