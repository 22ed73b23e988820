#pragma once

#include "tracking/fusion/root_filter.h"

namespace driftless {

// The tracker's fast half: corrects each of the suit's poses by what has been learnt, and places it from the past
// alone. It has no clock or thread of its own, and a copy goes on independently.
class PosePlacer {
 public:
  PosePlacer(const Corrections& learnt, const FusionOptions& options)
      : learnt_(learnt), applied_(learnt), filter_(options) {}

  // Times must increase.
  void Add(const Body& body, const ReportedPose& reported);
  // Corrections are learnt in steps, and reach the poses gradually.
  void AimAt(const Corrections& learnt) { learnt_ = learnt; }
  void LeapTo(const Corrections& learnt) { applied_ = learnt_ = learnt; }

  const Corrections& applied() const { return applied_; }
  const PosedBody& posed() const { return sampler_.posed(); }  // The newest pose, corrected.
  RootFilter& filter() { return filter_; }
  const RootFilter& filter() const { return filter_; }

 private:
  Corrections learnt_, applied_;
  SuitSampler sampler_;
  RootFilter filter_;
};

}  // namespace driftless
