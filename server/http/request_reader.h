#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "server/http/head.h"
#include "server/http/limits.h"

namespace driftless::http {

// Makes one request out of bytes, within the limits of size. It stops after the header, so that a request can be
// refused before its body has come.
class RequestReader {
 public:
  RequestReader();
  ~RequestReader();

  // They take what they use out of `bytes`, give nullopt if they need more, and throw Refusal.
  std::optional<Head> ReadHead(std::string& bytes);
  std::optional<std::string> ReadBody(std::string& bytes);
  // What has come of a body that is too large to hold, once that is `least_bytes` or the end.
  std::optional<std::string> ReadPiece(std::string& bytes, std::size_t least_bytes);
  // After the head. Throws Refusal if that tells of a longer body.
  void LimitBody(std::uint64_t most_bytes);

  bool has_begun() const;
  bool has_ended() const;
  bool awaits_continue() const;
  // Whether another request may follow, from here on.
  bool keeps_alive() const;

 private:
  struct Parser;

  std::size_t Parse(std::string_view bytes);
  std::optional<std::string> SoleField(std::string_view name) const;

  std::unique_ptr<Parser> parser_;
  std::size_t header_bytes_ = 0;
  std::uint64_t most_body_bytes_ = kMostBodyBytes;
};

}  // namespace driftless::http
