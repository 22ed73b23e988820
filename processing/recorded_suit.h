#pragma once

#include "base/finding.h"
#include "formats/takes/take_reader.h"
#include "motion/face_track.h"
#include "motion/rig/prop_tracks.h"

namespace driftless {

// What the samples carried beside the pose, for each frame of the clip.
struct RecordedExtras {
  std::vector<FaceTrack> face;
  std::vector<TimeCode> time_codes;  // Or none.
  std::vector<PropTrack> props;
  std::vector<Finding> warnings;
};

struct RecordedSuit {
  SuitRecording suit;
  VideoTime start;  // When its first frame was sampled.
  RecordedExtras extras;
};

// One actor's samples as an evenly spaced clip at the suit's own rate, on the last of their rigs with any joints that
// only others had, which hold while they are missing. Where none was lost, each frame is a sample. A short gap is
// bridged, a long one holds the pose, and a leap of the root is taken out. Only joints that stretch get position
// channels. It reads the records twice, so as never to hold them. Throws InputError, which names `subject`.
RecordedSuit ResampleSuit(const TakeCursor<SuitRecord>& first_reading, const TakeCursor<SuitRecord>& second_reading,
                          int actor, const std::string& subject);

}  // namespace driftless
