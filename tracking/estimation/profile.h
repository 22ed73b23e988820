#pragma once

#include <map>
#include <string>

#include "tracking/body/performance.h"
#include "tracking/estimation/belief.h"

namespace driftless {

// An actor's body, for other takes. It holds nothing of a suit's mounting or of a camera.
struct Profile {
  using Shape = std::array<double, Corrections::kShapeSize>;

  double height_m = 0;
  double height_sigma_m = 0;
  double frame_height_m = 0;  // Of the average adult from whom the shapes depart.
  double girth_m = 0;
  std::map<std::string, Shape> shapes_m;  // By region.
  // From the parent joint, by the joint's role, or its name if it has none.
  std::map<std::string, double> bone_lengths_m;
};

// `performance` has all that was learnt, the scale included.
Profile MakeProfile(const Performance& performance, double scale_sigma);

// The factor that brings a skeleton to the size at which the functions below describe it.
double SizeFactor(const std::optional<Profile>& profile, std::optional<double> height_m, double skeleton_height_m);
void ResizeRecording(const std::optional<Profile>& profile, std::optional<double> height_m, SuitRecording& suit);

// Narrows a belief. Bones that the profile lacks, or has at quite another length, stay as the suit has them.
void ApplyProfile(const Profile& profile, const SuitRecording& suit, const Body& body, Belief& belief);
void ApplyHeight(double height_m, Belief& belief);

}  // namespace driftless
