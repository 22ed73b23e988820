#pragma once

// clang-format off
#include <utility>  // Asio 1.74 forgets it.
// clang-format on

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <functional>
#include <vector>

#include "server/http/certificate.h"

namespace driftless::http {

using Tcp = boost::asio::ip::tcp;
using Socket = boost::asio::basic_stream_socket<Tcp, boost::asio::io_context::executor_type>;
using ErrorCode = boost::system::error_code;

// A client's connection, with TLS if its first byte asks for that, so that one port serves both. To Beast it is a
// stream. It must outlive what it has under way.
class Wire {
 public:
  using executor_type = Socket::executor_type;  // NOLINT(readability-identifier-naming)

  // `certificate` is null for no TLS, and must else outlive this.
  Wire(Socket socket, const Certificate* certificate);
  Wire(Wire&&) noexcept;
  ~Wire();

  // Once something has been read.
  bool is_secure() const;
  bool is_open() const { return state_ != nullptr && socket().is_open(); }
  Socket& socket() const;
  void Close();

  executor_type get_executor() const { return socket().get_executor(); }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    Read(Listed<boost::asio::mutable_buffer>(buffers), Copyable(std::forward<Handler>(handler)));
  }
  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    Write(Listed<boost::asio::const_buffer>(buffers), Copyable(std::forward<Handler>(handler)));
  }

 private:
  using Done = std::function<void(const ErrorCode&, std::size_t)>;

  template <typename Buffer, typename Buffers>
  static std::vector<Buffer> Listed(const Buffers& buffers) {
    return {boost::asio::buffer_sequence_begin(buffers), boost::asio::buffer_sequence_end(buffers)};
  }
  template <typename Handler>
  static Done Copyable(Handler&& handler) {
    return [kept = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               const ErrorCode& error, std::size_t size) { (*kept)(error, size); };
  }

  void Read(std::vector<boost::asio::mutable_buffer> buffers, Done done);
  void Write(const std::vector<boost::asio::const_buffer>& buffers, Done done);

  struct State;
  std::unique_ptr<State> state_;
};

// Beast finds these by their names.
inline void beast_close_socket(Wire& wire) { wire.Close(); }

template <typename Handler>
void async_teardown(boost::beast::role_type role, Wire& wire, Handler&& handler) {
  boost::beast::websocket::async_teardown(role, wire.socket(), std::forward<Handler>(handler));
}

}  // namespace driftless::http
