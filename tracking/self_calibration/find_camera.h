#pragma once

#include "tracking/self_calibration/room_fit.h"

namespace driftless {

// A level camera at eye height, four metres from the origin, whose lens is an ordinary one unless the video says more.
LensGuess GuessCamera(ImageSize size, const StatedOptics& stated);
// The same for a lens that is known. Of one that was itself found, the focal length is a start.
LensGuess GuessPose(Camera lens);

struct SoughtActor {
  const Performance* performance;
  OffsetRange range;
};

struct FoundCamera {
  // Its covariance is what the background and the guess say. The actor has only given it a start, which tracking
  // improves. Its place along the floor and its heading are arbitrary, and held fixed.
  Camera camera;
  bool has_edges = false;
  bool shows_actor = false;  // Else it is by somebody who moves otherwise.
};

// From glimpses that were taken with the guessed camera. Their moves are brought into line with the result. Nullopt if
// none of them shows an actor.
std::optional<FoundCamera> FindCamera(std::span<Glimpse> glimpses, const LensGuess& guess,
                                      std::span<const SoughtActor> actors);

// Lets a camera's place along the floor, and its heading, be far off.
void LoosenPlace(double heading_sigma_rad, Camera& camera);

}  // namespace driftless
