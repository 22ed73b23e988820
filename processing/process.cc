#include "processing/process.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/export/export.h"
#include "processing/actor_list.h"
#include "processing/camera_findings.h"
#include "processing/diagnosis.h"
#include "processing/overlay.h"
#include "processing/report/report.h"
#include "processing/video_survey.h"
#include "tracking/self_calibration/find_camera.h"
#include "tracking/take_solver.h"
#include "tracking/tracker.h"

namespace driftless {
namespace {

constexpr double kOfflineSmoothingS = 0.02;

bool IsPlainlyTracked(const TrackingSummary& summary) {
  return summary.mean_agreement > 0.58 && 3 * summary.fixes > summary.frames;
}

// A video that shows none of the actors, or a take's that cannot be read.
class UselessVideo : public InputError {
 public:
  UselessVideo(const InputError& cause, std::size_t video) : InputError(cause), index(video) {}

  std::size_t index;
};

CameraInputs OpenCameras(const ProcessOptions& options, const TakeReader* take, const ProgressCallback& on_progress) {
  CameraInputs cameras;
  for (std::size_t index = 0; index < options.videos.size(); ++index) {
    const VideoOptions& video = options.videos[index];
    try {
      cameras.emplace_back(options, index, take, on_progress);
    } catch (const InputError& error) {
      if (take == nullptr || options.videos.size() == 1 || video.camera || video.background) throw;
      throw UselessVideo(error, index);
    }
  }
  return cameras;
}

class Job {
 public:
  Job(const ProcessOptions& options, const TakeReader* take, const ProgressCallback& on_progress)
      : on_progress_(on_progress),
        is_take_(take != nullptr),
        backend_(ChooseBackend(options.backend)),
        cameras_(OpenCameras(options, take, on_progress)),
        list_(options, take) {
    if (options.report) report_.emplace(*options.report);
    if (options.overlay) {  // Opened now, so that a bad name is reported before the long work.
      overlay_.emplace(*options.overlay);
      overlay_writer_.emplace(*overlay_, OverlayFormat(FootageOf(cameras_)),
                              cameras_.front().footage.nominal_frame_rate());
    }
  }

  ProcessSummary Run() {
    options_.causal ? TrackCausally() : TrackOffline();

    SetAside([&](const Actor& actor) {
      const bool is_wrong = actor.aligned->verdict == Verdict::kMismatch && !IsPlainlyTracked(actor.solution->summary);
      return is_wrong ? std::optional(Diagnose(actor).Mismatch()) : std::nullopt;
    });

    const bool has_height =
        std::ranges::any_of(actors_, [](const Actor& it) { return it.belief.height_m.has_value(); });
    if (!actors_.empty() && SetsOrigin()) MoveOriginToFirstActor();
    for (Actor& actor : actors_) SettleCameras(cameras_, *actor.solution);
    const std::vector<CameraPath> paths = actors_.empty() ? PathsOf(cameras_) : actors_.front().solution->cameras;
    for (std::size_t index = 0; index < cameras_.size(); ++index) cameras_[index].Save(paths[index]);

    ProcessSummary& summary = list_.summary;
    summary.backend = backend_.description;
    summary.footage = DescribeCameras(cameras_, paths, has_height);
    std::vector<SolvedActor> solved;
    for (Actor& actor : actors_) list_.Write(actor, solved.emplace_back(actor.Finish(options_)));
    const std::vector<Footage*> videos = FootageOf(cameras_);
    if (report_)
      report_->Write([&](std::ostream& html) { WriteReport(videos, solved, backend_.make, summary.footage, html); });
    if (overlay_) {
      WriteOverlay(videos, solved, backend_.make, *overlay_writer_);
      overlay_->Commit();
    }
    if (report_) report_->Commit();
    actors_.splice(actors_.end(), unplaced_);
    for (Actor& actor : actors_) actor.Commit();
    for (CameraInput& camera : cameras_) {
      if (camera.saved_camera) camera.saved_camera->Commit();
    }
    return summary;
  }

 private:
  // Throws the objection to an actor. But of those who streamed during a take, some may have been off the stage,
  // and the camera may have stopped.
  void SetAside(const std::function<std::optional<InputError>(const Actor&)>& objection_to) {
    for (auto next = actors_.begin(); next != actors_.end();) {
      const auto actor = next++;
      const std::optional<InputError> objection = objection_to(*actor);
      if (!objection) continue;
      const std::optional<InputError> stop =
          actor->live_offset ? Diagnose(*actor).CameraStopped(*actor->live_offset, *objection) : std::nullopt;
      if (!stop && (!actor->live_offset || actors_.size() == 1)) throw InputError(*objection);
      actor->solution.reset();
      SolvedActor unplaced = actor->FinishUnplaced(stop.value_or(*objection).what());
      if (!SetsOrigin()) unplaced.cameras = PathsOf(cameras_);
      list_.Write(*actor, unplaced);
      unplaced_.splice(unplaced_.end(), actors_, actor);
    }
  }

