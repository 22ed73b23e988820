#pragma once

// Codecs behind real sockets.

#include <sys/socket.h>

#include "drivers/net/pose_receiver.h"
#include "drivers/net/pose_sender.h"
#include "tests/support/raw_socket.h"

namespace driftless::harness {

// The datagrams that an output sends for one pose.
inline Messages SendOverLoopback(std::string_view protocol, const CodecOptions& options, const ActorPose& actor,
                                 const std::optional<ShownCamera>& camera = std::nullopt) {
  const RawSocket engine = RawSocket::Udp();
  EventLoop loop;
  PoseSender sender(loop, {FindProtocol(protocol), {.port = engine.port()}, false, options}, [](const std::string&) {});
  sender.SetCamera(camera);
  sender.Send(actor);
  sender.SendDatagram("end");
  const timeval patience{.tv_sec = 20};
  setsockopt(engine.descriptor(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  Messages datagrams;
  std::string bytes(kLargestMessage, '\0');
  for (;;) {
    const ssize_t size = recv(engine.descriptor(), bytes.data(), bytes.size(), 0);
    if (size < 0) throw std::runtime_error("a datagram was lost on loopback");
    if (bytes.compare(0, size, "end") == 0) return datagrams;
    datagrams.emplace_back(bytes, 0, size);
  }
}

// What a suit's port makes of datagrams. From the one numbered `first_pose` on, each must give a pose.
inline Decoded ReceiveOverLoopback(std::string_view protocol, const Messages& datagrams, std::size_t first_pose = 0) {
  Decoded decoded;
  EventLoop loop;
  const PoseReceiver receiver(loop, {{FindProtocol(protocol), {}, true}},
                              {[&](const std::string&, ServerTime, ActorPose&& pose) {
                                 decoded.poses.push_back(std::move(pose));
                                 loop.Stop();
                               },
                               [&](const std::string&, const std::string& fault) { decoded.faults.push_back(fault); },
                               [&](const std::string& note) { decoded.notes.push_back(note); }});
  loop.At(ServerClock::now() + std::chrono::seconds(20), [] { throw std::runtime_error("a pose did not come"); });
  const RawSocket suit = RawSocket::Udp();
  for (std::size_t index = 0; index < datagrams.size(); ++index) {
    suit.SendTo({.port = receiver.port()}, datagrams[index]);
    if (index >= first_pose) loop.Run();
  }
  return decoded;
}

}  // namespace driftless::harness
