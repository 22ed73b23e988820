#include "drivers/net/connection.h"

// clang-format off
#include <utility>  // Asio 1.74 forgets it.
// clang-format on

#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <system_error>

#include "drivers/net/event_loop.h"
#include "drivers/net/stamped_reader.h"

namespace driftless {

struct Connection::State : std::enable_shared_from_this<State> {
  using Stream = boost::asio::posix::stream_descriptor;

  State(EventLoop& loop, int descriptor, Address address)
      : stream(loop.context(), descriptor), peer(std::move(address)) {}

  void When(Stream::wait_type wait, std::function<void()> task) {
    stream.async_wait(
        wait, WhileAlive(*this, [task = std::move(task)](const boost::system::error_code& /*error*/) { task(); }));
  }

  // One piece in each turn of the loop, so that a flood starves no other socket.
  void Receive() {
    std::array<char, 16 << 10> bytes;
    const ssize_t size = reader.Read(stream.native_handle(), bytes);
    if (size == 0) {
      When(Stream::wait_error, [this] { events.on_broken("it was closed"); });
      events.on_finished();
    } else if (size < 0 && errno != EAGAIN) {
      events.on_broken(std::generic_category().message(errno));
    } else {
      if (size > 0) events.on_bytes(reader.arrival(), std::string_view(bytes.data(), size));
      When(Stream::wait_read, [this] { Receive(); });
    }
  }

  Stream stream;
  Address peer;
  Events events;
  StampedReader reader;
};

Connection::Connection(EventLoop& loop, int descriptor, Address peer)
    : state_(std::make_shared<State>(loop, descriptor, std::move(peer))) {
  const auto set = [descriptor](int level, int option, int value) {
    setsockopt(descriptor, level, option, &value, sizeof value);
  };
  StampedReader::AskForStamps(descriptor);
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  // Unlike a small SO_SNDBUF, this bounds only what waits, and not what is in flight.
  set(IPPROTO_TCP, TCP_NOTSENT_LOWAT, 32 << 10);
  // A peer whose cable is pulled from a quiet connection is gone after 11 s.
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 5);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 2);
  set(IPPROTO_TCP, TCP_KEEPCNT, 3);
}

const Address& Connection::peer() const { return state_->peer; }

void Connection::Read(Events events) {
  state_->events = std::move(events);
  state_->When(State::Stream::wait_read, [state = state_.get()] { state->Receive(); });
}

bool Connection::HasUnread() const {
  char byte = 0;
  return recv(state_->stream.native_handle(), &byte, 1, MSG_DONTWAIT | MSG_PEEK) > 0;
}

std::optional<std::size_t> Connection::Write(std::string_view bytes) {
  const ssize_t size = send(state_->stream.native_handle(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (size < 0 && errno != EAGAIN) return std::nullopt;
  return std::max<ssize_t>(size, 0);
}

void Connection::WhenWritable(std::function<void()> task) { state_->When(State::Stream::wait_write, std::move(task)); }

}  // namespace driftless
