#pragma once

#include "motion/error.h"
#include "server/offline/segmentation.h"
#include "tracking/body/performance.h"

namespace driftless {

// Words why an actor could not be tracked in footage that has been streamed.
struct Diagnosis {
  const ActorOptions& actor;
  const Performance& performance;
  const Footage& footage;
  const Segmentation& segmentation;

  InputError NoOverlap() const;
  // These two name another cause instead, if the take is so short or so small that any would fail.
  InputError NeverAppears() const;
  InputError Mismatch() const;
};

}  // namespace driftless
