#include "tests/support/raw_socket.h"

#include <gtest/gtest.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

namespace driftless {
namespace {

template <typename Call>
int CallWithAddress(const Address& address, const Call& call) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found) != 0) {
    throw std::invalid_argument(address.ToString());
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  const auto result = static_cast<int>(call(found->ai_addr, found->ai_addrlen));
  if (result < 0) throw std::system_error(errno, std::generic_category(), address.ToString());
  return result;
}

int OpenSocket(const Address& address, int type, int (*attach)(int, const sockaddr*, socklen_t)) {
  return CallWithAddress(address, [=](const sockaddr* name, socklen_t size) {
    const int descriptor = socket(name->sa_family, type, 0);
    return attach(descriptor, name, size) == 0 ? descriptor : -1;
  });
}

}  // namespace

std::vector<std::string> CutLines(std::string& text) {
  std::vector<std::string> lines;
  std::size_t start = 0;
  for (std::size_t end = text.find('\n'); end != std::string::npos; start = end + 1, end = text.find('\n', start)) {
    lines.push_back(text.substr(start, end - start));
  }
  text.erase(0, start);
  return lines;
}

RawSocket RawSocket::Udp(const Address& local) { return RawSocket(OpenSocket(local, SOCK_DGRAM, bind)); }
RawSocket RawSocket::Client(const Address& server) { return RawSocket(OpenSocket(server, SOCK_STREAM, connect)); }

RawSocket RawSocket::Server(const Address& local) {
  RawSocket server(OpenSocket(local, SOCK_STREAM | SOCK_NONBLOCK, bind));
  listen(server.descriptor_, SOMAXCONN);
  return server;
}

RawSocket::RawSocket(RawSocket&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      unended_(std::move(other.unended_)),
      lines_(std::move(other.lines_)) {}

int RawSocket::port() const {
  sockaddr_in6 name{};  // The port is at the same place in both versions.
  socklen_t size = sizeof name;
  getsockname(descriptor_, reinterpret_cast<sockaddr*>(&name), &size);
  return ntohs(name.sin6_port);
}

void RawSocket::Close() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
}

std::optional<RawSocket> RawSocket::Accept() const {
  const int descriptor = accept(descriptor_, nullptr, nullptr);
  if (descriptor < 0) return std::nullopt;
  return RawSocket(descriptor);
}

void RawSocket::SendTo(const Address& destination, std::string_view bytes) const {
  CallWithAddress(destination, [&](const sockaddr* name, socklen_t size) {
    return sendto(descriptor_, bytes.data(), bytes.size(), 0, name, size);
  });
}

void RawSocket::Send(std::string_view bytes) const {
  EXPECT_EQ(send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), std::ssize(bytes));
}

const std::vector<std::string>& RawSocket::Lines() {
  std::array<char, 1 << 16> bytes;
  while (!was_closed_) {
    const ssize_t size = recv(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) break;
    was_closed_ = size <= 0;
    if (size > 0) unended_.append(bytes.data(), size);
  }
  std::ranges::move(CutLines(unended_), std::back_inserter(lines_));
  return lines_;
}

bool RawSocket::WasClosedByPeer() {
  Lines();
  return was_closed_;
}

bool HasIpv6Loopback() {
  try {
    return RawSocket::Udp({"::1"}).port() != 0;
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace driftless
