#pragma once

#include "tracking/estimation/chain.h"
#include "tracking/estimation/fix.h"

namespace driftless {

// In metres on the stage, and coasting. The covariance is that of the hips.
Placed PlaceOf(const Gaussian& estimate, bool is_held = false);

// Carries an estimate forward through the suit's samples, by the problem's own terms. It is small enough to copy for
// every frame.
// NOLINTNEXTLINE(bugprone-exception-escape): as for a Moment.
class Predictor {
 public:
  explicit Predictor(const TermSetting& setting) : chain_(setting, false) {}

  // The chain holds all the evidence up to the newest moment.
  void Reset(const Chain& chain, const Moment& newest, const Gaussian& estimate);
  // The moment's values and weights are filled in.
  void Add(const Moment& next);

  const Moment& newest() const { return moments_.back(); }
  const Gaussian& estimate() const { return estimate_; }
  // Where a camera's frame will show the body, for a time near the newest moment's.
  Prediction Predict(int camera, VideoTime time) const;

 private:
  Chain chain_;
  std::array<Moment, 2> moments_;
  Gaussian estimate_;
};

}  // namespace driftless
