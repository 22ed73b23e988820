#include "tracking/fusion/pose_placer.h"

namespace driftless {

void PosePlacer::Add(const Body& body, const ReportedPose& reported) {
  constexpr double kCorrectionLagS = 0.25;
  if (reported.begins_epoch) {
    learnt_.mountings().setZero();
    applied_.mountings().setZero();
  }
  applied_.values += std::min(reported.dt_s / kCorrectionLagS, 1.0) * (learnt_.values - applied_.values);
  filter_.AddSample(sampler_.Sample(body, applied_, reported));
}

}  // namespace driftless
