#pragma once

#include <future>

#include "calibration/lens/lens_calibration.h"
#include "processing/calibrate/sightings.h"
#include "processing/calibrate/sources.h"

namespace driftless {

struct LensHint {
  std::string Text() const { return status + ": " + advice; }

  std::string status;
  std::string advice;                    // Empty if the lens needs no more.
  std::optional<LensCalibration> trial;  // From the views so far, if they give a lens.
};

// Tells someone who waves the board before a live camera what to show it next.
class LensCoach {
 public:
  // After each picture. Gives a hint now and then.
  std::optional<LensHint> Consider(const Sightings& sightings, bool sees_board);

 private:
  std::future<LensHint> trial_;  // Runs beside the watching, so that no view is missed meanwhile.
  std::size_t views_tried_ = 0;
  int misses_ = 0;
};

// Watches a live camera, and says on standard error what to show it next. Ends when the lens needs no more, when Enter
// is pressed on a terminal, or when the time is up.
void CoachLens(const Sources& sources, Sightings& sightings);

}  // namespace driftless
