#pragma once

#include <functional>

#include "motion/suit_recording.h"
#include "tests/motion/rig/sample_rigs.h"

namespace driftless {

// At 60 Hz. `move` changes the zero pose at each time.
SuitRecording Animate(const Skeleton& skeleton, double seconds, const std::function<void(double, Pose&)>& move);

// Along +Z with bent knees, a stride a second. Each foot rests on the floor for 0.6 s of that.
SuitRecording Striding(const Skeleton& skeleton, double seconds, double speed_m_per_s = 0.6, double phase_s = 0);

Eigen::Vector3d PlaceOf(const SuitRecording& motion, int frame, Role role);
// The mean speed of the ankles over each 0.1 s in which those of `resting` move at under 5 cm/s, in m/s.
double Skate(const SuitRecording& motion, const SuitRecording& resting);
// The least Y of the soles' points under the feet's joints and end sites.
double LowestSole(const SuitRecording& motion);
// The furthest that any joint of the same name is apart.
double WorstMiss(const Clip& a, const Clip& b);

}  // namespace driftless
