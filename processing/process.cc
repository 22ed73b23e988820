#include "processing/process.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/export/export.h"
#include "processing/actor_list.h"
#include "processing/diagnosis.h"
#include "processing/findings.h"
#include "processing/overlay.h"
#include "processing/report/report.h"
#include "processing/stage_picture.h"
#include "tracking/perception/network/blaze_pose.h"
#include "tracking/tracker.h"

namespace driftless {
namespace {

constexpr double kOfflineSmoothingS = 0.02;

bool IsPlainlyTracked(const TrackingSummary& summary) {
  return summary.mean_agreement > 0.58 && 3 * summary.fixes > summary.frames;
}

class Job {
 public:
  Job(const ProcessOptions& options, const TakeReader* take, const ProgressCallback& on_progress)
      : on_progress_(on_progress),
        backend_(ChooseBackend(options.backend)),
        footage_(SourceFor(options, take), on_progress),
        list_(options, take) {
    if (options.report) report_.emplace(*options.report);
    if (options.overlay) {  // Opened now, so that a bad name is reported before the long work.
      overlay_.emplace(*options.overlay);
      overlay_writer_.emplace(*overlay_, footage_.format(), footage_.nominal_frame_rate());
    }
    const std::string_view recorded = take != nullptr ? take->summary().background : std::string_view();
    perception_.emplace(footage_.camera(), MakeBlazePose(), ReadStagePicture(options_.background, recorded, footage_));
  }

  ProcessSummary Run() {
    options_.causal ? TrackCausally() : TrackOffline();

    SetAside([&](const Actor& actor) {
      const bool is_wrong = actor.aligned->verdict == Verdict::kMismatch && !IsPlainlyTracked(actor.solution->summary);
      return is_wrong ? std::optional(Diagnose(actor).Mismatch()) : std::nullopt;
    });

    ProcessSummary& summary = list_.summary;
    summary.backend = backend_.description;
    summary.footage = DescribeFootage(footage_);
    std::vector<SolvedActor> solved;
    for (Actor& actor : actors_) list_.Write(actor, solved.emplace_back(actor.Finish(options_)), footage_.camera());
    if (report_)
      report_->Write([&](std::ostream& html) { WriteReport(footage_, solved, backend_.make, summary.footage, html); });
    if (overlay_) {
      WriteOverlay(footage_, solved, backend_.make, *overlay_writer_);
      overlay_->Commit();
    }
    if (report_) report_->Commit();
    actors_.splice(actors_.end(), unplaced_);
    for (Actor& actor : actors_) actor.Commit();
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
      list_.Write(*actor, actor->FinishUnplaced(stop.value_or(*objection).what()), footage_.camera());
      unplaced_.splice(unplaced_.end(), actors_, actor);
    }
  }

  static OffsetRange RangeFor(const ActorOptions& actor) {
    if (actor.offset) return {actor.offset->suit_start, actor.offset->suit_start};
    return actor.searched_offsets ? OffsetRange{actor.searched_offsets->first, actor.searched_offsets->second}
                                  : kSearchedOffsets;
  }

  void StartSurveys() {
    for (Actor& actor : actors_)
      actor.survey.emplace(actor.performance, RangeFor(actor.options), footage_.nominal_duration());
  }

  // Returns whether any survey needs later frames.
  bool AddToSurveys(VideoTime time) {
    for (Actor& actor : actors_) {
      if (!actor.survey->WantsFrameAt(time)) continue;
      const std::deque<Person>& people = options_.causal ? perception_->finder().seen() : perception_->FindPeople();
      actor.survey->AddFrame(time, SightLinesOf(people, footage_.camera()));
    }
    return std::ranges::any_of(actors_, [&](const Actor& actor) { return !actor.survey->IsOver(time); });
  }

  void FinishSurveys() {
    for (Actor& actor : actors_) actor.aligned = actor.survey->Finish();
    SetAside([&](const Actor& actor) -> std::optional<InputError> {
      if (!actor.survey->saw_frames()) return Diagnose(actor).NoOverlap();
      if (!actor.aligned) return Diagnose(actor).NoPerson();
      if (actor.aligned->matching_rate && !actor.live_offset)
        return Diagnose(actor).WrongRate(*actor.aligned->matching_rate);
      // Among others an actor may often be hidden. Tracking, which knows of them, will tell.
      const bool is_alone = options_.actors.size() == 1 && !actor.live_offset;
      if (actor.aligned->verdict == Verdict::kMismatch && is_alone) return Diagnose(actor).Mismatch();
      return std::nullopt;
    });
    for (Actor& actor : actors_) {
      actor.survey.reset();
      if (actor.aligned->verdict == Verdict::kMismatch && actor.live_offset && !actor.options.offset)
        actor.aligned->alignment.offset = *actor.live_offset;
    }
  }

