#include "server/http/request_reader.h"

#include <fmt/core.h>

#include <boost/beast/websocket/rfc6455.hpp>

#include "motion/line_reader.h"
#include "server/http/limits.h"
#include "server/http/route.h"

namespace driftless::http {
namespace {

namespace wire = boost::beast::http;

Refusal HeaderTooLong() {
  return {431, fmt::format("The request's header is over {} KiB; shorten the URL, or clear this host's cookies.",
                           kMostHeaderBytes >> 10)};
}

Refusal BodyTooLong() {
  return {413, fmt::format("The request's body is over {} KiB; send less.", kMostBodyBytes >> 10)};
}

}  // namespace

RequestReader::RequestReader() {
  // The parser forgets the lines that it has taken, so ReadHead() does the exact count.
  parser_.header_limit(2 * kMostHeaderBytes);
  parser_.body_limit(kMostBodyBytes);
}

std::optional<Head> RequestReader::ReadHead(std::string& bytes) {
  const std::size_t used = Parse(bytes);
  bytes.erase(0, used);
  header_bytes_ += used;
  if (header_bytes_ + (parser_.is_header_done() ? 0 : bytes.size()) > kMostHeaderBytes) throw HeaderTooLong();
  if (!parser_.is_header_done()) return std::nullopt;
  // A proxy might see the body end elsewhere.
  if (!EqualsIgnoringCase(SoleField("Transfer-Encoding").value_or("chunked"), "chunked")) {
    throw Refusal(400, "The request's Transfer-Encoding is not chunked; send the body as it is.");
  }
  Head head{.method = std::string(request().method_string()),
            .target = std::string(request().target()),
            .host = SoleField("Host").value_or(""),
            .origin = SoleField("Origin"),
            .fetch_site = SoleField("Sec-Fetch-Site").value_or(""),
            .fetch_mode = SoleField("Sec-Fetch-Mode").value_or(""),
            .fetch_destination = SoleField("Sec-Fetch-Dest").value_or(""),
            .authorization = SoleField("Authorization").value_or(""),
            .wants_websocket = parser_.is_done() && boost::beast::websocket::is_upgrade(request())};
  for (const auto& field : request()) {
    if (field.name() == wire::field::cookie) head.cookies += std::string(field.value()) + ';';
  }
  return head;
}

std::optional<std::string> RequestReader::ReadBody(std::string& bytes) {
  std::size_t used = 0;
  while (!parser_.is_done()) {
    const std::size_t step = Parse(std::string_view(bytes).substr(used));
    if (step == 0) break;
    used += step;
  }
  bytes.erase(0, used);
  if (parser_.is_done()) return std::move(parser_.get().body());
  if (bytes.size() > kMostHeaderBytes) throw BodyTooLong();  // A chunk's own header, or a trailer, that never ends.
  return std::nullopt;
}

bool RequestReader::awaits_continue() const {
  return !parser_.is_done() && request().version() == 11 &&
         boost::beast::iequals(request()[wire::field::expect], "100-continue");
}

std::size_t RequestReader::Parse(std::string_view bytes) {
  if (bytes.empty()) return 0;
  boost::system::error_code error;
  const std::size_t used = parser_.put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
  if (error == wire::error::header_limit) throw HeaderTooLong();
  if (error == wire::error::body_limit) throw BodyTooLong();
  if (error && error != wire::error::need_more) {
    throw Refusal(400, fmt::format("The request is malformed ({}); send plain HTTP/1.1.", error.message()));
  }
  return used;
}

std::optional<std::string> RequestReader::SoleField(std::string_view name) const {
  const auto [first, last] = request().equal_range(boost::beast::string_view(name.data(), name.size()));
  if (first == last) return std::nullopt;
  if (std::next(first) != last) throw Refusal(400, fmt::format("The request has {} twice; send it once.", name));
  return std::string(first->value());
}

}  // namespace driftless::http
