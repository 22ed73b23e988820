#include <gtest/gtest.h>

#include <thread>

#include "base/error.h"
#include "tests/server/http/client.h"

namespace driftless::http {
namespace {

TEST(HttpRoutingTest, GivesAHandlerItsDecodedArgumentsQueryAndBody) {
  const auto describe = [](const Request& request) {
    std::string text;
    for (const std::string& argument : request.arguments) text += argument + '|';
    for (const auto& [key, value] : request.query) text.append(key).append("=").append(value).append("|");
    return Response{.content_type = "text/plain", .body = text + request.body, .status = 201};
  };
  const Server server({.routes = {{"PUT", "/takes/{}/files/{}", describe}}});
  const Answer answer = Ask(server, "PUT /takes/a%2Fb+c/files/%C3%A9?x=1+2%26&flag", "", "body");
  EXPECT_EQ(answer.status, 201);
  EXPECT_EQ(answer["Content-Type"], "text/plain");
  EXPECT_EQ(answer.body, "a/b+c|é|flag=|x=1 2&|body");
  for (const std::string path : {"/", "/takes//files/b", "/takes/a/files", "/takes/a/files/b/", "/Takes/a/files/b"}) {
    EXPECT_EQ(Ask(server, "PUT " + path).status, 404) << path;
  }
}

TEST(HttpRoutingTest, NamesTheMethodsThatARouteTakes) {
  const Server server(SmallSite());
  const std::map<std::string, std::string> allowed = {{"POST /hello", "GET, HEAD"},
                                                      {"GET /echo", "POST"},
                                                      {"PUT /", "GET, HEAD"},
                                                      {"POST /news", "GET"},
                                                      {"GET /api/session", "DELETE, POST"}};
  for (const auto& [line, methods] : allowed) {
    const Answer answer = Ask(server, line);
    EXPECT_EQ(answer.status, 405) << line;
    EXPECT_EQ(answer["Allow"], methods) << line;
  }
}

TEST(HttpRoutingTest, SendsNoBodyForHeadOrNoContent) {
  ServerOptions options = SmallSite();
  options.routes.push_back(FixedRoute("/nothing", {.body = "dropped", .status = 204}));
  const Server server(options);
  Client client(server);
  EXPECT_EQ(client.Ask("HEAD /hello")["Content-Length"], "5");
  EXPECT_EQ(client.Ask("HEAD /").status, 200);
  EXPECT_EQ(client.Ask("HEAD /missing").status, 404);
  EXPECT_EQ(client.Ask("GET /nothing").status, 204);
  EXPECT_EQ(client.Ask("GET /hello").body, "hello");
}

TEST(HttpRoutingTest, TurnsExceptionsIntoStatusesAndNotesOnlyItsOwnFaults) {
  const auto fail = [](const Request& request) -> Response {
    const std::string& kind = request.arguments[0];
    if (kind == "refusal") throw Refusal(409, "Not \"now\"\n\xFF.");
    if (kind == "usage") throw UsageError("Usage.");
    if (kind == "input") throw InputError("Input.");
    if (kind == "bug") throw std::logic_error("a bug");
    throw 7;
  };
  std::atomic<int> notes = 0;
  const Server server({.routes = {{"GET", "/{}", fail}}, .on_note = [&](const std::string& /*note*/) { ++notes; }});
  Client client(server);
  const Answer refusal = client.Ask("GET /refusal");
  EXPECT_EQ(refusal.status, 409);
  EXPECT_EQ(refusal["Content-Type"], "application/json");
  EXPECT_EQ(refusal.body, "{\"error\":\"Not \\\"now\\\"\\n\uFFFD.\"}");
  EXPECT_EQ(client.Ask("GET /usage").status, 400);
  EXPECT_EQ(client.Ask("GET /input").status, 422);
  EXPECT_EQ(notes, 0);
  EXPECT_EQ(client.Ask("GET /bug").status, 500);
  EXPECT_EQ(client.Ask("GET /other").status, 500);
  EXPECT_EQ(notes, 2);
}

TEST(HttpRoutingTest, TellsBrowsersToTrustNothing) {
  ServerOptions options = SmallSite();
  options.routes.push_back(FixedRoute("/report", {.content_type = "text/html\r\nExtra: 1", .is_sandboxed = true}));
  const Server server(options);
  for (const std::string line : {"GET /", "GET /hello", "GET /missing"}) {
    const Answer answer = Ask(server, line);
    EXPECT_EQ(answer["X-Content-Type-Options"], "nosniff");
    EXPECT_EQ(answer["Cross-Origin-Resource-Policy"], "same-origin");
    EXPECT_EQ(answer["Cache-Control"], "no-store");
    EXPECT_NE(answer["Content-Security-Policy"].find("frame-ancestors 'none'"), std::string::npos);
  }
  const Answer report = Ask(server, "GET /report");
  EXPECT_TRUE(report["Content-Security-Policy"].starts_with("sandbox; default-src 'none';"));
  EXPECT_EQ(report["Extra"], "");
}

TEST(HttpRoutingTest, AnswersPipelinedRequestsInOrderUntilAskedToClose) {
  const Server server(SmallSite());
  Client client(server);
  client.Send(RequestText("POST /echo", "", "one") + RequestText("GET /missing") +
              RequestText("POST /echo", "Connection: close\r\n", "two") + RequestText("GET /hello"));
  EXPECT_EQ(client.ReadAnswer().body, "one");
  EXPECT_EQ(client.ReadAnswer().status, 404);
  EXPECT_EQ(client.ReadAnswer().body, "two");
  EXPECT_EQ(client.ReadToEnd(), "");
}

TEST(HttpRoutingTest, NeverTakesAnUnreadBodyForARequest) {
  const Server server(SmallSite());
  Client client(server);
  EXPECT_EQ(client.Ask("POST /missing", "", RequestText("GET /hello"))["Connection"], "close");
  EXPECT_EQ(client.ReadToEnd(), "");
}

TEST(HttpRoutingTest, AsksForTheBodyOnlyIfItWillUseIt) {
  const Server server(SmallSite());
  const std::string fields = "Expect: 100-continue\r\nContent-Length: 2\r\n";
  Client client(server);
  EXPECT_EQ(client.Ask("POST /echo", fields).status, 100);
  client.Send("hi");
  EXPECT_EQ(client.ReadAnswer().body, "hi");
  EXPECT_EQ(client.Ask("POST /missing", fields).status, 404);
}

TEST(HttpRoutingTest, RefusesMalformedRequestsAndCloses) {
  const Server server(SmallSite());
  const std::vector<std::string> requests = {"\x16\x03\x01 is how TLS begins",
                                             "GET /hello HTTP/1.1\r\n\r\n",
                                             RequestText("GET hello"),
                                             RequestText("GET /%zz"),
                                             RequestText("GET /hello", "Host: localhost\r\nHost: localhost\r\n"),
                                             RequestText("POST /echo", "Content-Length: -1\r\n"),
                                             RequestText("POST /echo", "Content-Length: 1\r\n", "ab"),
                                             RequestText("POST /echo", "Transfer-Encoding: gzip\r\n"),
                                             RequestText("POST /echo", "Transfer-Encoding: chunked\r\n", "0\r\n\r\n"),
                                             RequestText("POST /echo", "Transfer-Encoding: chunked\r\n") + "x\r\n\r\n"};
  for (const std::string& request : requests) {
    Client client(server);
    client.Send(request);
    EXPECT_EQ(client.ReadAnswer().status, 400) << request.substr(0, 99);
    EXPECT_EQ(client.ReadToEnd(), "");
  }
  EXPECT_TRUE(Eventually([&] { return server.connections() == 0; }));
}

TEST(HttpRoutingTest, ServesCurl) {
  const Server server(SmallSite());
  EXPECT_EQ(Curl(server, "/hello", {"--http1.0"}).out, "hello");
  EXPECT_EQ(Curl(server, "/echo", {"-H", "Transfer-Encoding: chunked", "-d", "in chunks"}).out, "in chunks");
  EXPECT_EQ(Curl(server, "/hello?[1-2]", {"-w", " %{num_connects} "}).out, "hello 1 hello 0 ");
}

TEST(HttpServerTest, ListensOnIpv6Loopback) {
  if (!HasIpv6Loopback()) GTEST_SKIP() << "no IPv6";
  ServerOptions options = SmallSite();
  options.address.host = "::1";
  const Server server(options);
  EXPECT_EQ(Client(server, "::1").Ask("GET /hello", "Host: [::1]:8470\r\n").body, "hello");
}

TEST(HttpServerTest, RefusesATakenPortAndTakesItOnceItIsFree) {
  ServerOptions options = SmallSite();
  auto first = std::make_unique<Server>(options);
  options.address.port = first->port();
  EXPECT_THROW(Server{options}, InputError);
  Client client(*first);
  EXPECT_EQ(client.Ask("GET /hello").status, 200);
  first.reset();
  EXPECT_EQ(Ask(Server(options), "GET /hello").status, 200);
}

TEST(HttpServerTest, ClosesEveryConnectionAtItsEndAndThenWaitsForHandlers) {
  Gate gate;
  Channel news(Channel::Kind::kText);
  ServerOptions options = SmallSite(news);
  options.routes.push_back(gate.RouteAt("/wait", /*is_slow=*/true));
  options.routes.push_back(FixedRoute("/large", {.body = std::string(16 << 20, 'x')}));
  auto server = std::make_unique<Server>(std::move(options));
  Client silent(*server);
  Client halfway(*server);
  Client waiting(*server);
  Client downloading(*server);
  Client listening = Listen(*server, news);
  halfway.Send("GET /hel");
  waiting.Send(RequestText("GET /wait"));
  downloading.Send(RequestText("GET /large"));
  EXPECT_EQ(downloading.ReadHeader().status, 200);
  ASSERT_TRUE(Eventually([&] { return gate.entered == 1; }));

  const std::jthread publisher([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      news.Publish("news");
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  });
  const std::jthread stopper([&] {
    server.reset();
    EXPECT_EQ(gate.left, 1);
  });
  for (Client* client : {&silent, &halfway, &waiting}) EXPECT_EQ(client->ReadToEnd(), "");
  downloading.ReadToEnd();
  listening.ReadToEnd();
  EXPECT_EQ(news.listeners(), 0);
  gate.is_open = true;
}

}  // namespace
}  // namespace driftless::http
