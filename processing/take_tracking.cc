#include "processing/take_tracking.h"

#include <algorithm>

#include "processing/camera_findings.h"
#include "processing/diagnosis.h"
#include "processing/video_survey.h"
#include "tracking/self_calibration/find_camera.h"
#include "tracking/take_solver.h"
#include "tracking/tracker.h"

namespace driftless {
namespace {

bool IsPlainlyTracked(const TrackingSummary& summary) {
  return summary.mean_agreement > 0.58 && 3 * summary.fixes > summary.frames;
}

// Some offset of any short motion matches a glimpse of somebody, but tracking then does not bear it out.
bool IsMismatched(const Actor& actor) {
  constexpr int kFewFixes = 15;
  const TrackingSummary& summary = actor.solution->summary;
  const bool is_searched = !actor.options.offset && !actor.live_offset;
  return !IsPlainlyTracked(summary) &&
         (actor.aligned->verdict == Verdict::kMismatch || (is_searched && summary.fixes < kFewFixes));
}

class TakeTracking {
 public:
  explicit TakeTracking(TakeRun& run) : run_(run) {}

  void Run() {
    options_.causal ? TrackCausally() : TrackOffline();

    SetAside([&](const Actor& actor) {
      return IsMismatched(actor) ? std::optional(Diagnose(actor).Mismatch()) : std::nullopt;
    });

    if (!actors_.empty() && SetsOrigin(cameras_)) MoveOriginToFirstActor();
    for (Actor& actor : actors_) SettleCameras(cameras_, *actor.solution);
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
      actor->objection = stop.value_or(*objection).what();
      run_.unplaced.splice(run_.unplaced.end(), actors_, actor);
    }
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
      if (!shows_anybody && (surveys_.size() > 1 || (run_.take != nullptr && SetsOrigin(cameras_))))
        throw UselessVideo(WhyUseless(survey), &survey - surveys_.data());
    }
    JoinSurveys(surveys_, actors_);
    for (Actor& actor : actors_) actor.aligned = AlignmentOf(actor);
    SetAside([&](const Actor& actor) -> std::optional<InputError> {
      if (!actor.aligned && !surveys_.front().saw_frames(actor)) return Diagnose(actor).NoOverlap();
      if (!actor.aligned) return Diagnose(actor).NoPerson();
      // A moment fits some time of any motion.
      if (!actor.options.offset && !actor.live_offset && Diagnose(actor).IsVideoTooShort())
        return Diagnose(actor).Mismatch();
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
    tracker_.emplace(std::move(cameras), options_.cues, run_.backend.make);
    for (Actor& actor : actors_) {
      const bool knows_heading =
          actor.aligned && actor.aligned->heading_holds_at_start && actor.aligned->verdict != Verdict::kMismatch;
      const auto heading_rad = knows_heading ? std::optional(actor.aligned->alignment.heading_rad) : std::nullopt;
      const Subject subject{actor.performance.body(), actor.belief, actor.options.key_color,
                            actor.Offset(),           {},           heading_rad};
      const Keeping keeping = !options_.causal                      ? Keeping::kSightings
                              : options_.overlay || options_.report ? Keeping::kPosesAndSightings
                                                                    : Keeping::kPoses;
      actor.feed.emplace(actor.performance, tracker_->Enrol(subject), keeping);
    }
  }

  // Returns whether later frames are wanted.
  bool TrackFrame(int index, const FrameView& frame) {
    CameraInput& camera = cameras_[index];
    return camera.Show(frame, actors_.size(), [&] {
      for (Actor& actor : actors_) actor.feed->BeforeFrame(frame.time);
      tracker_->AddFrame(index, camera.perception);
      for (Actor& actor : actors_) actor.feed->AfterFrame(index, frame.time);
      if (!surveys_.empty() && camera.perception.finder().has_looked()) surveys_.front().AddFrame(false);
      return std::ranges::any_of(actors_, [&](const Actor& actor) { return actor.feed->WantsFrameAt(frame.time); });
    });
  }

  void Track() {
    StartTracker();
    Footage::StreamTogether(FootageOf(cameras_), "Tracking", Footage::Frames::kToTrack,
                            [&](int index, const FrameView& frame) { return TrackFrame(index, frame); });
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
    if (SetsOrigin(cameras_)) LoosenPlace(0, paths.front().camera);
    std::vector<TakeSolver> solvers;
    solvers.reserve(actors_.size());
    for (Actor& actor : actors_) {
      solvers.emplace_back(actor.feed->FinishFirstPass(), paths, options_.cues, actor.belief,
                           solvers.empty() && SetsOrigin(cameras_));
      actor.feed.reset();
    }
    tracker_.reset();
    TakeSolver::Refine(solvers, run_.backend.make, [&](double done) { run_.on_progress("Refining", done); });
    auto solver = solvers.begin();
    for (Actor& actor : actors_) actor.solution = std::move(*solver++).Finish(SmoothingS(options_));
  }

  // Cameras and their clocks are found beforehand, as they would have been before a take. With one that is given, the
  // survey only tells whether the files belong together, from the people whom tracking sees.
  void TrackCausally() {
    if (cameras_.size() > 1 || SetsOrigin(cameras_)) {
      SurveyVideos();
    } else {
      surveys_.emplace_back(cameras_.front(), actors_, true);
    }
    Track();
    if (!surveys_.empty()) FinishSurveys();
    RequireFixes();
    for (Actor& actor : actors_) actor.solution = actor.feed->Finish(PathsOf(cameras_), SmoothingS(options_));
  }

  Diagnosis Diagnose(const Actor& actor) const { return {actor.options, actor.performance, cameras_.front().footage}; }

  TakeRun& run_;
  CameraInputs& cameras_ = run_.cameras;
  const ProcessOptions& options_ = run_.list.options;
  std::list<Actor>& actors_ = run_.list.actors;
  std::vector<VideoSurvey> surveys_;
  std::optional<Tracker> tracker_;
};

}  // namespace

void TrackTake(TakeRun& run) { TakeTracking(run).Run(); }

}  // namespace driftless
