#include "server/console/takes/export_take.h"

#include <algorithm>

#include "formats/export/export.h"
#include "formats/import/suit_file.h"
#include "processing/recorded_suit.h"
#include "server/console/takes/child_program.h"

namespace driftless::console {
namespace {

constexpr std::string_view kJointMapElsewhere = "driftless edit --target-joint-map";

// The solve has the frames of the recorded suit.
void AddExtras(const TakeExport& wanted, EditedMotion& motion) {
  const TakeReader take(wanted.take);
  for (const ActorSummary& recorded : take.summary().actors) {
    if (recorded.actor.name != wanted.actor) continue;
    RecordedSuit suit = ResampleSuit(take.SuitRecords(), take.SuitRecords(), recorded.actor.number, wanted.actor);
    if (suit.suit.clip.frame_count() != motion.body.clip.frame_count()) continue;
    motion.face = std::move(suit.extras.face);
    if (!suit.extras.time_codes.empty()) motion.time_code = suit.extras.time_codes.front();
  }
}

}  // namespace

void ExportTake(const TakeExport& wanted) {
  YieldToEverything();
  OutputFile file(wanted.out);
  Delivery delivery{wanted.solved.stem(), {LoadSuitRecording(wanted.solved)}};
  delivery.is_animation_only = wanted.is_animation_only;
  delivery.motion.props = TakePropJoints(delivery.motion.body);
  AddExtras(wanted, delivery.motion);
  if (wanted.character)
    PutOnCharacter(
        std::make_shared<const CharacterFile>(LoadCharacter(*wanted.character, std::nullopt, kJointMapElsewhere)),
        wanted.out, delivery);
  Export(std::move(delivery), file);
  file.Commit();
}

void CheckCharacter(const std::filesystem::path& file) {
  YieldToEverything();
  LoadCharacter(file, std::nullopt, kJointMapElsewhere);
}

}  // namespace driftless::console
