#include "formats/export/delivery.h"

#include "base/output_file.h"
#include "motion/edit/retarget.h"
#include "motion/figure.h"

namespace driftless {

Delivery DeliveryOf(const SolvedActor& solved) {
  const SuitRecording& suit = solved.performance->suit();
  Delivery delivery{
      .name = solved.name,
      .motion = {{solved.clip, suit.humanoid, suit.first_motion_frame, suit.standing_pose, suit.height_m}, solved.face},
      .solved = &solved};
  delivery.motion.props = solved.props;
  SuitRecording& body = delivery.motion.body;
  // The solve has corrected the bones' lengths.
  for (int joint = 1; joint < std::ssize(body.standing_pose); ++joint) {
    const double before = suit.clip.skeleton().joints[joint].offset.norm();
    if (before > 0) body.standing_pose[joint].translation *= body.clip.skeleton().joints[joint].offset.norm() / before;
  }
  if (!solved.time_codes.empty()) delivery.motion.time_code = solved.time_codes.front();
  return delivery;
}

void PutOnCharacter(std::shared_ptr<const CharacterFile> character, const std::filesystem::path& out,
                    Delivery& delivery) {
  delivery.character = std::move(character);
  SuitRecording& body = delivery.motion.body;
  const std::optional<TimeCode> time_code = delivery.motion.time_code;
  const bool had_rest_frame = DropRestFrame(delivery.motion);
  const double actors_leg_m = Figure(body.clip.skeleton(), body.humanoid, body.standing_pose).LegLength();
  body = Retarget(body, *delivery.character);
  delivery.travel_scale = Figure(body.clip.skeleton(), body.humanoid, body.standing_pose).LegLength() / actors_leg_m;
  if (had_rest_frame || NeedsRestFrame(*delivery.character, out)) AddRestFrame(delivery.motion);
  if (had_rest_frame) delivery.motion.time_code = time_code;  // The way there and back rounds it.
}

bool NeedsRestFrame(const Character& character, const std::filesystem::path& out) {
  const std::string extension = LowerCaseExtension(out);
  return character.recording.first_motion_frame > 0 && (extension == ".bvh" || extension.empty());
}

}  // namespace driftless
