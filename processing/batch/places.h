#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.h"

namespace driftless {

// A stretch of a shoot's video that a take fits.
struct Place {
  VideoTime start, end;  // Of the BVH's first and last frames.
  double likeness = 0;
  bool is_doubtful = false;  // Other poses of the take fit some of it better.
};

struct TakePlaces {
  std::string name;
  std::vector<Place> places;  // Best first.
};

struct PlaceChoice {
  std::optional<Place> place;
  // If there is a place, why it is ambiguous. If not, which take has the only stretch that this one resembles.
  std::vector<std::string> doubts;
};

// Each take gets its best place, unless another take fits that clearly better and this one fits elsewhere too.
std::vector<PlaceChoice> ChoosePlaces(std::span<const TakePlaces> takes);

}  // namespace driftless
