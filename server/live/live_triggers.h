#pragma once

#include <list>

#include "drivers/triggers/echo_filter.h"
#include "drivers/triggers/trigger_link.h"
#include "server/live/log.h"
#include "server/record/recorder.h"

namespace driftless {

// Starts and stops takes when other systems say so, and tells other systems of every take. On the loop's thread, which
// it never holds up.
class LiveTriggers : public std::enable_shared_from_this<LiveTriggers> {
 public:
  // `recorder` must outlive the result, whose end is that of the running take for the other systems.
  static std::shared_ptr<LiveTriggers> Open(std::span<const TriggerOptions> triggers, EventLoop& loop,
                                            Recorder& recorder, const LogSink& log);
  LiveTriggers(EventLoop& loop, Recorder& recorder) : loop_(loop), recorder_(recorder) {}
  ~LiveTriggers();

  // After each start and stop, and now and then for a take that has ended by itself.
  void Follow(bool is_triggered = false);
  std::vector<TriggerStatus> status() const;

 private:
  struct Trigger {
    LimitedLog notes;
    std::optional<TriggerLink> link;
  };

  void Obey(Trigger& trigger, const TriggerCall& call);
  void Announce(CaptureMessage::Verb verb);
  void EndTake();

  EventLoop& loop_;
  Recorder& recorder_;
  EchoFilter echoes_;
  bool is_recording_ = false, awaits_file_ = false;
  std::optional<std::string> announced_;  // The name of the running take, once the others have it.
  std::int64_t packet_id_ = 0;
  std::list<Trigger> triggers_;
};

}  // namespace driftless
