#pragma once

#include <map>

#include "tracking/body/pose_history.h"
#include "tracking/self_calibration/find_camera.h"

namespace driftless {

// What a live actor has lately done, for as long as a camera is to be found from it.
struct Trail {
  // Takes the poses that are new, thinned, and forgets what is too old.
  void Extend(const PoseHistory& recent);

  int actor = 0;       // The caller's name for them.
  SuitRecording suit;  // With no frames.
  PoseHistory history;
  std::map<VideoTime, Placement> places;  // Where other cameras have seen them, by the poses' times.
};

// It refers to nothing, so any thread can answer it.
struct CameraQuestion {
  LensGuess guess;
  std::vector<Glimpse> glimpses;
  std::vector<Trail> trails;  // Each has a pose.
  bool sets_origin;           // Else the camera is put on the stage of the trails' places.
};

struct CameraAnswer {
  Camera camera;  // As it stood at the last glimpse, from which the perception follows it.
  int actor;
  Duration delay;  // Behind their suit.
};

// Nullopt unless the glimpses show one of the actors.
std::optional<CameraAnswer> Answer(CameraQuestion question);

// Gathers a live camera's glimpses, while actors move before it.
class CameraSearch {
 public:
  explicit CameraSearch(LensGuess guess) : guess_(std::move(guess)) {}

  // Of the frame that `perception` holds, whose camera is the guessed one. It may run the network.
  void Watch(Perception& perception, std::span<const Trail* const> trails);
  double progress() const;  // From 0 to 1.
  // Once the progress is 1, and unless the trails lack the places that it needs. Gathering then starts again.
  std::optional<CameraQuestion> TakeQuestion(std::span<const Trail* const> trails, bool sets_origin);

 private:
  LensGuess guess_;
  std::vector<Glimpse> glimpses_;
  VideoTime next_look_ = VideoTime::min();
};

}  // namespace driftless
