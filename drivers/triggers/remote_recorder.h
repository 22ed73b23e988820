// Tells another system to start or stop its recording. These wait for its answer, so they are not for the poses'
// thread.
#pragma once

#include <atomic>

#include "base/time.h"
#include "drivers/triggers/capture_message.h"

namespace driftless {

// A wait for an answer, which is cut short once the server closes.
class AnswerWait {
 public:
  static constexpr Duration kSlice = std::chrono::milliseconds(20);

  AnswerWait(Duration longest, const std::atomic<bool>& is_closing) : longest_(longest), is_closing_(is_closing) {}

  bool IsOver() const {
    constexpr Duration kWhileClosing = std::chrono::milliseconds(300);
    return ServerClock::now() - start_ > (is_closing_ ? std::min(longest_, kWhileClosing) : longest_);
  }

 private:
  ServerTime start_ = ServerClock::now();
  Duration longest_;
  const std::atomic<bool>& is_closing_;
};

// Both throw InputError, whose sentence never holds the API key.
void TellByDatagram(const TriggerOptions& options, const CaptureMessage& message, const std::atomic<bool>& is_closing);
void TellRokokoStudio(const TriggerOptions& options, const CaptureMessage& message,
                      const std::atomic<bool>& is_closing);

}  // namespace driftless
