// An answer on its way to the wire.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string_view>

#include "drivers/net/address.h"
#include "server/http/route.h"

namespace driftless::http {

using Fields = std::vector<std::pair<std::string, std::string>>;

struct Reply {
  Response response;
  Fields fields;                    // Beside those that follow from the response.
  std::shared_ptr<std::FILE> file;  // The response's, opened.
  std::uint64_t file_bytes = 0;     // When it was opened.
};

Reply ErrorReply(int status, std::string_view sentence, Fields fields = {});

// Runs the handler and opens its file. A failure of either is a reply too.
Reply RunHandler(const Route& route, const Request& request, const OnNote& on_note);

// What every answer tells the browser.
Fields SafetyFields(bool is_sandboxed);
std::string ContentDisposition(std::string_view name);
// From the status line to the blank one.
std::string HeaderOf(const Reply& reply, bool keeps_alive);

}  // namespace driftless::http
