#pragma once

#include <functional>
#include <string>

#include "base/time.h"

namespace driftless {

enum class LogLevel { kDebug, kInfo, kWarning, kError };

// Takes a sentence from any thread, and never waits. It may hold a sender's text as it came.
using LogSink = std::function<void(LogLevel, const std::string&)>;

// For a part that knows no levels: its troubles get the level `trouble`, and `subject` begins each line.
std::function<void(const std::string& sentence, bool is_trouble)> NotesTo(LogSink sink, std::string subject,
                                                                          LogLevel trouble);

// For what a sender or a client can cause at will: after `burst` lines, one gets through each kInterval, and says how
// many did not. For one thread.
class LimitedLog {
 public:
  static constexpr Duration kInterval = std::chrono::seconds(5);

  // `subject` begins each line.
  LimitedLog(LogSink sink, std::string subject, int burst)
      : sink_(std::move(sink)), subject_(std::move(subject)), burst_(burst) {}

  void Write(LogLevel level, const std::string& sentence, ServerTime now = ServerClock::now());

 private:
  LogSink sink_;
  std::string subject_;
  int burst_;
  ServerTime paid_until_;  // Each line costs an interval.
  long withheld_ = 0;
};

}  // namespace driftless
