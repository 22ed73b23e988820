#include "server/live/vision.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <opencv2/core/utility.hpp>
#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "tracking/acquisition/delay_range.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr Duration kIdleWait = 20ms;
constexpr Duration kPoseWait = 1ms;
// Frames wait for a suit's poses, unless it has been silent for this long.
constexpr Duration kLongestAwaitedSilence = 120ms;
// An actor who has been silent for this long is taken to have left.
constexpr Duration kAbsence = 5s;
// Frames wait for another camera's, unless it has been silent for this long.
constexpr Duration kLongestAwaitedGap = 150ms;
constexpr Duration kLostCamera = 1s;

// On Linux this affects the calling thread, and those that it starts. Failure costs only latency.
void LowerPriority(int steps) { [[maybe_unused]] const int niceness = nice(steps); }

}  // namespace

Vision::Vision(std::span<const CameraConfig> cameras, BackendChoice backend, ServerTime origin, const LogSink& log,
               Recorder& recorder, Monitor& monitor)
    : origin_(origin), log_(log), monitor_(monitor), failure_log_(log, "tracking", 5), backend_(std::move(backend)) {
  // OpenCV's own workers would not keep to the niceness of the thread that they help, and could hold up poses.
  cv::setNumThreads(0);
  for (CameraConfig camera : cameras) {
    if (camera.capture.source == kBrowserSource) camera.capture.pushed = monitor.pushed_video(camera_count());
    views_.emplace_back(camera, camera_count(), origin, log, recorder, backend_.make_network);
  }
  status_ = MakeStatus();
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

void Vision::Enrol(int id, Enrolment enrolment) {
  auto newcomer = std::make_unique<Enrolment>(std::move(enrolment));
  const std::lock_guard lock(mutex_);
  requests_.newcomers[id].swap(newcomer);
}

void Vision::CaptureBackground() {
  // At the start, a camera needs time to open and settle.
  const bool is_opening = std::ranges::any_of(views_, [](LiveView& it) { return it.feed().status().connections == 0; });
  const VideoTime deadline = Now() + (is_opening && Now() < VideoTime(1s) ? 15s : 3s);
  const std::lock_guard lock(mutex_);
  requests_.capture_deadline = deadline;
}

void Vision::FindCamera(int camera) {
  const std::lock_guard lock(mutex_);
  requests_.searches[camera] = true;
}

VisionStatus Vision::status() const {
  std::unique_lock lock(mutex_);
  VisionStatus status = status_;
  for (CameraStatus& camera : status.cameras) {
    if (requests_.capture_deadline) camera.stage.background = BackgroundState::kCapturing;
  }
  lock.unlock();
  for (int camera = 0; camera < camera_count(); ++camera) views_[camera].AddFeedStatus(status.cameras[camera]);
  return status;
}

void Vision::Run(const std::stop_token& stop) {
  LowerPriority(5);
  SpareOneCore();  // For the poses, which wait longer behind busy cores, whatever the niceness.
  while (!stop.stop_requested()) {
    try {
      Step();
      NoteGpuFailure();
    } catch (const std::exception& error) {
      ++failures_;
      failure_log_.Write(LogLevel::kError, fmt::format("It failed ({}), and starts again.", error.what()));
      for (Tracked& tracked : tracked_) tracked.feed.reset();
    }
  }
}

void Vision::Step() {
  const bool has_frame = WaitForFrame();
  TakeRequests();
  for (LiveFeed* feed : Feeds()) feed->Collect();
  SearchDelays();
  SearchCameras();
  if (!has_frame) return;
  Few<std::pair<int, FrameView>> frames;
  for (int camera = 0; camera < camera_count(); ++camera) {
    if (const auto frame = views_[camera].feed().Take(LatestFrameToTrack(camera))) frames.emplace_back(camera, *frame);
  }
  if (frames.empty()) return std::this_thread::sleep_for(kPoseWait);
  for (auto next = frames.begin(); next != frames.end(); ++next) {
    const auto shown_time = [&](const auto& it) { return it.second.time - views_[it.first].delay; };
    std::iter_swap(next, std::ranges::min_element(next, frames.end(), {}, shown_time));
    Track(next->first, next->second);
  }
}

bool Vision::WaitForFrame() {
  const auto has_frame = [](Duration wait) {
    return [wait](LiveView& it) { return it.feed().WaitForFrame(wait).has_value(); };
  };
  return std::ranges::any_of(views_, has_frame({})) ||
         has_frame(views_.size() == 1 ? kIdleWait : kPoseWait)(views_.front());
}

void Vision::TakeRequests() {
  VisionStatus status = MakeStatus();
  Requests requests;
  {
    const std::lock_guard lock(mutex_);
    std::swap(requests, requests_);
    for (CameraStatus& camera : status.cameras) {
      if (requests.capture_deadline) camera.stage.background = BackgroundState::kCapturing;
    }
    std::swap(status, status_);
  }
  for (int id = 0; id < kMostLiveActors; ++id) {
    if (!requests.newcomers[id]) continue;
    tracked_[id].enrolment = std::move(requests.newcomers[id]);
    tracked_[id].feed.reset();
    tracked_[id].trail.reset();
    tracked_[id].found_delays = {};
  }
  for (int camera = 0; camera < camera_count(); ++camera) {
    LiveView& view = views_[camera];
    if (requests.searches[camera]) {
      view.SearchAgain();
      for (Tracked& tracked : tracked_) tracked.trail.reset();
    }
    if (requests.capture_deadline) view.stage().CaptureBackground(*requests.capture_deadline);
    if (!view.HasReconnected()) continue;
    for (LiveFeed* feed : Feeds()) feed->DoubtDelay(camera);
  }
}

VisionStatus Vision::MakeStatus() {
  VisionStatus status{.failures = failures_, .backend = backend_.Description(), .has_gpu_failed = has_gpu_failed_};
  for (int camera = 0; camera < camera_count(); ++camera) {
    CameraStatus& own = status.cameras.emplace_back(views_[camera].status(Now(), Improved(camera)));
    for (int id = 0; id < kMostLiveActors; ++id) {
      if (tracked_[id].feed && tracked_[id].feed->is_timed(camera)) own.delays[id] = tracked_[id].feed->delay(camera);
    }
  }
  return status;
}

// By the actor who has shown the most of it.
std::optional<Camera> Vision::Improved(int camera) {
  const std::optional<Camera> placed = views_[camera].stage().camera();
  std::optional<Camera> best;
  if (!placed || !placed->covariance || !tracker_ || tracker_->cameras()[camera].fx != placed->fx) return best;
  for (LiveFeed* feed : Feeds()) {
    const Camera estimated = feed->actor().problem().Estimated(camera, {*placed}).camera;
    if (!best || estimated.covariance->trace() < best->covariance->trace()) best = estimated;
  }
  return best;
}

Vision::Few<LiveFeed*> Vision::Feeds() {
  Few<LiveFeed*> feeds;
  for (Tracked& tracked : tracked_) {
    if (tracked.feed) feeds.push_back(&*tracked.feed);
  }
  return feeds;
}

Vision::Few<const Trail*> Vision::Trails() const {
  Few<const Trail*> trails;
  for (const Tracked& tracked : tracked_) {
    if (tracked.trail) trails.push_back(&*tracked.trail);
  }
  return trails;
}

bool Vision::IsFilming(int camera) {
  return views_[camera].stage().is_placed() && views_[camera].feed().status().newest_frame > Now() - kLostCamera;
}

// The tracker needs the poses that a frame shows, and the frames of all cameras about in the order of those.
VideoTime Vision::LatestFrameToTrack(int camera) {
  VideoTime latest = VideoTime::max();
  if (!views_[camera].stage().is_placed()) return latest;
  for (const LiveFeed* feed : Feeds()) {
    if (feed->newest_pose() > Now() - kLongestAwaitedSilence)
      latest = std::min(latest, *feed->newest_pose() + feed->delay(camera));
  }
  for (LiveView& other : views_) {
    const VideoTime newest = other.feed().status().newest_frame;
    const Duration later = other.delay - views_[camera].delay;
    if (&other != &views_[camera] && other.stage().is_placed() && newest > Now() - kLongestAwaitedGap &&
        later < kMostDelayApart)
      latest = std::min(latest, newest - later + kMostDisorder / 2);
  }
  return latest;
}

void Vision::Prepare() {
  const auto is_known = [&](int camera) {
    const std::optional<Camera> placed = views_[camera].stage().camera();
    return !placed ||
           (tracker_->cameras()[camera].size == placed->size && tracker_->cameras()[camera].fx == placed->fx &&
            tracker_->cameras()[camera].PositionOnStage() == placed->PositionOnStage());
  };
  if (!tracker_ || !std::ranges::all_of(std::views::iota(0, camera_count()), is_known)) {
    for (Tracked& tracked : tracked_) tracked.feed.reset();
    std::vector<Camera> cameras;
    cameras.reserve(views_.size());
    // One that is not placed gets no frames, and only keeps its index.
    for (const LiveView& view : views_)
      cameras.push_back(view.stage().camera().value_or(GuessCamera({640, 480}, {}).camera));
    tracker_.emplace(std::move(cameras), Cues(), backend_.make);
  }
  for (Tracked& tracked : tracked_) {
    if (!tracked.enrolment || tracked.feed) continue;
    tracked.asking_camera.reset();
    std::vector<CameraDelay> delays;
    for (const LiveView& view : views_) {
      const std::optional<Duration> found = std::exchange(tracked.found_delays[delays.size()], std::nullopt);
      delays.push_back({found.value_or(view.delay), found.has_value()});
    }
    try {
      tracked.feed.emplace(*tracked.enrolment, delays, *tracker_).Collect();
    } catch (const std::invalid_argument& error) {
      failure_log_.Write(LogLevel::kError,
                         fmt::format("No body fits the skeleton of {}, for {}; the suit keeps its own root.",
                                     tracked.enrolment->name, error.what()));
      tracked.enrolment.reset();
    }
  }
}

// Those that are timed or, while none of them films, the first that does.
bool Vision::Admits(const LiveFeed& feed, int camera) {
  return feed.is_timed(camera) || std::ranges::none_of(std::views::iota(0, camera_count()), [&](int other) {
           return (other < camera || feed.is_timed(other)) && IsFilming(other);
         });
}

void Vision::Track(int camera, const FrameView& frame) {
  const auto is_present = [&](const LiveFeed* feed) { return feed->newest_pose() > Now() - kAbsence; };
  LiveView& view = views_[camera];
  if (!view.SetFrame(frame, std::ranges::count_if(Feeds(), is_present))) return Show(camera, frame, false);
  Prepare();
  Perception& perception = view.stage().perception();
  if (view.stage().is_placed()) {
    for (LiveFeed* feed : Feeds()) feed->Admit(camera, Admits(*feed, camera));
    tracker_->AddFrame(camera, perception);
    for (LiveFeed* feed : Feeds()) feed->Publish();
    for (LiveFeed* feed : Feeds()) feed->WatchDelay(camera, perception);
    for (Tracked& tracked : tracked_) {
      if (!tracked.trail || !tracked.feed || !tracked.feed->is_timed(camera)) continue;
      const std::optional<Fix>& fix = tracked.feed->actor().fix();
      if (fix && !fix->is_tentative) tracked.trail->places[fix->time] = fix->fit.placement;
    }
  } else {
    const Few<const Trail*> trails = Trails();
    view.Watch({trails.data(), trails.size()});
  }
  perception.EndFrame();
  Show(camera, frame, view.stage().is_placed());
}

void Vision::Show(int camera, const FrameView& frame, bool is_tracked) {
  if (!monitor_.wants_picture(camera)) return;
  Picture picture{Frame(frame), views_[camera].stage().is_mirrored()};
  for (int id = 0; is_tracked && id < kMostLiveActors; ++id) {
    if (std::optional<Sight> sight = tracked_[id].feed ? tracked_[id].feed->actor().Show() : std::nullopt)
      picture.sights.emplace(id, std::move(*sight));
  }
  monitor_.Show(camera, std::move(picture));
}

void Vision::SearchDelays() {
  for (Tracked& tracked : tracked_) {
    if (!tracked.answer.valid()) continue;
    if (tracked.answer.wait_for(0s) != std::future_status::ready) return;  // One at a time.
    const DelayAnswer answer = tracked.answer.get();
    if (!tracked.asking_camera || !tracked.feed) continue;
    tracked.feed->Conclude(*tracked.asking_camera, answer);
    for (int camera = 0; answer.kind != DelayAnswer::Kind::kUnclear && camera < camera_count(); ++camera)
      views_[camera].delay = tracked.feed->delay(camera);
  }
  for (Tracked& tracked : tracked_) {
    for (int camera = 0; tracked.feed && camera < camera_count(); ++camera) {
      std::optional<DelayQuestion> question = tracked.feed->TakeQuestion(camera);
      if (!question) continue;
      tracked.asking_camera = camera;
      tracked.answer = std::async(std::launch::async, [asked = std::move(*question)] { return Answer(asked); });
      return;
    }
  }
}

void Vision::SearchCameras() {
  const auto is_placed = [](const LiveView& it) { return it.stage().is_placed(); };
  for (Tracked& tracked : tracked_) {
    if (std::ranges::all_of(views_, is_placed)) {
      tracked.trail.reset();
    } else if (tracked.feed) {
      if (!tracked.trail) tracked.trail = {static_cast<int>(&tracked - tracked_.data()), tracked.enrolment->suit};
      tracked.trail->Extend(tracked.feed->actor().history());
    }
  }
  const Few<const Trail*> trails = Trails();
  for (int camera = 0; camera < camera_count(); ++camera) {
    LiveView& view = views_[camera];
    if (!view.is_solving() && std::ranges::any_of(views_, &LiveView::is_solving)) continue;  // One at a time.
    const std::optional<CameraAnswer> found =
        view.Search({trails.data(), trails.size()}, std::ranges::none_of(views_, is_placed));
    if (!found) continue;
    for (Tracked& tracked : tracked_) {
      for (int other = 0; tracked.feed && other < camera_count(); ++other) {
        if (tracked.feed->is_timed(other)) tracked.found_delays[other] = tracked.feed->delay(other);
      }
    }
    tracked_[found->actor].found_delays[camera] = found->delay;
  }
}

void Vision::NoteGpuFailure() {
  const std::optional<std::string> failure = has_gpu_failed_ ? std::nullopt : backend_.failure();
  if (!failure) return;
  has_gpu_failed_ = true;
  log_(LogLevel::kError, fmt::format("tracking: The GPU failed ({}); the CPU takes over.", *failure));
}

}  // namespace driftless
