#pragma once

#include "formats/takes/take_reader.h"
#include "motion/suit_recording.h"
#include "processing/process.h"
#include "processing/recorded_suit.h"
#include "tracking/body/screening.h"
#include "tracking/estimation/profile.h"

namespace driftless {

// What is known of one actor before any frame, from files or from a take.
struct ActorInput {
  ActorOptions options;  // Completed from the take. Its `suit` is what messages call the motion.
  std::string name;
  std::optional<Profile> profile;
  SuitRecording suit;                          // At the size of the profile or the height, with its bad poses replaced.
  std::optional<TimeOffset> live_offset;       // As the server believed, if these are the samples that it recorded.
  std::optional<double> written_frame_time_s;  // If the file had it rounded.
  Screening screening;
  RecordedExtras extras;
};

// `take` may be null. Throws InputError.
ActorInput ReadActorInput(const ActorOptions& given, const ProcessOptions& shared, const TakeReader* take);

}  // namespace driftless
