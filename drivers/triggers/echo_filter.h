#pragma once

#include <deque>
#include <vector>

#include "base/time.h"
#include "drivers/triggers/capture_message.h"

namespace driftless {

// Tells new starts and stops from repeats, and from echoes of takes that have ended. It has no clock.
class EchoFilter {
 public:
  static constexpr Duration kRelayTime = std::chrono::seconds(5);  // For which a take's names are taken for echoes.
  static constexpr Duration kMemory = std::chrono::seconds(30);    // For packets' ids, and for names that we gave.

  // Whether to act on a start or a stop. It is told of every one that comes in.
  bool Admits(const CaptureMessage& message, const std::string& host, ServerTime now);
  void NoteSent(const CaptureMessage& message);

  // A take has begun, by the last start that was admitted or else here.
  void Begin(bool is_triggered);
  void End(ServerTime now);

 private:
  struct Cue {
    CaptureMessage::Verb verb;
    std::string name;
    std::optional<std::int64_t> id;
    std::string host;  // Empty for our own.
  };
  struct Take {
    bool Repeats(const Cue& cue) const;
    bool Knows(const std::string& name, bool is_own_enough) const;
    bool IsContinuedBy(const Cue& cue) const;
    void Remember(const Cue& cue);

    std::optional<Cue> cause;
    std::vector<Cue> cues;
    ServerTime end;
  };

  bool IsEchoOf(const Take& past, const Cue& cue, ServerTime now) const;

  std::optional<Cue> admitted_;
  std::optional<Take> running_;
  std::deque<Take> past_;  // The latest is last.
};

}  // namespace driftless
