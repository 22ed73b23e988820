#include <gtest/gtest.h>
#include <sys/stat.h>

#include "server/http/reply.h"
#include "tests/server/http/client.h"

namespace driftless::http {
namespace {

class HttpFilesTest : public testing::Test {
 protected:
  // It takes no room on the disk, and is more than the sockets hold.
  void WriteHuge(const std::string& name) const { std::filesystem::resize_file(folder.Write(name, ""), kHugeBytes); }

  ServerOptions Options() const {
    const auto send = [this](const Request& request) {
      return Response{.body = "unused",
                      .file = folder / request.arguments[0],
                      .download_name = request.query.contains("as") ? request.query.at("as") : ""};
    };
    return {.routes = {{"GET", "/{}", send}}};
  }

  static constexpr std::size_t kHugeBytes = 256 << 20;
  ScratchFolder folder;
};

TEST_F(HttpFilesTest, SendsFilesOfAnySizeWhole) {
  const Server server(Options());
  Client client(server);
  std::string bytes;
  for (const std::size_t size : {0, 1, 256 << 10, (5 << 20) + 1}) {
    while (bytes.size() < size) bytes += static_cast<char>(bytes.size() % 251);
    folder.Write("take", bytes);
    EXPECT_EQ(client.Ask("HEAD /take")["Content-Length"], std::to_string(size));
    EXPECT_TRUE(client.Ask("GET /take").body == bytes) << size;
  }
  EXPECT_TRUE(Curl(server, "/take").out == bytes);
}

TEST_F(HttpFilesTest, CountsBeyondFourGibibytes) {
  std::filesystem::resize_file(folder.Write("take", ""), 5'000'000'000);
  EXPECT_EQ(Ask(Server(Options()), "HEAD /take")["Content-Length"], "5000000000");
}

TEST_F(HttpFilesTest, SendsOnlyPlainFiles) {
  std::filesystem::create_symlink(folder.Write("plain", "secret"), folder / "link");
  std::filesystem::create_directory(folder / "folder");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const Server server(Options());
  for (const std::string& name :
       std::vector<std::string>{"link", "folder", "pipe", "missing", "plain%2Fbelow", std::string(300, 'n')}) {
    const Answer answer = Ask(server, "GET /" + name + "?as=name");
    EXPECT_EQ(answer.status, 404) << name;
    EXPECT_EQ(answer["Content-Disposition"], "");
    EXPECT_EQ(answer.body.find(folder.path().string()), std::string::npos);
  }
}

TEST_F(HttpFilesTest, EndsTheConnectionIfTheFileShrinks) {
  WriteHuge("take");
  const Server server(Options());
  Client client(server);
  client.Send(RequestText("GET /take"));
  EXPECT_EQ(client.ReadHeader()["Content-Length"], std::to_string(kHugeBytes));
  std::filesystem::resize_file(folder / "take", 0);
  EXPECT_LT(client.ReadToEnd().size(), kHugeBytes);
}

TEST_F(HttpFilesTest, DropsADownloadThatStallsOrIsGivenUp) {
  WriteHuge("take");
  ServerOptions options = Options();
  options.limits.write_time = kBrief;
  const Server server(options);
  Client stalled(server);
  Client gone(server);
  for (Client* client : {&stalled, &gone}) {
    client->Send(RequestText("GET /take"));
    EXPECT_EQ(client->ReadHeader().status, 200);
  }
  gone.Close();
  EXPECT_TRUE(Eventually([&] { return server.connections() == 0; }));
}

TEST_F(HttpFilesTest, CurlSavesADownloadUnderAHarmlessName) {
  folder.Write("take", "motion");
  std::filesystem::create_directory(folder / "saved");
  const ProgramRun run =
      Curl(Server(Options()), "/take?as=../a%22b;%0D%0A.bvh", {"-OJ", "--output-dir", folder / "saved"});
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(ReadBytes(folder / "saved/.._a_b___.bvh"), "motion");
}

TEST(ContentDispositionTest, TakesAnyName) {
  EXPECT_EQ(ContentDisposition("Zoë 1.bvh"), "attachment; filename=\"Zo__ 1.bvh\"; filename*=UTF-8''Zo%C3%AB%201.bvh");
  EXPECT_EQ(ContentDisposition("\"/\\\r\n%"), "attachment; filename=\"______\"; filename*=UTF-8''%22____%25");
  EXPECT_EQ(ContentDisposition({"\xFF\0", 2}), "attachment; filename=\"____\"; filename*=UTF-8''%EF%BF%BD_");
}

}  // namespace
}  // namespace driftless::http
