#pragma once

#include <future>

#include "drivers/cameras/live/camera_feed.h"
#include "server/live/stage_view.h"
#include "server/record/recorder.h"
#include "tracking/self_calibration/camera_search.h"

namespace driftless {

// One camera on the tracker's thread: its frames, its stage and, while it has no pose, the search for one.
class LiveView {
 public:
  // Frames are timed from `origin`. `recorder` must outlive this. Throws InputError.
  LiveView(const CameraConfig& config, int index, ServerTime origin, const LogSink& log, Recorder& recorder,
           NetworkMaker make_network);

  CameraFeed& feed() { return feed_; }
  StageView& stage() { return stage_; }
  const StageView& stage() const { return stage_; }
  // Once for each time that the camera has opened.
  bool HasReconnected();
  // As StageView's.
  bool SetFrame(const FrameView& frame, std::size_t actor_count);

  // For each such frame while it is not placed.
  void Watch(std::span<const Trail* const> trails);
  // Starts to solve for the camera, or takes and returns the answer, on which it is placed. Only one camera may set the
  // origin.
  std::optional<CameraAnswer> Search(std::span<const Trail* const> trails, bool sets_origin);
  bool is_solving() const { return answer_.valid(); }
  void SearchAgain();

  // Without the feed's and the delays. `improved` is what tracking has made of the stage's camera.
  CameraStatus status(VideoTime now, const std::optional<Camera>& improved);
  // From any thread.
  void AddFeedStatus(CameraStatus& status) const;

  Duration delay;  // Behind the suit for which it was last confirmed. A new actor starts from it.

 private:
  void NoteOfFeed(const std::string& sentence, bool is_trouble);

  const std::function<void(const std::string&, bool)> note_;
  mutable std::mutex mutex_;  // Guards the next.
  std::string feed_trouble_;
  StageView stage_;
  CameraFeed feed_;
  int connections_ = 0;
  std::optional<ImageSize> size_;
  std::optional<CameraSearch> search_;
  std::optional<SearchStatus> searched_;
  std::future<std::optional<CameraAnswer>> answer_;
  bool awaits_answer_ = false;  // Else that is for a search which is gone.
};

}  // namespace driftless
