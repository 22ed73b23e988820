#include <gmock/gmock.h>

#include <thread>

#include "base/error.h"
#include "server/http/router.h"
#include "tests/server/http/client.h"

namespace driftless::http {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class TlsTest : public testing::Test {
 protected:
  // As a server that listens beyond loopback makes them.
  std::string MakeOwn() const { return Certificate({certificate_, key_, true}, {"localhost"}, {}).Fingerprint(); }

  ServerOptions SecureSite(const Channel& news = Channel(Channel::Kind::kText)) const {
    ServerOptions options = SmallSite(news);
    options.certificate = {certificate_, key_};
    return options;
  }

  ProgramRun CurlSecurely(const Server& server, const std::string& target, std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(),
                 {"curl", "--disable", "--noproxy", "*", "-sS", "--max-time", "20", "--cacert", certificate_});
    flags.push_back("https://127.0.0.1:" + std::to_string(server.port()) + target);
    return RunProgram(flags);
  }

  ScratchFolder folder_;
  const fs::path certificate_ = folder_ / "new/certificate.pem", key_ = folder_ / "new/key.pem";
};

TEST_F(TlsTest, AnOwnCertificateIsMadeOnceAndItsKeyKeptPrivate) {
  const std::string fingerprint = MakeOwn();
  EXPECT_THAT(RunProgram({"openssl", "x509", "-noout", "-fingerprint", "-sha256", "-in", certificate_}).out,
              HasSubstr(fingerprint));
  EXPECT_EQ(fs::status(key_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(MakeOwn(), fingerprint);
  folder_.Write("new/key.pem", "cut");
  EXPECT_NE(MakeOwn(), fingerprint);

  ServerOptions on_loopback = SmallSite();
  on_loopback.certificate = {folder_ / "a.pem", folder_ / "b.pem", true};
  EXPECT_EQ(Server(on_loopback).fingerprint(), "");
}

TEST_F(TlsTest, OnePortServesBothToThisMachine) {
  const std::string fingerprint = MakeOwn(), large(3 << 20, 'x'), sent(60000, 'y');
  ServerOptions options = SecureSite();
  options.routes.push_back(FixedRoute("/large", {.file = folder_.Write("large", large)}));
  const Server server(options);
  EXPECT_EQ(server.fingerprint(), fingerprint);
  Client garbled(server);
  garbled.Send("\x16 is no handshake");
  garbled.ReadToEnd();
  EXPECT_TRUE(CurlSecurely(server, "/large").out == large);
  EXPECT_TRUE(CurlSecurely(server, "/echo", {"--data-binary", sent}).out == sent);
  EXPECT_NE(CurlSecurely(server, "/hello", {"--tls-max", "1.1"}).exit_code, 0);
  EXPECT_EQ(Ask(server, "GET /hello").status, 200);
  EXPECT_TRUE(Eventually([&] { return server.connections() == 0; }));
}

TEST_F(TlsTest, AStreamAndAStalledHandshakeKeepTheirDeadlines) {
  MakeOwn();
  Channel news(Channel::Kind::kText);
  ServerOptions options = SecureSite(news);
  options.limits.request_time = options.limits.silence_time = std::chrono::seconds(2);
  const Server server(options);
  Client stalled(server);
  stalled.Send("\x16\x03\x01");
  const std::jthread reporter([&] {
    if (Eventually([&] { return news.is_wanted(); })) news.Publish("in confidence");
  });
  const ProgramRun run =
      CurlSecurely(server, "/news",
                   {"-N", "-H", "Connection: upgrade", "-H", "Upgrade: websocket", "-H", "Sec-WebSocket-Version: 13",
                    "-H", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ=="});
  EXPECT_THAT(run.out, HasSubstr("in confidence"));
  EXPECT_EQ(stalled.ReadToEnd(), "");
}

TEST_F(TlsTest, AnotherMachineIsNeverAdmittedInTheClear) {
  ServerOptions options = SecureSite();
  options.token = "0123456789abcdef";
  options.routes.push_back({.method = "GET", .pattern = "/healthz", .is_open = true});
  Router router(options, /*is_on_loopback=*/false);
  const auto status_of = [&](const Head& head, const std::string& peer = "192.0.2.7") {
    const Destination destination = router.Direct(head, peer);
    return std::holds_alternative<Reply>(destination) ? std::get<Reply>(destination).response.status : 200;
  };
  Head head{.method = "GET", .target = "/hello", .host = "192.0.2.1:8470", .authorization = "Bearer " + options.token};
  EXPECT_EQ(status_of(head), 403);
  EXPECT_EQ(status_of(head, "127.0.0.1"), 200);
  EXPECT_EQ(status_of({.method = "POST", .target = "/api/session", .host = head.host}), 403);
  EXPECT_EQ(status_of({.method = "GET", .target = "/", .host = head.host}), 307);
  EXPECT_EQ(status_of({.method = "GET", .target = "/healthz", .host = head.host}), 200);
  head.authorization.clear();
  for (const bool was_secure : {false, true}) {
    head.is_secure = was_secure;
    head.cookies = router.AnswerSignIn(head, "127.0.0.1", R"({"token": "0123456789abcdef"})").fields.at(0).second;
    EXPECT_EQ(head.cookies.ends_with("; Secure"), was_secure);
    head.is_secure = true;
    EXPECT_EQ(status_of(head), was_secure ? 200 : 401);
  }

  options.certificate.reset();
  const Head by_proxy{
      .method = "GET", .target = "/hello", .host = head.host, .authorization = "Bearer " + options.token};
  EXPECT_TRUE(std::holds_alternative<Call>(Router(options, false).Direct(by_proxy, "192.0.2.7")));
}

TEST_F(TlsTest, AUsersFilesThatDoNotServeAreNamed) {
  const auto refusal = [&](const char* part) {
    EXPECT_THAT([&] { const Server server(SecureSite()); }, testing::ThrowsMessage<InputError>(HasSubstr(part)));
  };
  refusal("certificate.pem cannot be used (No such file");
  MakeOwn();
  ASSERT_EQ(RunProgram({"openssl", "genpkey", "-algorithm", "ed25519", "-out", key_}).exit_code, 0);
  refusal("console.private_key");
  ASSERT_EQ(RunProgram({"openssl", "genpkey", "-algorithm", "ed25519", "-aes128", "-pass", "pass:word", "-out", key_})
                .exit_code,
            0);
  refusal("no password");
}

}  // namespace
}  // namespace driftless::http
