#include "server/record/roster.h"

#include <algorithm>
#include <utility>

namespace driftless {
namespace {

constexpr std::size_t kMostRemembered = 64;
// Each of up to 16 suits goes round its own share of a take's numbers, so none can use them up.
constexpr long kKeysOfSuit = kMostTakeActors / 16;
static_assert(kKeysOfSuit > kMostRemembered + 1);
constexpr Duration kLeastDelayChange = std::chrono::milliseconds(1);
constexpr Duration kLongestStep = std::chrono::seconds(1);

bool HaveSameJoints(const Rig& a, const Rig& b) {
  return std::ranges::equal(a.skeleton.joints, b.skeleton.joints, [](const Joint& one, const Joint& other) {
    return one.name == other.name && one.parent == other.parent;
  });
}

}  // namespace

bool Roster::IsOnStage(const Person& person) const {
  return std::ranges::any_of(by_id_, [&](const auto& entry) { return entry.second == &person; });
}

long Roster::NewKey(std::size_t suit) {
  while (true) {
    const long key = static_cast<long>(suit) * kKeysOfSuit + keys_given_[suit]++ % kKeysOfSuit;
    const auto has_it = [&](const Person& person) { return person.performer && person.performer->key == key; };
    if (std::ranges::none_of(people_, has_it)) return key;
  }
}

void Roster::Enrol(int id, std::size_t suit, bool is_same_person, TakeActor actor, const SharedRig& rig) {
  Person*& person = by_id_[id];
  if (person == nullptr || !is_same_person || !HaveSameJoints(*person->rig, *rig)) {
    person = nullptr;
    const auto earlier = std::ranges::find_if(people_, [&](const Person& other) {
      return other.suit == suit && other.performer->actor.name == actor.name && HaveSameJoints(*other.rig, *rig) &&
             !IsOnStage(other);
    });
    person = earlier != people_.end() ? &*earlier : &people_.emplace_back(Person{suit});
  }
  if (person->performer) actor.camera_delay = person->performer->actor.camera_delay;
  const long key = person->performer ? person->performer->key : NewKey(suit);
  person->performer = std::make_shared<const Performer>(Performer{key, std::move(actor)});
  person->rig = rig;
  if (people_.size() > kMostRemembered)
    people_.erase(std::ranges::find_if(people_, [&](const Person& other) { return !IsOnStage(other); }));
}

void Roster::SetCameraDelay(int id, Duration delay) {
  if (!by_id_.contains(id)) return;
  std::shared_ptr<const Performer>& performer = by_id_[id]->performer;
  const std::optional<Duration> known = performer->actor.camera_delay;
  if (known && std::chrono::abs(delay - *known) < kLeastDelayChange) return;
  Performer changed = *performer;
  changed.actor.camera_delay = delay;
  performer = std::make_shared<const Performer>(std::move(changed));
}

void Roster::Add(int id, SuitRecord sample) {
  Person& person = *by_id_.at(id);
  // A new skeleton starts the mapping of the suit's clock anew, but not the actor.
  if (sample.step_s == 0 && person.last_sample) {
    sample.time = std::max(sample.time, *person.last_sample + std::chrono::microseconds(1));
    sample.step_s = ToSeconds(sample.time - *person.last_sample);
    sample.follows_break = sample.time - *person.last_sample > kLongestStep;
  }
  person.last_sample = sample.time;
  recorder_.Add({std::move(sample), person.performer});
}

void Roster::Add(LiveRecord pose) {
  const Person& person = *by_id_.at(pose.actor.id);
  recorder_.Add({std::move(pose), person.performer});
}

}  // namespace driftless
