#pragma once

#include <gmock/gmock.h>

#include "drivers/net/address.h"
#include "drivers/net/event_loop.h"
#include "tests/support/raw_socket.h"

namespace driftless {

// A protocol of lines: "pose N" with any padding, "name NAME", "part N", which is a pose once flushed, "note" and
// "throw". Any other is a fault. N is the stamp. A pose is padded with its first blend shape's name, and a negative one
// throws.
Link ToyLink(Transport transport, bool listens, Address address = {});

// The loop runs on the test's own thread, and only when it is told to.
class LoopTest : public testing::Test {
 protected:
  // False after a generous time.
  [[nodiscard]] bool RunUntil(const std::function<bool()>& condition);
  void RunFor(Duration time);
  int CountNotes(std::string_view part) const;

  EventLoop loop;
  std::vector<std::string> notes;
  const OnNote keep_note = [this](const std::string& note) { notes.push_back(note); };
};

}  // namespace driftless