  void StartTracker() {
    tracker_.emplace(std::vector{footage_.camera()}, options_.cues, backend_.make);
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

  // Returns whether any actor needs later frames.
  bool AddToTracker(VideoTime time) {
    for (Actor& actor : actors_) actor.feed->BeforeFrame(time);
    tracker_->AddFrame(0, *perception_);
    for (Actor& actor : actors_) actor.feed->AfterFrame(0, time);
    return std::ranges::any_of(actors_, [&](const Actor& actor) { return actor.feed->WantsFrameAt(time); });
  }

  void RequireFixes() {
    SetAside([&](const Actor& actor) {
      return actor.feed->has_fix() ? std::nullopt : std::optional(Diagnose(actor).NeverFits());
    });
  }

  void SolveWholeTakes() {
    for (Actor& actor : actors_) {
      actor.solver.emplace(actor.feed->FinishFirstPass(), std::span(&footage_.camera(), 1), options_.cues,
                           actor.belief);
      actor.feed.reset();
    }
    tracker_.reset();
    for (Actor& actor : actors_) {
      const auto add_others = [&](const Sighting& frame, std::vector<Sphere>& spheres) {
        for (const Actor& other : actors_) {
          if (&other != &actor && options_.cues.occlusion) other.solver->AddSpheres(frame, spheres);
        }
      };
      actor.solver->Refine(add_others, backend_.make, [&](double done) {
        on_progress_("Refining", (actor.index + done) / options_.actors.size());
      });
    }
    for (Actor& actor : actors_)
      actor.solution = std::move(*actor.solver).Finish(options_.smoothing_s.value_or(kOfflineSmoothingS));
  }

  void Watch(std::string_view task, const std::function<bool(VideoTime)>& add_frame) {
    footage_.Stream(task, [&](const FrameView& frame) {
      perception_->SetFrame(frame, actors_.size());
      const bool goes_on = add_frame(frame.time);
      perception_->EndFrame();
      return goes_on;
    });
  }

  void TrackOffline() {
    StartSurveys();
    Watch("Finding the actor", [&](VideoTime time) { return AddToSurveys(time); });
    FinishSurveys();
    StartTracker();
    Watch("Tracking", [&](VideoTime time) { return AddToTracker(time); });
    RequireFixes();
    SolveWholeTakes();
  }

  // The surveys move no pose here. They only tell whether the files belong together, from the people whom tracking
  // sees.
  void TrackCausally() {
    StartSurveys();
    StartTracker();
    Watch("Tracking", [&](VideoTime time) {
      const bool goes_on = AddToTracker(time);
      if (perception_->finder().has_looked()) AddToSurveys(time);
      return goes_on;
    });
    FinishSurveys();
    RequireFixes();
    for (Actor& actor : actors_) actor.solution = actor.feed->Finish(options_.smoothing_s.value_or(0));
  }

  Diagnosis Diagnose(const Actor& actor) const { return {actor.options, actor.performance, footage_}; }

  const ProgressCallback& on_progress_;
  BackendChoice backend_;
  Footage footage_;
  ActorList list_;
  const ProcessOptions& options_ = list_.options;
  std::list<Actor>& actors_ = list_.actors;
  std::list<Actor> unplaced_;
  std::optional<OutputFile> overlay_, report_;
  std::optional<VideoWriter> overlay_writer_;
  std::optional<Perception> perception_;
  std::optional<Tracker> tracker_;
};

ProcessSummary ExportSuits(const ProcessOptions& options, const TakeReader& take) {
  const std::string why = fmt::format("{} has no {}", options.video.string(),
                                      take.summary().camera_frames > 0 ? "calibration" : "camera frames");
  if (options.overlay || options.report) throw InputError(why + "; leave out --overlay and --report.");
  ActorList list(options, &take);
  for (Actor& actor : list.actors) list.Write(actor, actor.FinishUnplaced(why + "."), std::nullopt);
  for (Actor& actor : list.actors) actor.Commit();
  list.summary.backend = "none";
  return list.summary;
}

}  // namespace

ProcessSummary Process(const ProcessOptions& options, const ProgressCallback& on_progress) {
  for (const ActorOptions& actor : options.actors) CheckExportName(actor.out);
  if (!IsTake(options.video)) return Job(options, nullptr, on_progress).Run();
  const TakeReader take(options.video);
  const bool is_filmed = take.summary().camera_frames > 0 && !options.ignores_video;
  ProcessSummary summary = is_filmed ? Job(options, &take, on_progress).Run() : ExportSuits(options, take);
  for (const std::string& loss : take.summary().losses)
    summary.footage.emplace_back("Warning", fmt::format("{}: {}", options.video.string(), loss));
  return summary;
}

}  // namespace driftless
