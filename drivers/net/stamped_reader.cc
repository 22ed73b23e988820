#include "drivers/net/stamped_reader.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace driftless {
namespace {

Duration AgeOf(const msghdr& message) {
  const cmsghdr* header = CMSG_FIRSTHDR(&message);
  if (header == nullptr || header->cmsg_type != SCM_TIMESTAMPNS) return {};
  timespec stamp{};
  std::memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
  return std::chrono::system_clock::now().time_since_epoch() - std::chrono::seconds(stamp.tv_sec) -
         Duration(stamp.tv_nsec);
}

}  // namespace

void StampedReader::AskForStamps(int descriptor) {
  const int on = 1;
  setsockopt(descriptor, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
}

ssize_t StampedReader::Read(int descriptor, std::span<char> bytes, sockaddr* sender, socklen_t sender_size) {
  iovec piece{bytes.data(), bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control{};
  msghdr message{.msg_name = sender,
                 .msg_namelen = sender_size,
                 .msg_iov = &piece,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  const ssize_t size = recvmsg(descriptor, &message, MSG_DONTWAIT);
  if (size < 0) return size;
  // The kernel stamps by the wall clock. If that has just been set, the arrival still lies between the last and now.
  const Duration age = AgeOf(message);
  const ServerTime now = ServerClock::now();
  arrival_ = std::clamp(now - age, arrival_, now);
  return size;
}

}  // namespace driftless
