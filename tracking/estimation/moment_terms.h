#pragma once

// The list of the terms at a moment. A cue is switched off by leaving its term out.

#include "tracking/estimation/terms/fit.h"
#include "tracking/estimation/terms/floor.h"
#include "tracking/estimation/terms/inertia.h"
#include "tracking/estimation/terms/lasting_errors.h"
#include "tracking/estimation/terms/suit_motion.h"

namespace driftless {

// Calls `add(term, blocks...)` for the terms that lead from one moment to the next,
void ForStepTerms(const TermSetting& setting, const Moment& moment, MomentBlock before, MomentBlock now,
                  ActorBlock actor, const auto& add) {
  const SuitSample& sample = moment.sample;
  add(Inertia{sample.dt_s}, before, now);
  add(LastingErrors{moment}, before, now);
  if (sample.velocity) add(SuitMotion{moment}, now);
  if (sample.is_held) add(Roaming{sample.dt_s}, now);
  if (setting.cues.floor && moment.on_floor > 0) add(UnseenFloor{moment}, now, actor);
}

// and for those of its frames.
void ForFrameTerms(const TermSetting& setting, const Moment& moment, MomentBlock now, ActorBlock actor,
                   const auto& add) {
  for (const TiedFix& fix : moment.fixes)
    add(FitTerm{setting.viewpoints[fix.camera], fix, moment.centre()}, now, actor,
        CameraBlock{actor.slot + CameraInShared(fix.camera)});
}

}  // namespace driftless
