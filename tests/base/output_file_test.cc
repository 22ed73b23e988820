#include "base/output_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/motion/sample_clips.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

class OutputFileTest : public testing::Test {
 protected:
  static void WriteWhole(const fs::path& path, const std::string& text) {
    OutputFile file(path);
    file.Write([&](std::ostream& out) { out << text; });
    file.Commit();
  }

  std::ptrdiff_t CountFiles() const { return std::distance(fs::directory_iterator(scratch.path()), {}); }

  ScratchFolder scratch;
};

TEST_F(OutputFileTest, AppearsOnlyOnCommit) {
  OutputFile file(scratch / "out.bvh");
  EXPECT_EQ(file.temporary_path().extension(), ".bvh");
  file.Write([](std::ostream& out) { out << "new"; });
  EXPECT_FALSE(fs::exists(file.path()));
  file.Commit();
  EXPECT_EQ(ReadBytes(file.path()), "new");
  EXPECT_EQ(CountFiles(), 1);
}

TEST_F(OutputFileTest, WithoutCommitLeavesTheOldFileAndNothingElse) {
  OutputFile(scratch.Write("out.bvh", "old")).Write([](std::ostream& out) { out << "new"; });
  EXPECT_EQ(ReadBytes(scratch / "out.bvh"), "old");
  EXPECT_EQ(CountFiles(), 1);
}

TEST_F(OutputFileTest, TakesPermissionsFromTheUmaskOrTheReplacedFile) {
  const mode_t old_mask = umask(027);
  WriteWhole(scratch / "out", "first");
  umask(old_mask);
  EXPECT_EQ(fs::status(scratch / "out").permissions(), fs::perms{0640});
  fs::permissions(scratch / "out", fs::perms{0600});
  WriteWhole(scratch / "out", "second");
  EXPECT_EQ(fs::status(scratch / "out").permissions(), fs::perms{0600});
}

TEST_F(OutputFileTest, RefusesAnImpossiblePlaceAtOnce) {
  fs::create_symlink("loop", scratch / "loop");
  EXPECT_THAT([&] { OutputFile{scratch / "absent/out.bvh"}; }, IsRefusedWith("absent/out.bvh", "create its folder"));
  EXPECT_THAT([&] { OutputFile{scratch.path()}; }, IsRefusedWith("name of a file"));
  EXPECT_THAT([&] { OutputFile{scratch / "new/"}; }, IsRefusedWith("name of a file"));
  EXPECT_THAT([&] { OutputFile{scratch / "loop"}; }, IsRefusedWith("symbolic links"));
  EXPECT_THAT([&] { OutputFile{scratch / std::string(300, 'x')}; }, IsRefusedWith("too long"));
  EXPECT_THAT([&] { OutputFile{""}; }, IsRefusedWith("empty"));
}

TEST_F(OutputFileTest, WritesThroughALinkWhetherItsTargetExistsOrNot) {
  fs::create_directory(scratch / "store");
  fs::create_symlink("store/take.bvh", scratch / "link.bvh");
  for (const char* text : {"first", "second"}) {
    WriteWhole(scratch / "link.bvh", text);
    EXPECT_TRUE(fs::is_symlink(scratch / "link.bvh"));
    EXPECT_EQ(ReadBytes(scratch / "store/take.bvh"), text);
  }
}

// A device takes the same way through the code, and a pipe of our own puts none at risk.
TEST_F(OutputFileTest, WritesIntoAPipeWithoutReplacingIt) {
  const fs::path pipe = scratch / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  WriteWhole(pipe, "data");
  std::string received(4, ' ');
  EXPECT_EQ(read(reader, received.data(), received.size()), 4);
  close(reader);
  EXPECT_EQ(received, "data");
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST_F(OutputFileTest, ReportsADiskThatTakesOnlyAPart) {
  rlimit old_limit{};
  getrlimit(RLIMIT_FSIZE, &old_limit);
  const rlimit small = {4096, old_limit.rlim_max};
  const auto old_handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THAT([&] { WriteWhole(scratch / "out.bvh", std::string(100'000, 'x')); }, IsRefusedWith("free some space"));
  setrlimit(RLIMIT_FSIZE, &old_limit);
  std::signal(SIGXFSZ, old_handler);
  EXPECT_EQ(CountFiles(), 0);
}

TEST_F(OutputFileTest, ASignalRemovesUncommittedFiles) {
  const auto interrupt = [&](int signal) {
    std::signal(signal, SIG_DFL);
    RemoveUncommittedFilesOnSignals();
    WriteWhole(scratch / "done.bvh", "done");
    const OutputFile first(scratch / "out.bvh");
    const OutputFile second(scratch / "overlay.mp4");
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT(interrupt(signal), testing::KilledBySignal(signal), "");
    EXPECT_EQ(CountFiles(), 1);
  }
}

TEST_F(OutputFileTest, AnIgnoredSignalStaysIgnored) {
  const auto hang_up = [] {
    std::signal(SIGHUP, SIG_IGN);
    RemoveUncommittedFilesOnSignals();
    std::raise(SIGHUP);
    _exit(0);
  };
  EXPECT_EXIT(hang_up(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace driftless
