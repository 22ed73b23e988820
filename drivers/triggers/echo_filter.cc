#include "drivers/triggers/echo_filter.h"

#include <algorithm>
#include <utility>

namespace driftless {
namespace {

constexpr std::size_t kMostPastTakes = 16, kMostCuesOfTake = 16;
constexpr std::int64_t kMostIdsApart = 1000;

// A relay may have numbered the name, as we do ourselves: jump-001.
bool IsNameOrNumbered(std::string_view name, std::string_view known) {
  constexpr std::string_view kShortestNumber = "-001";
  if (!name.starts_with(known)) return false;
  name.remove_prefix(known.size());
  return name.empty() || (name.size() >= kShortestNumber.size() && name.starts_with('-') &&
                          name.find_first_not_of("-0123456789") == std::string_view::npos);
}

}  // namespace

bool EchoFilter::Take::Repeats(const Cue& cue) const {
  const auto has = [&](CaptureMessage::Verb verb) {
    return std::ranges::any_of(
        cues, [&](const Cue& it) { return it.verb == verb && it.id == cue.id && it.name == cue.name; });
  };
  // A script that gives its start and its stop the same id does not count its packets.
  return cue.id && has(cue.verb) && !(has(CaptureMessage::Verb::kStart) && has(CaptureMessage::Verb::kStop));
}

bool EchoFilter::Take::Knows(const std::string& name, bool is_own_enough) const {
  return std::ranges::any_of(cues, [&](const Cue& it) {
    if (it.verb != CaptureMessage::Verb::kStart) return false;
    return it.host.empty() ? IsNameOrNumbered(name, it.name) : !is_own_enough && name == it.name;
  });
}

// The system that began the take has counted on, so this is its operator's own doing.
bool EchoFilter::Take::IsContinuedBy(const Cue& cue) const {
  return cause && cause->id && cue.id && cue.host == cause->host && *cue.id > *cause->id &&
         *cue.id - *cause->id <= kMostIdsApart;
}

void EchoFilter::Take::Remember(const Cue& cue) {
  const bool is_known = std::ranges::any_of(cues, [&](const Cue& it) {
    return it.verb == cue.verb && it.id == cue.id && it.name == cue.name && it.host == cue.host;
  });
  if (!is_known && (cues.size() < kMostCuesOfTake || cue.host.empty())) cues.push_back(cue);
}

bool EchoFilter::IsEchoOf(const Take& past, const Cue& cue, ServerTime now) const {
  const Duration age = now - past.end;
  if (age > kMemory) return false;
  if (past.Repeats(cue)) return true;
  const bool is_recent = age <= kRelayTime;
  if ((!is_recent && past.cause) || !past.Knows(cue.name, !is_recent)) return false;
  if (cue.verb == CaptureMessage::Verb::kStart) return !past.IsContinuedBy(cue);
  if (!running_ || cue.name.empty()) return false;
  // Of two takes of one name, a stop with an id ends the second only if it comes from where that was started.
  return !running_->Knows(cue.name, false) ||
         (cue.id && running_->cause && running_->cause->id && !running_->IsContinuedBy(cue));
}

bool EchoFilter::Admits(const CaptureMessage& message, const std::string& host, ServerTime now) {
  const Cue cue{message.verb, message.name, message.packet_id, host};
  if (std::ranges::any_of(past_, [&](const Take& past) { return IsEchoOf(past, cue, now); })) return false;
  const bool is_start = cue.verb == CaptureMessage::Verb::kStart;
  if (running_) {
    running_->Remember(cue);
    return !is_start;
  }
  if (is_start) {
    admitted_ = cue;
  } else if (!past_.empty()) {
    past_.back().Remember(cue);  // So that its repeat does not end the next take.
  }
  return is_start;
}

void EchoFilter::NoteSent(const CaptureMessage& message) {
  if (running_) running_->Remember({message.verb, message.name, message.packet_id, ""});
}

void EchoFilter::Begin(bool is_triggered) {
  running_ = Take{.cause = is_triggered ? admitted_ : std::nullopt};
  if (running_->cause) running_->Remember(*running_->cause);
}

void EchoFilter::End(ServerTime now) {
  if (!running_) return;
  running_->end = now;
  past_.push_back(*std::exchange(running_, std::nullopt));
  if (past_.size() > kMostPastTakes) past_.pop_front();
}

}  // namespace driftless
