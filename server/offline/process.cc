#include "server/offline/process.h"

#include <algorithm>
#include <list>

#include "server/offline/actor.h"
#include "server/offline/diagnosis.h"
#include "server/offline/findings.h"
#include "server/offline/overlay.h"
#include "server/offline/report/report.h"

namespace driftless {
namespace {

constexpr double kOfflineSmoothingS = 0.02;

bool IsPlainlyTracked(const TrackingSummary& summary) {
  return summary.mean_agreement > 0.58 && 3 * summary.fixes > summary.frames;
}

class Job {
 public:
  Job(const ProcessOptions& options, const ProgressCallback& on_progress)
      : options_(options),
        on_progress_(on_progress),
        backend_(ChooseBackend(options.backend)),
        footage_(options.video, options.camera, on_progress) {
    for (const ActorOptions& actor : options.actors) actors_.emplace_back(actor, actors_.size(), options);
    if (options.report) report_.emplace(*options.report);
    if (options.overlay) {  // Opened now, so that a bad name is reported before the long work.
      overlay_.emplace(*options.overlay);
      overlay_writer_.emplace(*overlay_, footage_.format(), footage_.nominal_frame_rate());
    }
    segmentation_.emplace(options, footage_);
  }

  ProcessSummary Run() {
    options_.causal ? TrackCausally() : TrackOffline();

    ProcessSummary summary{.backend = backend_.description, .footage = DescribeFootage(footage_)};
    std::vector<SolvedActor> solved;
    for (Actor& actor : actors_) {
      if (actor.aligned->verdict == Verdict::kMismatch && !IsPlainlyTracked(actor.solution->summary))
        throw Diagnose(actor).Mismatch();
      actor.Write(solved.emplace_back(actor.Finish(options_)));
      summary.actors.push_back(solved.back().findings);
    }
    if (report_)
      report_->Write([&](std::ostream& html) { WriteReport(footage_, solved, backend_.make, summary.footage, html); });
    if (overlay_) {
      WriteOverlay(footage_, solved, backend_.make, *overlay_writer_);
      overlay_->Commit();
    }
    if (report_) report_->Commit();
    for (Actor& actor : actors_) actor.Commit();
    return summary;
  }

 private:
  OutlineFitter FitterFor(const Actor& actor) const {
    return {footage_.camera(), actor.performance.body(), backend_.make()};
  }

  void StartSurveys() {
    for (Actor& actor : actors_) {
      const std::optional<TimeOffset>& given = actor.options.offset;
      actor.survey.emplace(actor.performance,
                           given ? OffsetRange{given->suit_start, given->suit_start} : kSearchedOffsets,
                           footage_.nominal_duration(), FitterFor(actor));
    }
  }

  // Returns whether any survey needs later frames.
  bool AddToSurveys(VideoTime time) {
    for (Actor& actor : actors_) {
      if (actor.survey->WantsFrameAt(time)) actor.survey->AddFrame(segmentation_->For(actor.index), time);
    }
    return std::ranges::any_of(actors_, [&](const Actor& actor) { return !actor.survey->IsOver(time); });
  }

  void FinishSurveys() {
    for (Actor& actor : actors_) {
      actor.aligned = actor.survey->Finish();
      if (!actor.survey->saw_frames()) throw Diagnose(actor).NoOverlap();
      if (!actor.aligned) throw Diagnose(actor).NeverAppears();
      // Among others an actor may seldom stand alone, as the survey needs. Tracking, which knows of them, will tell.
      if (actor.aligned->verdict == Verdict::kMismatch && actors_.size() == 1) throw Diagnose(actor).Mismatch();
      actor.survey.reset();
    }
  }

  void StartTrackers() {
    for (Actor& actor : actors_) {
      const bool knows_heading =
          actor.aligned && actor.aligned->heading_holds_at_start && actor.aligned->verdict != Verdict::kMismatch;
      const auto heading_rad = knows_heading ? std::optional(actor.aligned->alignment.heading_rad) : std::nullopt;
      const TrackerOptions take{footage_.camera(), actor.Offset(), actor.belief, options_.cues};
      actor.tracker.emplace(actor.performance, take, backend_.make(), heading_rad, !options_.causal);
    }
  }

  // Returns whether any tracker needs later frames.
  bool AddToTrackers(VideoTime time) {
    for (Actor& actor : actors_) actor.tracker->AdvanceTo(time);
    for (Actor& actor : actors_) {
      others_.clear();
      for (const Actor& other : actors_) {
        if (&other != &actor && options_.cues.occlusion) other.tracker->AddSpheres(others_);
      }
      actor.tracker->Track(segmentation_->For(actor.index), others_);
      if (const Window window = actor.tracker->window(); !window.empty()) segmentation_->Protect(window);
    }
    return std::ranges::any_of(actors_, [&](const Actor& actor) { return actor.tracker->WantsFrameAt(time); });
  }

  void RequireFixes() const {
    for (const Actor& actor : actors_) {
      if (!actor.tracker->has_fix()) throw Diagnose(actor).NeverAppears();
    }
  }

  void SolveWholeTakes() {
    for (Actor& actor : actors_) {
      actor.solver.emplace(*actor.tracker);
      actor.tracker.reset();
    }
    for (Actor& actor : actors_) {
      const auto add_others = [&](VideoTime time, std::vector<Sphere>& spheres) {
        for (const Actor& other : actors_) {
          if (&other != &actor && options_.cues.occlusion) other.solver->AddSpheres(time, spheres);
        }
      };
      actor.solver->Refine(add_others, backend_.make(),
                           [&](double done) { on_progress_("Refining", (actor.index + done) / actors_.size()); });
    }
    for (Actor& actor : actors_)
      actor.solution = std::move(*actor.solver).Finish(options_.smoothing_s.value_or(kOfflineSmoothingS));
  }

  void Watch(std::string_view task, const std::function<bool(VideoTime)>& add_frame) {
    footage_.Stream(task, [&](const FrameView& frame) {
      segmentation_->SetFrame(frame);
      return add_frame(frame.time);
    });
  }

  void TrackOffline() {
    StartSurveys();
    Watch("Finding the actor", [&](VideoTime time) { return AddToSurveys(time); });
    FinishSurveys();
    StartTrackers();
    Watch("Tracking", [&](VideoTime time) { return AddToTrackers(time); });
    RequireFixes();
    SolveWholeTakes();
  }

  // The surveys move no pose here. They only tell whether the files belong together.
  void TrackCausally() {
    StartSurveys();
    StartTrackers();
    Watch("Tracking", [&](VideoTime time) {
      AddToSurveys(time);
      return AddToTrackers(time);
    });
    FinishSurveys();
    RequireFixes();
    for (Actor& actor : actors_) actor.solution = actor.tracker->Finish(options_.smoothing_s.value_or(0));
  }

  Diagnosis Diagnose(const Actor& actor) const { return {actor.options, actor.performance, footage_, *segmentation_}; }

  const ProcessOptions& options_;
  const ProgressCallback& on_progress_;
  BackendChoice backend_;
  Footage footage_;
  std::list<Actor> actors_;
  std::optional<OutputFile> overlay_, report_;
  std::optional<VideoWriter> overlay_writer_;
  std::optional<Segmentation> segmentation_;
  std::vector<Sphere> others_;
};

}  // namespace

ProcessSummary Process(const ProcessOptions& options, const ProgressCallback& on_progress) {
  return Job(options, on_progress).Run();
}

}  // namespace driftless
