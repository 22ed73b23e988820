#pragma once

#include "tracking/fusion/centre_filter.h"

namespace driftless {

// Judges whether the actor rests on something, is on the floor, or flies. The witness is an estimate that makes no use
// of resting supports: one that did would confirm them through every slide and take-off. The slip and the slide stay
// zero.
Reliance JudgeGrounding(const CentreFilter& witness, const SuitSample& sample, double heading_rad,
                        double vertical_acceleration, const Cues& cues);

}  // namespace driftless
