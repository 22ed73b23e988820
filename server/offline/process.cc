#include "server/offline/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "motion/bvh.h"
#include "motion/error.h"
#include "server/offline/overlay.h"
#include "server/offline/segmentation.h"
#include "tracking/search/survey.h"
#include "tracking/take_tracker.h"

namespace driftless {
namespace {

constexpr Duration kLargestOffset = std::chrono::milliseconds(30'500);
constexpr double kOfflineSmoothingS = 0.02;

SuitRecording LoadMotion(const ActorOptions& options) {
  SuitRecording suit = LoadSuitRecording(options.suit, options.joint_map);
  if (suit.clip.frame_count() <= suit.first_motion_frame) {
    throw InputError(
        fmt::format("{} has a skeleton but no motion; export the recorded frames too.", options.suit.string()));
  }
  return suit;
}

struct Actor {
  Actor(const ActorOptions& actor_options, std::size_t actor_index)
      : options(actor_options),
        index(actor_index),
        suit(LoadMotion(options)),
        performance(suit, options.key_color ? Coverage::kSuitOnly : Coverage::kWholeBody),
        out(options.out) {}

  const ActorOptions& options;
  std::size_t index;
  SuitRecording suit;
  Performance performance;
  OutputFile out;
  std::optional<AlignmentResult> aligned;
  std::optional<TakeTracker> tracker;

  TimeOffset Offset() const { return aligned ? aligned->alignment.offset : *options.offset; }
};

class Job {
 public:
  Job(const ProcessOptions& options, const ProgressCallback& on_progress)
      : options_(options),
        backend_(ChooseBackend(options.backend)),
        footage_(options.video, options.camera, on_progress) {
    for (const ActorOptions& actor : options.actors) actors_.emplace_back(actor, actors_.size());
    if (options.overlay) overlay_.emplace(*options.overlay);
    segmentation_.emplace(options, footage_);
  }

  ProcessSummary Run() {
    if (!options_.causal) Align();
    Track();

    ProcessSummary summary{.backend = backend_.description, .damaged_packets = footage_.damaged_packets()};
    std::vector<SolvedActor> solved;
    for (Actor& actor : actors_) {
      solved.push_back({&actor.performance, actor.Offset(),
                        options_.causal
                            ? actor.tracker->CausalPath(options_.smoothing_s.value_or(0))
                            : actor.tracker->OfflinePath(options_.smoothing_s.value_or(kOfflineSmoothingS))});
      actor.out.Write([&](std::ostream& text) { WriteBvh(PlaceOnStage(actor.performance, solved.back().path), text); });
      summary.actors.push_back(
          {actor.Offset(), actor.aligned ? actor.aligned->rival : std::nullopt, actor.tracker->Summary()});
    }
    if (overlay_) {
      WriteOverlay(footage_, solved, backend_.make, *overlay_);
      overlay_->Commit();
    }
    for (Actor& actor : actors_) actor.out.Commit();
    return summary;
  }

 private:
  OutlineFitter FitterFor(const Actor& actor) const {
    return {footage_.camera(), actor.performance.body(), backend_.make()};
  }

  void Align() {
    std::vector<Survey> surveys;
    for (const Actor& actor : actors_) {
      const std::optional<TimeOffset>& given = actor.options.offset;
      const OffsetRange range = given ? OffsetRange{given->suit_start, given->suit_start}
                                      : OffsetRange{VideoTime(-kLargestOffset), VideoTime(kLargestOffset)};
      surveys.emplace_back(actor.performance, range, footage_.nominal_duration(), FitterFor(actor));
    }
    footage_.Stream("Finding the actor", [&](const FrameView& frame) {
      for (std::size_t index = 0; index < surveys.size(); ++index) {
        if (!surveys[index].WantsFrameAt(frame.time)) continue;
        segmentation_->SetFrame(frame);
        surveys[index].AddFrame(segmentation_->For(index), frame.time);
      }
      return !std::ranges::all_of(surveys, [&](const Survey& survey) { return survey.IsOver(frame.time); });
    });
    for (Actor& actor : actors_) {
      actor.aligned = surveys[actor.index].Finish();
      if (!surveys[actor.index].saw_frames()) throw NoOverlap(actor);
      if (!actor.aligned) throw NeverAppears();
      if (!actor.aligned->IsMatch()) throw Mismatch(actor, actor.aligned->agreement);
    }
  }

  void Track() {
    for (Actor& actor : actors_) {
      const auto heading_rad = actor.aligned ? std::optional(actor.aligned->alignment.heading_rad) : std::nullopt;
      actor.tracker.emplace(actor.performance, actor.Offset(),
                            FrameTracker(actor.performance.body(), FitterFor(actor), heading_rad), footage_.camera());
    }
    footage_.Stream("Tracking", [&](const FrameView& frame) {
      segmentation_->SetFrame(frame);
      for (Actor& actor : actors_) actor.tracker->AddFrame(segmentation_->For(actor.index), frame.time);
      return std::ranges::any_of(actors_, [&](const Actor& actor) { return actor.tracker->WantsFrameAt(frame.time); });
    });
    for (const Actor& actor : actors_) {
      const TrackingSummary summary = actor.tracker->Summary();
      if (summary.frames == 0) throw NoOverlap(actor);
      if (summary.fixes == 0) throw NeverAppears();
    }
  }

  InputError NoOverlap(const Actor& actor) const {
    return InputError(fmt::format("{} has no frame within the time that {} covers; check --time-offset.",
                                  options_.video.string(), actor.options.suit.string()));
  }

  InputError NeverAppears() const {
    return InputError(
        fmt::format("The actor never appears in {}; {}.", options_.video.string(), segmentation_->remedy()));
  }

  InputError Mismatch(const Actor& actor, double agreement) const {
    return InputError(fmt::format(
        "{} and {} do not belong together, for at best {:.0f} % of the suit's outline fits the picture; check that "
        "they "
        "are the same take{}.",
        options_.video.string(), actor.options.suit.string(), 100 * agreement,
        actor.options.offset ? ", and --time-offset" : ", or give --time-offset if they start over 30 s apart"));
  }

  const ProcessOptions& options_;
  BackendChoice backend_;
  Footage footage_;
  std::list<Actor> actors_;  // Never moved: their parts refer to one another.
  std::optional<OutputFile> overlay_;
  std::optional<Segmentation> segmentation_;
};

}  // namespace

ProcessSummary Process(const ProcessOptions& options, const ProgressCallback& on_progress) {
  return Job(options, on_progress).Run();
}

}  // namespace driftless
