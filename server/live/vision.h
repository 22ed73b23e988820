#pragma once

#include <boost/container/static_vector.hpp>
#include <future>
#include <thread>

#include "drivers/cameras/camera_feed.h"
#include "server/live/live_feed.h"
#include "server/live/monitor.h"
#include "server/live/stage_view.h"
#include "server/record/recorder.h"

namespace driftless {

// The tracker, on a thread that yields to the one that sends poses. Its calls never wait for it.
class Vision {
 public:
  // Frames are timed from `origin`. `recorder` gets them and the background; it and `monitor` must outlive this. Throws
  // InputError for a bad calibration or background.
  Vision(const CameraConfig& config, BackendChoice backend, ServerTime origin, const LogSink& log, Recorder& recorder,
         Monitor& monitor);

  // Replaces whoever had this id.
  void Enrol(int id, Enrolment enrolment);
  void CaptureBackground();
  VisionStatus status() const;

 private:
  struct Tracked {
    std::unique_ptr<Enrolment> enrolment;
    std::optional<LiveFeed> feed;  // From the first frame on.
    std::future<DelayAnswer> answer;
    bool knows_delay = false;
    bool awaits_answer = false;  // Else that is for a feed which is gone.
  };

  template <typename Item>
  using Few = boost::container::static_vector<Item, kMostLiveActors>;

  void NoteOfFeed(const std::string& sentence, bool is_trouble);
  void Run(const std::stop_token& stop);
  void Step();
  void TakeRequests();
  Few<LiveFeed*> Feeds();
  VideoTime LatestCoveredFrame();
  void Prepare();
  void Track(const FrameView& frame);
  void Show(const FrameView& frame, bool is_tracked);
  void SearchDelays();
  void FallBackToCpu(const CudaError& error);
  VideoTime Now() const { return VideoTime(ServerClock::now() - origin_); }

  const ServerTime origin_;
  const LogSink log_;
  Monitor& monitor_;

  mutable std::mutex mutex_;  // Guards the next four, and is held only to swap or copy them.
  std::array<std::unique_ptr<Enrolment>, kMostLiveActors> newcomers_;
  VisionStatus status_;
  std::string feed_trouble_;
  std::optional<VideoTime> capture_deadline_;

  LimitedLog failure_log_;
  BackendChoice backend_;
  StageView view_;
  CameraFeed feed_;
  std::optional<Tracker> tracker_;
  std::array<Tracked, kMostLiveActors> tracked_;
  Duration delay_;  // The last that was confirmed, where a new actor starts.
  int connections_ = 0;
  std::optional<ImageSize> size_;
  bool has_gpu_failed_ = false;
  long failures_ = 0;
  std::jthread thread_;
};

}  // namespace driftless
