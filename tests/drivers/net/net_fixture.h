#pragma once

#include <gmock/gmock.h>

#include "drivers/net/address.h"
#include "drivers/net/event_loop.h"

namespace driftless {

// A protocol of lines: "pose N" with any padding, "name NAME", "part N", which is a pose once flushed, "note" and
// "throw". Any other is a fault. N is the stamp. A pose is padded with its first blend shape's name, and a negative one
// throws.
Link ToyLink(Transport transport, bool listens, Address address = {});

// A plain socket that never waits. Hosts are numbers.
class RawSocket {
 public:
  static RawSocket Udp(const Address& local = {});
  static RawSocket Client(const Address& server);
  static RawSocket Server(const Address& local = {});

  RawSocket(RawSocket&& other) noexcept;
  ~RawSocket() { Close(); }

  int descriptor() const { return descriptor_; }
  int port() const;
  void Close();
  std::optional<RawSocket> Accept() const;
  void SendTo(const Address& destination, std::string_view bytes) const;
  void Send(std::string_view bytes) const;
  // Reads what has come, and gives every whole line so far.
  const std::vector<std::string>& Lines();
  bool WasClosedByPeer();

 private:
  explicit RawSocket(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
  std::string unended_;
  std::vector<std::string> lines_;
  bool was_closed_ = false;
};

bool HasIpv6Loopback();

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
