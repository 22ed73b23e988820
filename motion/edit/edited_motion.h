#pragma once

#include <functional>
#include <optional>

#include "motion/edit/seam.h"
#include "motion/face_track.h"
#include "motion/rig/prop_tracks.h"
#include "motion/time_code.h"

namespace driftless {

// A body's motion, and what goes with it frame by frame.
struct EditedMotion {
  SuitRecording body;
  std::vector<FaceTrack> face;
  std::optional<TimeCode> time_code;  // Of the first frame.
  std::vector<PropTrack> props;
};

// No edit may move or stretch a leading rest pose. Returns whether there was one.
bool DropRestFrame(EditedMotion& motion);
void AddRestFrame(EditedMotion& motion);

// Gives the body `timed`, and the face, the props and the time code what `edit` does to any clip.
void ChangeTiming(Clip timed, const std::function<Clip(const Clip&)>& edit, EditedMotion& motion);

// Gives the body `joined`, and the face the same seam, blended over `reach` frames each way.
void JoinFaces(Clip joined, const Seam& seam, int reach, const std::vector<FaceTrack>& next, EditedMotion& motion);
void LoopFace(Clip looped, const Seam& seam, int reach, EditedMotion& motion);

void MirrorFace(std::vector<FaceTrack>& face);

// The same for the props, once the body has its new clip. One that only a part has keeps its grip in the other.
void JoinProps(const Seam& seam, int reach, const std::vector<PropTrack>& next, EditedMotion& motion);
void LoopProps(const Seam& seam, int reach, EditedMotion& motion);
void MirrorProps(std::vector<PropTrack>& props);

}  // namespace driftless