  // Whether no calibration says where the stage is.
  bool SetsOrigin() const {
    return std::ranges::all_of(cameras_, [](const CameraInput& it) { return it.footage.guess().has_value(); });
  }

  void MoveOriginToFirstActor() {
    const Placement first = FirstPlace(*actors_.front().solution);
    const Placement back{first.StageFromBody().Inverse().translation, -first.heading_rad};
    for (Actor& actor : actors_) MoveStage(back, *actor.solution);
  }

  void SurveyVideos() {
    for (CameraInput& camera : cameras_) {
      VideoSurvey& survey = surveys_.emplace_back(camera, actors_, surveys_.empty());
      camera.footage.Stream("Finding the actor", [&](const FrameView& frame) {
        return camera.Show(frame, actors_.size(), [&] { return survey.AddFrame(true); });
      });
    }
    FinishSurveys();
    for (CameraInput& camera : cameras_) camera.Rewind();
  }

  InputError WhyUseless(const VideoSurvey& survey) const {
    const Actor& actor = actors_.front();
    const Diagnosis diagnosis{actor.options, actor.performance, survey.camera().footage};
    if (!survey.result(actor)) return survey.saw_frames(actor) ? diagnosis.NoPerson() : diagnosis.NoOverlap();
    return survey.result(actor)->matching_rate ? diagnosis.WrongRate(*survey.result(actor)->matching_rate)
                                               : diagnosis.Mismatch();
  }

  // By the first video that shows the actor, on the first one's clock.
  std::optional<AlignmentResult> AlignmentOf(const Actor& actor) const {
    const auto survey = std::ranges::find_if(surveys_, [&](const VideoSurvey& it) { return it.Shows(actor); });
    if (survey == surveys_.end()) return surveys_.front().result(actor);
    AlignmentResult result = *survey->result(actor);
    result.alignment.offset.suit_start += survey->camera().footage.offset();
    if (actor.options.offset) result.alignment.offset = *actor.options.offset;
    return result;
  }

  void FinishSurveys() {
    for (VideoSurvey& survey : surveys_) {
      survey.Finish();
      const bool shows_anybody = std::ranges::any_of(actors_, [&](const Actor& actor) { return survey.Shows(actor); });
      // One camera as calibrated may yet track whom its survey doubts.
      if (!shows_anybody && (surveys_.size() > 1 || (is_take_ && SetsOrigin())))
        throw UselessVideo(WhyUseless(survey), &survey - surveys_.data());
    }
    JoinSurveys(surveys_, actors_);
    for (Actor& actor : actors_) actor.aligned = AlignmentOf(actor);
    SetAside([&](const Actor& actor) -> std::optional<InputError> {
      if (!actor.aligned && !surveys_.front().saw_frames(actor)) return Diagnose(actor).NoOverlap();
      if (!actor.aligned) return Diagnose(actor).NoPerson();
      if (actor.aligned->matching_rate && !actor.live_offset)
        return Diagnose(actor).WrongRate(*actor.aligned->matching_rate);
      // Among others an actor may often be hidden. Tracking, which knows of them, will tell.
      const bool is_alone = options_.actors.size() == 1 && !actor.live_offset;
      if (actor.aligned->verdict == Verdict::kMismatch && is_alone) return Diagnose(actor).Mismatch();
      return std::nullopt;
    });
    for (Actor& actor : actors_) {
      if (actor.aligned->verdict == Verdict::kMismatch && actor.live_offset && !actor.options.offset)
        actor.aligned->alignment.offset = *actor.live_offset;
    }
    surveys_.clear();
  }

  void StartTracker() {
    std::vector<Camera> cameras;
    for (const CameraInput& camera : cameras_) cameras.push_back(camera.path.camera);
    tracker_.emplace(std::move(cameras), options_.cues, backend_.make);
    for (Actor& actor : actors_) {
      const bool knows_heading =
          actor.aligned && actor.aligned->heading_holds_at_start && actor.aligned->verdict != Verdict::kMismatch;
      const auto heading_rad = knows_heading ? std::optional(actor.aligned->alignment.heading_rad) : std::nullopt;
      const Subject subject{actor.performance.body(), actor.belief, actor.options.key_color,
                            actor.Offset(),           {},           heading_rad};
      const Keeping keeping = !options_.causal      ? Keeping::kSightings
                              : overlay_ || report_ ? Keeping::kPosesAndSightings
                                                    : Keeping::kPoses;
      actor.feed.emplace(actor.performance, tracker_->Enrol(subject), keeping);
    }
  }

  void Track() {
    StartTracker();
    Footage::StreamTogether(FootageOf(cameras_), "Tracking", [&](int index, const FrameView& frame) {
      CameraInput& camera = cameras_[index];
      return camera.Show(frame, actors_.size(), [&] {
        for (Actor& actor : actors_) actor.feed->BeforeFrame(frame.time);
        tracker_->AddFrame(index, camera.perception);
        for (Actor& actor : actors_) actor.feed->AfterFrame(index, frame.time);
        if (!surveys_.empty() && camera.perception.finder().has_looked()) surveys_.front().AddFrame(false);
        return std::ranges::any_of(actors_, [&](const Actor& actor) { return actor.feed->WantsFrameAt(frame.time); });
      });
    });
  }

