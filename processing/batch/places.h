#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.h"
#include "tracking/acquisition/person_in_index.h"

namespace driftless {

// A stretch of a shoot's video that a take fits.
struct Place {
  VideoTime start, end;  // Of the take's first and last frames.
  double likeness = 0;
  bool is_doubtful = false;           // Other poses of the take fit some of it better.
  std::vector<PersonInIndex> people;  // Who the actor would be, in order of time.
};

struct TakePlaces {
  std::string name;
  std::vector<Place> places;  // Best first.
  std::size_t actor = 0;
};

struct PlaceChoice {
  std::optional<Place> place;
  // If there is a place, why it is ambiguous. If not, which take has the only stretch that this one resembles.
  std::vector<std::string> doubts;
};

// Each take gets its best place, unless another take fits that clearly better and this one fits elsewhere too. Takes of
// two actors compete for a stretch only if both would be the same person in it.
std::vector<PlaceChoice> ChoosePlaces(std::span<const TakePlaces> takes);

using TakeGroup = std::vector<std::size_t>;

// The takes that have a place, in groups to solve together: those that overlap without competing, the longest overlaps
// first, up to `most_takes` in a group.
std::vector<TakeGroup> GroupTakes(std::span<const TakePlaces> takes, std::span<const PlaceChoice> choices,
                                  std::size_t most_takes);

}  // namespace driftless
