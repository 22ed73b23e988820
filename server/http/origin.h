// Keeps other web sites out: by DNS rebinding they would show in Host, and otherwise in Origin or Sec-Fetch-Site.
#pragma once

#include <string_view>
#include <vector>

#include "server/http/head.h"

namespace driftless::http {

struct Authority {
  std::string name;  // In lower case, without brackets or a final dot.
  std::string port;  // Digits, or empty.
};

std::optional<Authority> ParseAuthority(std::string_view text);

// False for a name, whatever it stands for.
bool IsLoopbackNumber(const std::string& host);

struct OwnHosts {
  bool is_on_loopback = true;  // Else any IP address will do.
  std::vector<std::string> names;
};

OwnHosts ListOwnHosts(bool is_on_loopback, const std::string& machine, const std::vector<std::string>& further);

// Throws Refusal.
void CheckHostAndOrigin(const Head& head, const OwnHosts& own);

}  // namespace driftless::http
