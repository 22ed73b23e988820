#pragma once

#include <list>
#include <map>

#include "server/record/recorder.h"

namespace driftless {

// Knows who is behind each live id, and gives their poses to the recorder. For the poses' thread.
class Roster {
 public:
  explicit Roster(Recorder& recorder) : recorder_(recorder) {}

  bool is_wanted() const { return recorder_.is_wanted(); }

  // Before an id's first pose, and after any change. It stays the same actor of a take if it is the same person, and
  // becomes an earlier one again if the suit and the name are theirs. Other joints get another key, which the take's
  // reader sees through.
  void Enrol(int id, std::size_t suit, bool is_same_person, TakeActor actor, const SharedRig& rig);
  void SetCameraDelay(int id, Duration delay);

  void Add(int id, SuitRecord sample);
  void Add(LiveRecord pose);  // Of the id that it has.

 private:
  struct Person {
    std::size_t suit = 0;
    SharedRig rig;
    std::shared_ptr<const Performer> performer;
    std::optional<VideoTime> last_sample;
  };

  bool IsOnStage(const Person& person) const;
  long NewKey(std::size_t suit);

  Recorder& recorder_;
  std::list<Person> people_;
  std::map<int, Person*> by_id_;
  std::map<std::size_t, long> keys_given_;  // By suit.
};

}  // namespace driftless
