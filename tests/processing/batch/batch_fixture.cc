#include "tests/processing/batch/batch_fixture.h"

#include <algorithm>

namespace driftless {

void BatchFixture::Simulate(const std::string& folder, int seed, int seconds) const {
  const ProgramRun run = RunProgram({DRIFTLESS_PROGRAM, "simulate", "--out", File(folder), "--seed",
                                     std::to_string(seed), "--seconds", std::to_string(seconds), "--size", "480x270",
                                     "--frame-rate", "10", "--time-offset", std::to_string(kSuitStartS)});
  if (run.exit_code != 0) throw std::runtime_error(run.err);
}

ProgramRun BatchFixture::Process(Arguments arguments) {
  arguments.insert(arguments.begin(), {DRIFTLESS_PROGRAM, "process"});
  return RunProgram(arguments);
}

void BatchFixture::ExpectWrongCall(const Arguments& arguments, const std::string& cause) {
  const ProgramRun run = Process(arguments);
  EXPECT_EQ(run.exit_code, 2) << cause;
  EXPECT_THAT(run.err, testing::HasSubstr(cause));
}

std::vector<std::string> BatchFixture::NamesIn(const std::string& folder) const {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(File(folder))) {
    if (file.filename() != ".driftless") names.push_back(file.filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string BatchFixture::Row(const ProgramRun& run, const std::string& take) {
  const std::size_t start = run.out.find("\n" + take + " ");
  if (start == std::string::npos) throw std::runtime_error("No row for " + take + " in " + run.out + run.err);
  std::size_t end = run.out.find('\n', start + 1);
  while (run.out[end + 1] == ' ') end = run.out.find('\n', end + 1);
  return run.out.substr(start + take.size() + 1, end - start - take.size());
}

double BatchFixture::OffsetIn(const std::string& row) {
  return std::stod(row.substr(row.find_first_of("-0123456789")));
}

}  // namespace driftless
