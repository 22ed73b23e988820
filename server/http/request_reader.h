#pragma once

// clang-format off
#include <utility>  // Asio 1.74 forgets it.
// clang-format on

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "server/http/head.h"

namespace driftless::http {

using WireRequest = boost::beast::http::request<boost::beast::http::string_body>;

// Makes one request out of bytes, within the limits of size. It stops after the header, so that a request can be
// refused before its body has come.
class RequestReader {
 public:
  RequestReader();

  // They take what they use out of `bytes`, give nullopt if they need more, and throw Refusal.
  std::optional<Head> ReadHead(std::string& bytes);
  std::optional<std::string> ReadBody(std::string& bytes);

  bool has_begun() const { return parser_.got_some(); }
  bool awaits_continue() const;
  // Whether another request may follow, from here on.
  bool keeps_alive() const { return parser_.is_done() && parser_.keep_alive(); }
  const WireRequest& request() const { return parser_.get(); }

 private:
  std::size_t Parse(std::string_view bytes);
  std::optional<std::string> SoleField(std::string_view name) const;

  boost::beast::http::request_parser<boost::beast::http::string_body> parser_;
  std::size_t header_bytes_ = 0;
};

}  // namespace driftless::http
