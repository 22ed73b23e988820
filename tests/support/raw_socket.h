#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/net/address.h"

namespace driftless {

// Takes the whole lines out of `text`.
std::vector<std::string> CutLines(std::string& text);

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

}  // namespace driftless
