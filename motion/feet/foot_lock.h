#pragma once

#include <vector>

#include "motion/feet/footing.h"
#include "motion/pose_status.h"

namespace driftless {

// `on_stage` is in metres, with the floor at Y = 0, and has the joints and frames of `suit`. Its lengths may differ a
// little. Both functions return an entry for each frame of motion, and leave a leading rest pose alone.
std::vector<Contacts> FindContacts(const Clip& on_stage, const SuitRecording& suit);

// Also turns hips, knees and ankles so that resting feet stay put.
std::vector<Contacts> LockFeet(Clip& on_stage, const SuitRecording& suit);

// The parts of that, for an edit that knows how it has made the feet slip. Each side has a footing for each frame of
// motion.
using Footings = BothSides<std::vector<Footing>>;
Footings FindFootings(const Clip& on_stage, const SuitRecording& suit);
void CancelSlips(const Footings& footings, const SuitRecording& suit, Clip& on_stage);
void ShiftAnkles(const BothSides<std::vector<Eigen::Vector3d>>& shifts, const SuitRecording& suit, Clip& on_stage);

}  // namespace driftless
