#include "processing/edit/edit.h"

#include <fmt/core.h>

#include <ostream>

#include "base/error.h"
#include "base/files.h"
#include "base/finding.h"
#include "formats/bvh/bvh.h"
#include "formats/export/export.h"
#include "formats/import/character_file.h"
#include "motion/edit/cartoon.h"
#include "motion/edit/retarget.h"
#include "processing/edit/edit_input.h"

namespace driftless {
namespace {

class Editor {
 public:
  Editor(const EditOptions& options, std::ostream& out)
      : options_(options), out_(out), edited_(ReadMotion(options.in, options, out)) {}

  void operator()(const TrimStep& step) { motion_.clip = Trim(motion_.clip, step.from_s, step.to_s); }
  void operator()(const RateStep& step) { motion_.clip = Resample(motion_.clip, 1 / step.rate); }
  void operator()(const FillGapsStep&) { motion_.clip = FillGaps(std::move(motion_.clip)); }
  void operator()(const RetimeStep& step) { motion_.clip = Retime(motion_.clip, step.keys); }
  void operator()(const RootMotionStep&) { motion_ = AddRootMotion(motion_); }
  void operator()(const LoopStep& step) { Take(Loop(motion_, step.count, options_.join)); }
  void operator()(const CartoonStep& step) {
    motion_.clip = Exaggerate(motion_, step.strength, options_.cartoon_sigma_s);
  }

  void operator()(const RetargetStep& step) {
    const Character character = LoadCharacter(step.character, options_.target_joint_map);
    motion_ = Retarget(motion_, character);
    edited_.has_rest_frame = character.recording.first_motion_frame > 0;
    size_ = character.size;
    springy_bones_.clear();
  }

  void operator()(const JoinStep& step) {
    SuitRecording next = Retarget(ReadMotion(step.next, options_, out_).motion, CharacterOf(motion_));
    next.clip = Resample(next.clip, motion_.clip.frame_time_s());
    if (HasRootMotion(motion_)) next = AddRootMotion(next);
    Take(Join(motion_, next, options_.join));
  }

  void operator()(const SpringsStep& step) {
    std::optional<SuitRecording> example;
    if (options_.spring_example) example = ReadMotion(*options_.spring_example, options_, out_).motion;
    std::vector<SpringBone> bones;
    for (const std::string& name : step.bones) {
      SpringBone& bone = bones.emplace_back(FindBone(motion_, name));
      bone.spring = example ? FitSpring(example->clip, FindBone(*example, name)) : options_.spring;
      if (example)
        PrintLine("Spring",
                  fmt::format("{}: stiffness {:.4g}, damping {:.3g}", name, bone.spring.stiffness, bone.spring.damping),
                  out_);
      springy_bones_.push_back(name);
    }
    motion_.clip = MakeSpringy(motion_, bones);
  }

  void Write(OutputFile& file) && {
    const std::string summary = fmt::format("{} frames at {:.5g} a second, {:.2f} s", motion_.clip.frame_count(),
                                            1 / motion_.clip.frame_time_s(), DurationS(motion_.clip));
    const SuitRecording whole = Resized(WithRestFrame(std::move(edited_)), size_);
    if (LowerCaseExtension(file.path()) == ".glb") {
      const Performance performance(whole, Coverage::kWholeBody);
      Export(
          {.name = options_.out.stem(), .performance = &performance, .clip = whole.clip, .squashes = SquashesOf(whole)},
          file);
    } else {
      file.Write([&](std::ostream& text) { WriteBvh(whole.clip, text); });
    }
    file.Commit();
    out_ << fmt::format("Wrote {}: {}\n", file.path().string(), summary);
  }

 private:
  void Take(Joined joined) {
    const double step_s = joined.clip.frame_time_s();
    PrintLine("Seam",
              fmt::format("from {:.2f} s to {:.2f} s, where the joints differ by {:.1f} cm", joined.seam.leave * step_s,
                          joined.seam.enter * step_s, 100 * joined.seam.miss_m),
              out_);
    motion_.clip = std::move(joined.clip);
  }

  std::vector<Squash> SquashesOf(const SuitRecording& whole) const {
    std::vector<Squash> squashes;
    for (const std::string& name : springy_bones_) {
      const SpringBone bone = FindBone(whole, name);
      if (std::ranges::count(squashes, bone.joint, &Squash::joint) > 0) continue;
      squashes.push_back({bone.joint, whole.standing_pose[bone.end].translation.normalized(),
                          StretchOf(whole.clip, whole.standing_pose, bone)});
    }
    return squashes;
  }

  const EditOptions& options_;
  std::ostream& out_;
  EditedMotion edited_;
  SuitRecording& motion_ = edited_.motion;
  double size_ = 1;  // Of the character.
  std::vector<std::string> springy_bones_;
};

std::vector<std::filesystem::path> FilesReadBy(const EditOptions& options) {
  std::vector<std::filesystem::path> files = {options.in};
  for (const auto& file : {options.joint_map, options.target_joint_map, options.spring_example}) {
    if (file) files.push_back(*file);
  }
  for (const EditStep& step : options.steps) {
    if (const auto* retarget = std::get_if<RetargetStep>(&step.what)) files.push_back(retarget->character);
    if (const auto* join = std::get_if<JoinStep>(&step.what)) files.push_back(join->next);
  }
  return files;
}

}  // namespace

void Edit(const EditOptions& options, std::ostream& out) {
  CheckExportName(options.out);
  if (const std::string extension = LowerCaseExtension(options.out);
      extension == ".csv" || extension == ".mcap" || extension == ".vrm")
    throw UsageError(fmt::format("An edit cannot be written as {}; end the name in .bvh or .glb.", extension));
  RefuseOverwriting(FilesReadBy(options), {options.out});
  OutputFile file(options.out);
  Editor editor(options, out);
  for (const EditStep& step : options.steps) {
    try {
      std::visit(editor, step.what);
    } catch (const InputError& error) {
      // A file's error is a whole sentence already.
      if (std::string_view(error.what()).ends_with('.')) throw;
      throw InputError(fmt::format("{}: {}.", step.flag, error.what()));
    }
  }
  std::move(editor).Write(file);
}

}  // namespace driftless
