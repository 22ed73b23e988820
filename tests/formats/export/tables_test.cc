#include <gmock/gmock.h>

#include <sstream>

#include "formats/tables/csv_export.h"
#include "formats/tables/status_file.h"
#include "tests/formats/export/dancer.h"

namespace driftless {
namespace {

// What each line of a table gains, after all that it had, when the actor has a face and time codes.
std::vector<std::string> AddedCells(void (*write)(const SolvedActor&, std::ostream&)) {
  const Dancer dancer({.frames = 2, .names = {"face"}});
  SolvedActor actor = dancer.actor();
  actor.time_codes = {{1, 2, 3, 4, 25}, {1, 2, 3, 5, 30, true}};
  actor.face = {{"jawOpen", {0.25, 1}}, {"a;=1\n", {0, 0}}, {"a;=1\r", {0, 0}}, {"qx", {0, 0.5}}};
  std::stringstream without, with;
  write(dancer.actor(), without);
  write(actor, with);
  std::vector<std::string> added;
  for (std::string before, after; std::getline(without, before) && std::getline(with, after);) {
    EXPECT_THAT(after, testing::StartsWith(before));
    added.push_back(after.substr(before.size()));
  }
  return added;
}

TEST(TablesTest, TimeCodesAndTheFaceFollowAllOtherColumns) {
  EXPECT_THAT(AddedCells([](const SolvedActor& actor, std::ostream& csv) { WriteJointCsv(actor, actor.clip, csv); }),
              testing::ElementsAre(R"(,time_code,face.jawOpen,"face.a;'=1?","face.a;'=1?_2",face.qx_3)",
                                   ",01:02:03:04,0.2500,0.0000,0.0000,0.0000",
                                   R"(,"01:02:03;05",1.0000,0.0000,0.0000,0.5000)"));
  EXPECT_THAT(AddedCells(WriteStatus), testing::ElementsAre(",time_code", ",01:02:03:04", R"(,"01:02:03;05")"));
}

}  // namespace
}  // namespace driftless
