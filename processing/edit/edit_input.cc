#include "processing/edit/edit_input.h"

#include <fmt/format.h>

#include <ostream>

#include "base/finding.h"
#include "base/line_reader.h"
#include "base/progress.h"
#include "formats/import/suit_file.h"
#include "formats/solved/solved_actor.h"
#include "formats/takes/take_reader.h"
#include "processing/batch/recorded_takes.h"

namespace driftless {
namespace {

std::size_t ChooseActor(const RecordedTake& take, const std::optional<std::string>& name) {
  const std::vector<std::string>& names = take.job.actor_names;
  const auto chosen = name ? std::ranges::find(names, *name) : names.begin();
  if (chosen != names.end() && (name || names.size() == 1)) return chosen - names.begin();
  throw InputError(fmt::format("{} has {}; name one of those with --actor.", take.job.options.video().string(),
                               Printable(fmt::format("{}", fmt::join(names, ", ")))));
}

// All its actors are tracked, as they hide each other.
SuitRecording SolveActor(const std::filesystem::path& path, const std::optional<std::string>& name, std::ostream& out) {
  RecordedTake take = ReadRecordedTake(path, {});
  const std::size_t chosen = ChooseActor(take, name);
  ProcessOptions& options = take.job.options;
  for (ActorOptions& actor : options.actors) actor.out = "/dev/null";
  std::optional<SuitRecording> solved;
  options.on_solved = [&](std::size_t index, const SolvedActor& actor) {
    if (index == chosen) solved = MakeSuitRecording(actor.clip, actor.performance->suit().humanoid, path.string());
  };
  ProgressBar bar;
  ProcessSummary summary = Process(options, [&](std::string_view task, double done) { bar.Show(task, done); });
  std::ranges::copy(summary.actors[chosen], std::back_inserter(summary.footage));
  for (const auto& [label, text] : summary.footage) {
    if (label == "Warning") PrintLine(label, text, out);
  }
  return std::move(solved).value();
}

}  // namespace

EditedMotion ReadMotion(const std::filesystem::path& path, const EditOptions& options, std::ostream& out) {
  SuitRecording motion =
      IsTake(path) ? SolveActor(path, options.actor, out) : LoadSuitRecording(path, options.joint_map);
  const int first = std::exchange(motion.first_motion_frame, 0);
  if (motion.clip.frame_count() <= first)
    throw InputError(fmt::format("{} has a skeleton but no motion; export the recorded frames too.", path.string()));
  if (first > 0) motion.clip = motion.clip.Slice(first, motion.clip.frame_count());
  return {std::move(motion), first > 0};
}

SuitRecording WithRestFrame(EditedMotion edited) {
  SuitRecording& motion = edited.motion;
  if (!edited.has_rest_frame) return std::move(motion);
  const Clip& clip = motion.clip;
  Clip rest = Clip::OfFrames(clip.skeleton(), clip.frame_time_s(), 1);
  rest.SetPose(0, motion.standing_pose);
  std::vector<double> values(rest.Values(0).begin(), rest.Values(0).end());
  for (int frame = 0; frame < clip.frame_count(); ++frame)
    std::ranges::copy(clip.Values(frame), std::back_inserter(values));
  motion.clip = Clip(clip.skeleton(), clip.frame_time_s(), std::move(values));
  motion.first_motion_frame = 1;
  return std::move(motion);
}

}  // namespace driftless
