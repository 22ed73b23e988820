#pragma once

#include <list>

#include "processing/actor.h"
#include "processing/camera_input.h"
#include "tracking/self_calibration/rough_path.h"

namespace driftless {

// Looks for each actor's performance in one video, and first for the camera if its pose is not given.
class VideoSurvey {
 public:
  // Both must outlive this. The actors' offsets are the first video's.
  VideoSurvey(CameraInput& camera, const std::list<Actor>& actors, bool is_first);

  // Of the frame that the camera's perception holds. Unless it `may_look`, it makes do with those who have been seen.
  // Returns whether it needs later frames.
  bool AddFrame(bool may_look);
  void Finish();

  CameraInput& camera() const { return camera_; }
  bool saw_frames(const Actor& actor) const { return sought_[actor.index].survey->saw_frames(); }
  const std::optional<AlignmentResult>& result(const Actor& actor) const { return sought_[actor.index].result; }
  bool Shows(const Actor& actor) const { return result(actor) && result(actor)->verdict != Verdict::kMismatch; }
  // Empty unless it shows them.
  std::vector<RoughPlace> PathOf(const Actor& actor) const;
  // For a camera whose pose is taken from another's.
  void MoveStage(const Placement& new_from_old);

 private:
  struct Sought {
    const Performance* performance;
    OffsetRange range;
    std::optional<Survey> survey;
    std::optional<AlignmentResult> result;
  };

  void Start();
  void FindTheCamera();

  CameraInput& camera_;
  std::vector<Sought> sought_;
  std::vector<Glimpse> glimpses_;
  bool has_found_camera_ = false;
};

// Puts all videos on the first one's clock, and all cameras on one stage: a given one's, or else with the first actor
// about at its origin. Each survey is finished, and shows an actor. Throws InputError.
void JoinSurveys(std::span<VideoSurvey> surveys, const std::list<Actor>& actors);

}  // namespace driftless
