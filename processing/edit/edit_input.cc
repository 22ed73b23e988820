#include "processing/edit/edit_input.h"

#include <fmt/format.h>

#include <algorithm>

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
EditInput SolveActor(const std::filesystem::path& path, const std::optional<std::string>& name,
                     const ProgressCallback& on_progress) {
  RecordedTake take = ReadRecordedTake(path, {});
  const std::size_t chosen = ChooseActor(take, name);
  ProcessOptions& options = take.job.options;
  for (ActorOptions& actor : options.actors) actor.out = "/dev/null";
  std::optional<EditInput> solved;
  options.on_solved = [&](std::size_t index, const SolvedActor& actor) {
    if (index == chosen) solved = {DeliveryOf(actor).motion};
  };
  ProcessSummary summary = Process(options, on_progress);
  std::ranges::copy(summary.actors[chosen], std::back_inserter(summary.footage));
  std::ranges::copy_if(summary.footage, std::back_inserter(solved.value().warnings),
                       [](const Finding& finding) { return finding.first == "Warning"; });
  return std::move(*solved);
}

EditInput ReadFile(const std::filesystem::path& path, const EditOptions& options) {
  MotionFile file = ReadMotionFile(path, options.joint_map, options.take);
  EditInput input{{TakeRecording(file), std::move(file.face), file.time_code}};
  input.motion.props = TakePropJoints(input.motion.body);
  if (file.rigged)
    input.rig = std::make_shared<const CharacterFile>(CharacterFile{CharacterOf(input.motion.body), file.rigged});
  return input;
}

}  // namespace

EditInput ReadEditInput(const std::filesystem::path& path, const EditOptions& options,
                        const ProgressCallback& on_progress) {
  EditInput input = IsTake(path) ? SolveActor(path, options.actor, on_progress) : ReadFile(path, options);
  if (input.motion.body.clip.frame_count() <= input.motion.body.first_motion_frame)
    throw InputError(fmt::format("{} has a skeleton but no motion; export the recorded frames too.", path.string()));
  input.had_rest_frame = DropRestFrame(input.motion);
  return input;
}

}  // namespace driftless
