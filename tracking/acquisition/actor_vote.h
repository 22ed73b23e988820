#pragma once

#include <map>
#include <span>

#include "tracking/acquisition/likeness.h"

namespace driftless {

// Finds which person is an actor, and the suit's heading, from frames as they come. One frame may flatter a bystander,
// a poster or a mirror, but only the actor goes on moving as the suit does.
class ActorVote {
 public:
  struct Candidate {
    int id;
    PerHeading likeness;  // In this frame.
  };
  struct Leader {
    std::size_t index;  // Of the candidate.
    double heading_rad;
    bool is_heading_settled;
  };

  // Counts one frame's candidates, and returns the one who leads, unless none is like the suit. If a heading is known,
  // only those near it count. The person who is `followed` stays in the lead unless plainly beaten.
  std::optional<Leader> Count(std::span<const Candidate> candidates, std::optional<double> heading_rad,
                              std::optional<int> followed);

 private:
  struct Tally {
    PerHeading sum = PerHeading::Zero();
    float frames = 0;
  };

  std::map<int, Tally> tallies_;
};

}  // namespace driftless
