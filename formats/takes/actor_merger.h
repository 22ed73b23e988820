#pragma once

#include <map>

#include "formats/takes/take_reader.h"

namespace driftless::take_format {

// In the file, an actor has a number for each set of joints, as with and without gloves. This gives them one.
class ActorMerger {
 public:
  // While the file is surveyed.
  void Note(const ActorPose& recorded);
  // After that. The actors are numbered anew, in the order in which they first came.
  void Merge(std::vector<ActorSummary>& actors);

  // Then each cursor passes its records through a copy.
  void Renumber(LiveRecord& record) const { record.actor.id = numbers_.at(record.actor.id); }
  void Renumber(SuitRecord& record);

 private:
  struct Last {
    int recorded_number = 0;
    VideoTime time;
  };

  std::map<int, std::size_t> joints_;  // A hash of their names, by the file's number.
  std::vector<int> numbers_;           // Likewise.
  std::map<int, Last> last_;           // By the new number.
};

}  // namespace driftless::take_format
