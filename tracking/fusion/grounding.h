#pragma once

#include "tracking/fusion/centre_filter.h"

namespace driftless {

// Judges from the best estimate so far whether the actor rests on something, is on the floor, or flies. So each of those
// holds only while the picture does not contradict it. The slip and the slide are left at zero.
Reliance JudgeGrounding(const CentreFilter& estimate, const SuitSample& sample, double heading_rad,
                        double vertical_acceleration, const Cues& cues);

}  // namespace driftless
