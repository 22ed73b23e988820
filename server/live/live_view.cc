#include "server/live/live_view.h"

#include <fmt/format.h>

namespace driftless {
namespace {

using SearchState = SearchStatus::State;

LiveCameraOptions CaptureOptions(LiveCameraOptions options, const StageView& stage) {
  options.mirrored = stage.is_mirrored();
  return options;
}

}  // namespace

LiveView::LiveView(const CameraConfig& config, int index, ServerTime origin, const LogSink& log, Recorder& recorder,
                   NetworkMaker make_network)
    : delay(FromSeconds(config.delay_s)),
      note_(NotesTo(log, config.label, LogLevel::kWarning)),
      stage_(config, log,
             {[this, index, &recorder](const std::optional<Frame>& background) {
                recorder.SetBackground(
                    index, background ? std::make_shared<const Backdrop>(Backdrop{*background, stage_.is_mirrored()})
                                      : nullptr);
              },
              std::bind_front(&Recorder::SetCalibration, &recorder, index)},
             std::move(make_network)),
      feed_(CaptureOptions(config.capture, stage_), origin, std::bind_front(&LiveView::NoteOfFeed, this),
            recorder.Tap(index)) {
  if (!stage_.is_placed()) SearchAgain();
}

void LiveView::NoteOfFeed(const std::string& sentence, bool is_trouble) {
  note_(sentence, is_trouble);
  std::string trouble = is_trouble ? sentence : "";
  const std::lock_guard lock(mutex_);
  feed_trouble_.swap(trouble);
}

bool LiveView::HasReconnected() {
  const int connections = feed_.status().connections;
  return std::exchange(connections_, connections) != connections;
}

bool LiveView::SetFrame(const FrameView& frame, std::size_t actor_count) {
  if (std::exchange(size_, frame.size()) != frame.size()) {
    search_.reset();
    awaits_answer_ = false;
  }
  return stage_.SetFrame(frame, actor_count);
}

void LiveView::SearchAgain() {
  stage_.Unplace();
  search_.reset();
  searched_.emplace();
  awaits_answer_ = false;
  note_("It has no calibration, and finds its own; have an actor walk about in view for ten seconds.", false);
}

void LiveView::Watch(std::span<const Trail* const> trails) {
  if (!search_) search_.emplace(*stage_.guess());
  if (!is_solving()) search_->Watch(stage_.perception(), trails);
}

std::optional<CameraAnswer> LiveView::Search(std::span<const Trail* const> trails, bool sets_origin) {
  if (!is_solving()) {
    std::optional<CameraQuestion> question = search_ ? search_->TakeQuestion(trails, sets_origin) : std::nullopt;
    if (!question) return std::nullopt;
    awaits_answer_ = true;
    answer_ =
        std::async(std::launch::async, [asked = std::move(*question)]() mutable { return Answer(std::move(asked)); });
  }
  if (answer_.wait_for(Duration::zero()) != std::future_status::ready) return std::nullopt;
  std::optional<CameraAnswer> found = answer_.get();
  if (!std::exchange(awaits_answer_, false)) return std::nullopt;
  if (!found) {
    if (searched_->failures++ == 0) note_("Nobody in its picture has moved as a suit says; it keeps looking.", true);
    return std::nullopt;
  }
  stage_.Place(found->camera);
  delay = found->delay;
  search_.reset();
  note_(fmt::format("It has found itself, about {:.1f} m above the floor; the console can keep that.",
                    found->camera.PositionOnStage().y()),
        false);
  return found;
}

CameraStatus LiveView::status(VideoTime now, const std::optional<Camera>& improved) {
  CameraStatus status{.size = size_, .stage = stage_.status(now)};
  if (!searched_) return status;
  searched_->progress = stage_.is_placed() || awaits_answer_ ? 1 : search_ ? search_->progress() : 0;
  searched_->state = stage_.is_placed()        ? SearchState::kFound
                     : awaits_answer_          ? SearchState::kSolving
                     : searched_->progress < 1 ? SearchState::kWatching
                                               : SearchState::kWaiting;
  status.stage.search = searched_;
  if (stage_.is_placed() && improved)
    status.stage.camera = stage_.perception().move().Zoomed(improved->fx / stage_.camera()->fx).Of(*improved);
  return status;
}

void LiveView::AddFeedStatus(CameraStatus& status) const {
  status.feed = feed_.status();
  const std::lock_guard lock(mutex_);
  status.feed_trouble = feed_trouble_;
}

}  // namespace driftless
