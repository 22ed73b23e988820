#include "server/http/wire.h"

#include <boost/asio/ssl/stream.hpp>
#include <optional>
#include <tuple>

namespace driftless::http {

struct Wire::State {
  State(Socket given, const Certificate* own) : socket(std::move(given)), certificate(own) {}

  void StartTls() {
    SSL_CTX_up_ref(certificate->context());
    tls.emplace(socket, context.emplace(certificate->context()));
  }

  Socket socket;
  const Certificate* certificate;  // Until the first byte has come.
  char first_byte = 0;
  std::optional<boost::asio::ssl::context> context;
  std::optional<boost::asio::ssl::stream<Socket&>> tls;
};

Wire::Wire(Socket socket, const Certificate* certificate)
    : state_(std::make_unique<State>(std::move(socket), certificate)) {}

Wire::Wire(Wire&&) noexcept = default;

Wire::~Wire() = default;

bool Wire::is_secure() const { return state_->tls.has_value(); }

Socket& Wire::socket() const { return state_->socket; }

void Wire::Close() {
  ErrorCode ignored;
  if (state_) std::ignore = state_->socket.close(ignored);
}

void Wire::Read(std::vector<boost::asio::mutable_buffer> buffers, Done done) {
  constexpr char kHandshakeRecord = 0x16;
  State& state = *state_;
  if (state.tls) return state.tls->async_read_some(buffers, std::move(done));
  if (state.certificate == nullptr) return state.socket.async_read_some(buffers, std::move(done));
  const Done go_on = [this, buffers = std::move(buffers), done = std::move(done)](const ErrorCode& error, std::size_t) {
    error ? done(error, 0) : Read(buffers, done);
  };
  state.socket.async_receive(boost::asio::buffer(&state.first_byte, 1), Socket::message_peek,
                             [&state, go_on](const ErrorCode& error, std::size_t) {
                               if (!error && state.first_byte == kHandshakeRecord) state.StartTls();
                               state.certificate = nullptr;
                               if (!state.tls) return go_on(error, 0);
                               state.tls->async_handshake(boost::asio::ssl::stream_base::server,
                                                          [go_on](const ErrorCode& failure) { go_on(failure, 0); });
                             });
}

void Wire::Write(const std::vector<boost::asio::const_buffer>& buffers, Done done) {
  state_->tls ? state_->tls->async_write_some(buffers, std::move(done))
              : state_->socket.async_write_some(buffers, std::move(done));
}

}  // namespace driftless::http