  void RequireFixes() {
    SetAside([&](const Actor& actor) {
      return actor.feed->has_fix() ? std::nullopt : std::optional(Diagnose(actor).NeverFits());
    });
  }

  void TrackOffline() {
    SurveyVideos();
    Track();
    RequireFixes();
    if (actors_.empty()) return;
    std::vector<CameraPath> paths = PathsOf(cameras_);
    if (SetsOrigin()) LoosenPlace(0, paths.front().camera);
    std::vector<TakeSolver> solvers;
    solvers.reserve(actors_.size());
    for (Actor& actor : actors_) {
      solvers.emplace_back(actor.feed->FinishFirstPass(), paths, options_.cues, actor.belief,
                           solvers.empty() && SetsOrigin());
      actor.feed.reset();
    }
    tracker_.reset();
    TakeSolver::Refine(solvers, backend_.make, [&](double done) { on_progress_("Refining", done); });
    auto solver = solvers.begin();
    for (Actor& actor : actors_)
      actor.solution = std::move(*solver++).Finish(options_.smoothing_s.value_or(kOfflineSmoothingS));
  }

  // Cameras and their clocks are found beforehand, as they would have been before a take. With one that is given, the
  // survey only tells whether the files belong together, from the people whom tracking sees.
  void TrackCausally() {
    if (cameras_.size() > 1 || SetsOrigin()) {
      SurveyVideos();
    } else {
      surveys_.emplace_back(cameras_.front(), actors_, true);
    }
    Track();
    if (!surveys_.empty()) FinishSurveys();
    RequireFixes();
    for (Actor& actor : actors_)
      actor.solution = actor.feed->Finish(PathsOf(cameras_), options_.smoothing_s.value_or(0));
  }

  Diagnosis Diagnose(const Actor& actor) const { return {actor.options, actor.performance, cameras_.front().footage}; }

  const ProgressCallback& on_progress_;
  bool is_take_;
  BackendChoice backend_;
  CameraInputs cameras_;
  ActorList list_;
  const ProcessOptions& options_ = list_.options;
  std::list<Actor>& actors_ = list_.actors;
  std::list<Actor> unplaced_;
  std::optional<OutputFile> overlay_, report_;
  std::optional<VideoWriter> overlay_writer_;
  std::vector<VideoSurvey> surveys_;
  std::optional<Tracker> tracker_;
};

ProcessSummary ExportSuits(const ProcessOptions& options, const TakeReader& take, const std::string& why) {
  if (options.overlay || (options.report && !options.is_report_optional) || options.videos.front().saved_camera)
    throw InputError(why + "; leave out --overlay, --report and --save-camera.");
  ActorList list(options, &take);
  for (Actor& actor : list.actors) list.Write(actor, actor.FinishUnplaced(why + "."));
  for (Actor& actor : list.actors) actor.Commit();
  list.summary.backend = "none";
  return list.summary;
}

// Losing a camera costs only its view.
ProcessSummary ProcessTake(ProcessOptions options, const TakeReader& take, const ProgressCallback& on_progress) {
  const std::string name = options.video().string();
  if (take.summary().CountFrames() == 0) return ExportSuits(options, take, name + " has no camera frames");
  options.videos = VideosOfTake(options.videos, take.summary());
  std::vector<Finding> left_out;
  for (;;) {
    try {
      ProcessSummary summary = Job(options, &take, on_progress).Run();
      std::ranges::copy(left_out, std::back_inserter(summary.footage));
      return summary;
    } catch (const UselessVideo& useless) {
      if (options.videos.size() == 1)
        return ExportSuits(options, take, name + " has no calibration, and its video shows no actor to find one from");
      if (options.videos[useless.index].saved_camera) throw;
      left_out.emplace_back(
          "Warning", fmt::format("camera {} of {} is left out. {}", options.videos[useless.index].take_camera + 1, name,
                                 useless.what()));
      options.videos.erase(options.videos.begin() + static_cast<std::ptrdiff_t>(useless.index));
    }
  }
}

}  // namespace

ProcessSummary Process(const ProcessOptions& options, const ProgressCallback& on_progress) {
  for (const ActorOptions& actor : options.actors) CheckExportName(actor.out);
  if (!IsTake(options.video())) return Job(options, nullptr, on_progress).Run();
  const TakeReader take(options.video());
  ProcessSummary summary = ProcessTake(options, take, on_progress);
  for (const std::string& loss : take.summary().losses)
    summary.footage.emplace_back("Warning", fmt::format("{}: {}", options.video().string(), loss));
  return summary;
}

}  // namespace driftless
