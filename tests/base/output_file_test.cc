#include "base/output_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "base/write_faults.h"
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

TEST_F(OutputFileTest, ALimitOnFileSizeIsAnErrorThatNamesIt) {
  const auto write = [&] {
    RemoveUncommittedFilesOnSignals();
    const rlimit small = {4096, 4096};
    setrlimit(RLIMIT_FSIZE, &small);
    const auto large = [&] { WriteWhole(scratch / "out.bvh", std::string(100'000, 'x')); };
    const bool is_refused = testing::Value(large, IsRefusedWith("out.bvh", "ulimit -f", "4096 bytes"));
    _exit(is_refused ? 0 : 1);
  };
  EXPECT_EXIT(write(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(CountFiles(), 0);
  EXPECT_THAT(RemedyForNoRoom(ENOSPC), testing::Optional(testing::HasSubstr("free some space")));
  EXPECT_EQ(RemedyForNoRoom(EPIPE), std::nullopt);
}

TEST_F(OutputFileTest, SoIsStandardOutputThatPassesIt) {
  const auto print = [&] {
    RemoveUncommittedFilesOnSignals();
    dup2(creat((scratch / "printed").c_str(), 0600), STDOUT_FILENO);
    const rlimit small = {4096, 4096};
    setrlimit(RLIMIT_FSIZE, &small);
    RequireWholeStandardOutput();
    std::cout << std::string(100'000, 'x');
    _exit(testing::Value([] { RequireWholeStandardOutput(); }, IsRefusedWith("cut short", "ulimit -f")) ? 0 : 1);
  };
  EXPECT_EXIT(print(), testing::ExitedWithCode(0), "");
}

TEST_F(OutputFileTest, ALimitOnProcessorTimeIsAnErrorThatLeavesNothing) {
  const auto work = [&] {
    const rlimit second = {1, 1};
    setrlimit(RLIMIT_CPU, &second);
    RemoveUncommittedFilesOnSignals();
    const OutputFile file(scratch / "out.bvh");
    for (volatile bool is_busy = true; is_busy;) {
    }
  };
  EXPECT_EXIT(work(), testing::ExitedWithCode(1), "ulimit -t");
  EXPECT_EQ(CountFiles(), 0);
}

TEST_F(OutputFileTest, ASignalRemovesUncommittedFiles) {
  const auto interrupt = [&](int signal) {
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(signal, SIG_DFL);
    RemoveUncommittedFilesOnSignals();
    WriteWhole(scratch / "done.bvh", "done");
    const OutputFile first(scratch / "out.bvh");
    const OutputFile second(scratch / "overlay.mp4");
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGABRT, SIGSEGV}) {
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
