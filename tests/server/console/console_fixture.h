// `driftless serve` as a process, driven with curl.
#pragma once

#include <gmock/gmock.h>

#include "server/console/json/json.h"
#include "tests/support/ports.h"
#include "tests/support/running_program.h"

namespace driftless::console {

using testing::HasSubstr;
using Words = std::vector<std::string>;

struct Heard {
  Json json() const { return Json::parse(body); }

  int status = 0;
  std::string header, body;
};

class ConsoleTest : public testing::Test {
 protected:
  void TearDown() override;

  // Without --config. `variables` are as NAME=VALUE.
  void Start(const Words& variables = {});
  void Stop();
  void Configure(const std::string& text) const { folder_.Write("driftless/driftless.toml", text); }
  std::filesystem::path Beside(const std::string& name) const { return folder_ / "driftless" / name; }
  std::string SuitTable() const;

  // A short take beside the configuration.
  void Simulate(const Words& flags = {}) const;
  // Loops its suit.
  void Stream(const std::string& name);

  Heard Call(const std::string& method, const std::string& path, const std::string& body = "",
             const Words& flags = {}) const;
  // These expect success.
  Json Get(const std::string& path) const { return Do("GET", path); }
  Json Do(const std::string& method, const std::string& path, const Json& body = Json::object()) const;
  // Asks again until the answer has `value` at the JSON pointer `place`, and gives that answer.
  Json Await(const std::string& path, const std::string& place, const Json& value) const;
  Json Await(const std::string& path, const std::function<bool(const Json&)>& fits) const;
  // The sentence of a request that is expected to fail so.
  std::string Refused(int status, const std::string& method, const std::string& path, const Json& body = {}) const;

  ScratchFolder folder_;
  const int suit_port_ = FreeUdpPort();
  std::optional<RunningProgram> server_, suit_;
  std::string address_;

  ConsoleTest() { create_directory(Beside("")); }
};

// Its header, and its payload.
std::pair<Json, std::string> Unpack(const std::string& packet);

}  // namespace driftless::console
