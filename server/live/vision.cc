#include "server/live/vision.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <opencv2/core/utility.hpp>
#include <utility>

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr Duration kIdleWait = 20ms;
constexpr Duration kPoseWait = 1ms;
// Frames wait for a suit's poses, unless it has been silent for this long.
constexpr Duration kLongestAwaitedSilence = 120ms;
// An actor who has been silent for this long is taken to have left.
constexpr Duration kAbsence = 5s;

// On Linux this affects the calling thread, and those that it starts. Failure costs only latency.
void LowerPriority(int steps) { [[maybe_unused]] const int niceness = nice(steps); }

LiveCameraOptions CaptureOptions(LiveCameraOptions options, const StageView& view) {
  options.mirrored = view.is_mirrored();
  return options;
}

}  // namespace

Vision::Vision(const CameraConfig& config, BackendChoice backend, ServerTime origin, const LogSink& log,
               Recorder& recorder, Monitor& monitor)
    : origin_(origin),
      log_(log),
      monitor_(monitor),
      failure_log_(log, "tracking", 5),
      backend_(std::move(backend)),
      view_(config, log,
            [this, &recorder](const std::optional<Frame>& background) {
              recorder.SetBackground(
                  background ? std::make_shared<const Backdrop>(Backdrop{*background, view_.is_mirrored()}) : nullptr);
            }),
      feed_(CaptureOptions(config.capture, view_), origin, std::bind_front(&Vision::NoteOfFeed, this), recorder.Tap()),
      delay_(FromSeconds(config.delay_s)) {
  // OpenCV's own workers would not keep to the niceness of the thread that they help, and could hold up poses.
  cv::setNumThreads(0);
  TakeRequests();  // For the first status.
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

void Vision::NoteOfFeed(const std::string& sentence, bool is_trouble) {
  log_(is_trouble ? LogLevel::kWarning : LogLevel::kInfo, "camera: " + sentence);
  std::string trouble = is_trouble ? sentence : "";
  const std::lock_guard lock(mutex_);
  feed_trouble_.swap(trouble);
}

void Vision::Enrol(int id, Enrolment enrolment) {
  auto newcomer = std::make_unique<Enrolment>(std::move(enrolment));
  const std::lock_guard lock(mutex_);
  newcomers_[id].swap(newcomer);
}

void Vision::CaptureBackground() {
  // At the start, a camera needs time to open and settle.
  const VideoTime deadline = Now() + (feed_.status().connections == 0 && Now() < VideoTime(1s) ? 15s : 3s);
  const std::lock_guard lock(mutex_);
  capture_deadline_ = deadline;
  status_.stage.background = BackgroundState::kCapturing;
}

VisionStatus Vision::status() const {
  const FeedStatus feed = feed_.status();
  const std::lock_guard lock(mutex_);
  VisionStatus status = status_;
  status.feed = feed;
  status.feed_trouble = feed_trouble_;
  return status;
}

void Vision::Run(const std::stop_token& stop) {
  LowerPriority(5);
  while (!stop.stop_requested()) {
    try {
      try {
        Step();
      } catch (const CudaError& error) {
        FallBackToCpu(error);
      }
    } catch (const std::exception& error) {
      ++failures_;
      failure_log_.Write(LogLevel::kError, fmt::format("It failed ({}), and starts again.", error.what()));
      for (Tracked& tracked : tracked_) tracked.feed.reset();
    }
  }
}

void Vision::Step() {
  const std::optional<VideoTime> oldest = feed_.WaitForFrame(kIdleWait);
  TakeRequests();
  for (LiveFeed* feed : Feeds()) feed->Collect();
  SearchDelays();
  if (!oldest) return;
  const std::optional<FrameView> frame = feed_.Take(LatestCoveredFrame());
  frame ? Track(*frame) : std::this_thread::sleep_for(kPoseWait);
}

void Vision::TakeRequests() {
  VisionStatus status{.size = size_,
                      .stage = view_.status(Now()),
                      .failures = failures_,
                      .backend = backend_.description,
                      .has_gpu_failed = has_gpu_failed_};
  for (int id = 0; id < kMostLiveActors; ++id) {
    if (tracked_[id].feed && tracked_[id].knows_delay) status.delays[id] = tracked_[id].feed->delay();
  }
  decltype(newcomers_) newcomers;
  std::optional<VideoTime> capture_deadline;
  {
    const std::lock_guard lock(mutex_);
    newcomers.swap(newcomers_);
    capture_deadline.swap(capture_deadline_);
    if (capture_deadline) status.stage.background = BackgroundState::kCapturing;
    std::swap(status, status_);
  }
  for (int id = 0; id < kMostLiveActors; ++id) {
    if (!newcomers[id]) continue;
    tracked_[id].enrolment = std::move(newcomers[id]);
    tracked_[id].feed.reset();
  }
  if (capture_deadline) view_.CaptureBackground(*capture_deadline);
  if (const int connections = feed_.status().connections; std::exchange(connections_, connections) != connections) {
    for (LiveFeed* feed : Feeds()) feed->DoubtDelay();
  }
}

Vision::Few<LiveFeed*> Vision::Feeds() {
  Few<LiveFeed*> feeds;
  for (Tracked& tracked : tracked_) {
    if (tracked.feed) feeds.push_back(&*tracked.feed);
  }
  return feeds;
}

VideoTime Vision::LatestCoveredFrame() {
  VideoTime latest = VideoTime::max();
  for (const LiveFeed* feed : Feeds()) {
    if (feed->newest_pose() > Now() - kLongestAwaitedSilence)
      latest = std::min(latest, *feed->newest_pose() + feed->delay());
  }
  return latest;
}

void Vision::Prepare() {
  if (!tracker_ || tracker_->cameras().front().size != view_.camera().size) {
    for (Tracked& tracked : tracked_) tracked.feed.reset();
    tracker_.emplace(std::vector{view_.camera()}, Cues(), backend_.make);
  }
  for (Tracked& tracked : tracked_) {
    if (!tracked.enrolment || tracked.feed) continue;
    tracked.awaits_answer = tracked.knows_delay = false;
    try {
      tracked.feed.emplace(*tracked.enrolment, delay_, *tracker_).Collect();
    } catch (const std::invalid_argument& error) {
      failure_log_.Write(LogLevel::kError,
                         fmt::format("No body fits the skeleton of {}, for {}; the suit keeps its own root.",
                                     tracked.enrolment->name, error.what()));
      tracked.enrolment.reset();
    }
  }
}

void Vision::Track(const FrameView& frame) {
  const auto is_present = [&](const LiveFeed* feed) { return feed->newest_pose() > Now() - kAbsence; };
  size_ = frame.size();
  if (!view_.SetFrame(frame, std::ranges::count_if(Feeds(), is_present))) return Show(frame, false);
  Prepare();
  tracker_->AddFrame(0, view_.perception());
  for (LiveFeed* feed : Feeds()) feed->Publish();
  for (LiveFeed* feed : Feeds()) feed->WatchDelay(view_.perception());
  view_.perception().EndFrame();
  Show(frame, true);
}

void Vision::Show(const FrameView& frame, bool is_tracked) {
  if (!monitor_.wants_picture()) return;
  Picture picture{Frame(frame), view_.is_mirrored()};
  if (is_tracked && view_.frame().planes[0].data != frame.planes[0].data) picture.steadied.emplace(view_.frame());
  for (int id = 0; is_tracked && id < kMostLiveActors; ++id) {
    if (std::optional<Sight> sight = tracked_[id].feed ? tracked_[id].feed->actor().Show() : std::nullopt)
      picture.sights.emplace(id, std::move(*sight));
  }
  monitor_.Show(std::move(picture));
}

void Vision::SearchDelays() {
  for (Tracked& tracked : tracked_) {
    if (!tracked.answer.valid()) continue;
    if (tracked.answer.wait_for(0s) != std::future_status::ready) return;  // One at a time.
    const DelayAnswer answer = tracked.answer.get();
    if (!tracked.awaits_answer || !tracked.feed) continue;
    tracked.feed->Conclude(answer);
    if (answer.kind == DelayAnswer::Kind::kUnclear) continue;
    tracked.knows_delay = true;
    delay_ = tracked.feed->delay();
  }
  for (Tracked& tracked : tracked_) {
    std::optional<DelayQuestion> question = tracked.feed ? tracked.feed->TakeQuestion() : std::nullopt;
    if (!question) continue;
    tracked.awaits_answer = true;
    tracked.answer = std::async(std::launch::async, [asked = std::move(*question)] { return Answer(asked); });
    return;
  }
}

void Vision::FallBackToCpu(const CudaError& error) {
  backend_ = ChooseBackend(BackendRequest::kCpu);
  has_gpu_failed_ = true;
  log_(LogLevel::kError,
       fmt::format("tracking: The GPU failed ({}); the {} takes over.", error.what(), backend_.description));
  if (tracker_) tracker_->UseBackend(backend_.make);
}

}  // namespace driftless
