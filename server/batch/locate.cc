#include "server/batch/locate.h"

#include <fmt/core.h>

#include <algorithm>

#include "motion/error.h"
#include "server/profile_file.h"
#include "tracking/search/shape_index.h"
#include "tracking/search/survey.h"

namespace driftless {
namespace {

// Two of a survey's stretches. A long take that has not shown by then is somewhere else.
constexpr Duration kLongestLook = std::chrono::seconds(125);

SuitRecording LoadSought(const ActorOptions& actor) {
  SuitRecording suit = LoadSuitRecording(actor.suit, actor.joint_map);
  if (suit.clip.TimeOf(suit.clip.frame_count() - suit.first_motion_frame) < SuitTime(std::chrono::seconds(1))) {
    throw InputError(fmt::format("{} has under a second of motion, too little to locate; export the whole take.",
                                 actor.suit.string()));
  }
  ResizeRecording(actor.profile ? std::optional(ReadProfile(*actor.profile)) : std::nullopt, actor.height_m, suit);
  return suit;
}

// Held only while it is worked on, so that memory does not grow with the takes.
struct SoughtTake {
  explicit SoughtTake(const ActorOptions& actor)
      : suit(LoadSought(actor)), performance(suit, actor.key_color ? Coverage::kSuitOnly : Coverage::kWholeBody) {}

  SuitRecording suit;
  Performance performance;
};

ShapeIndex IndexVideo(const ShootVideo& video, const OutlineFitter& fitter, ProgressBar& bar) {
  ShapeIndex index;
  video.Watch({}, {.is_over = [](VideoTime) { return false; },
                   .wants_frame = [&](VideoTime time) { return index.WantsFrameAt(time); },
                   .add_frame =
                       [&](const Segmenter& segmenter, VideoTime time) {
                         index.Add(time, FindBlobs(segmenter, fitter));
                         bar.Show("Indexing the video", ToSeconds(time.time_since_epoch()) /
                                                            std::max(ToSeconds(video.nominal_duration()), 1.0));
                       }});
  return index;
}

std::vector<Place> FindPlaces(const Performance& performance, const ShapeIndex& index, const ShootVideo& video,
                              const BackendMaker& make_backend) {
  const Duration length = performance.end().time_since_epoch();
  std::vector<Place> places;
  for (const OffsetRange& range : index.ProposePlaces(performance)) {
    Survey survey(performance, range, length, {video.camera(), performance.body(), make_backend()});
    const VideoTime start = std::max(range.earliest, VideoTime());
    video.Watch(start, {.is_over = [&](VideoTime time) { return survey.IsOver(time) || time > start + kLongestLook; },
                        .wants_frame = [&](VideoTime time) { return survey.WantsFrameAt(time); },
                        .add_frame = std::bind_front(&Survey::AddFrame, &survey)});
    const std::optional<AlignmentResult> result = survey.Finish();
    if (!result || result->verdict == Verdict::kMismatch) continue;
    for (const std::optional<TimeOffset>& offset : {std::optional(result->alignment.offset), result->rival}) {
      if (!offset) continue;
      places.insert(
          std::ranges::upper_bound(places, result->agreement, std::greater(), &Place::agreement),
          {offset->suit_start, offset->suit_start + length, result->agreement, result->verdict == Verdict::kDoubtful});
    }
  }
  return places;
}

}  // namespace

std::vector<TakePlaces> LocateTakes(const ShootVideo& video, std::span<BatchJob> jobs, Workers& workers) {
  std::vector<TakePlaces> takes(jobs.size());
  const BackendChoice backend = ChooseBackend(jobs.front().options.backend);
  // Blobs are found with a fitter, whose body plays no part in it.
  std::optional<SoughtTake> any;
  for (BatchJob& job : jobs) {
    if (!any) job.Attempt([&] { any.emplace(job.options.actors.front()); });
  }
  if (!any) return takes;
  const ShapeIndex index = IndexVideo(video, {video.camera(), any->performance.body(), backend.make()}, workers.bar());
  any.reset();

  workers.ForEach("Locating the takes", jobs.size(), [&](std::size_t at) {
    if (jobs[at].outcome == Outcome::kFailed) return;
    try {
      const SoughtTake take(jobs[at].options.actors.front());
      takes[at] = {jobs[at].name, FindPlaces(take.performance, index, video, backend.make)};
    } catch (const std::exception& error) {
      jobs[at].Fail(error.what());
    }
  });
  return takes;
}

}  // namespace driftless
