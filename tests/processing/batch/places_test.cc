#include "processing/batch/places.h"

#include <gmock/gmock.h>

namespace driftless {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Place TenSecondsFrom(double start_s, double likeness, bool is_doubtful = false) {
  return {VideoTime(FromSeconds(start_s)), VideoTime(FromSeconds(start_s + 10)), likeness, is_doubtful};
}

TEST(PlacesTest, TakesThatOnlyTouchOrLeadClearlyAreNotAmbiguous) {
  const auto choices = ChoosePlaces(std::vector<TakePlaces>{
      {"a", {TenSecondsFrom(0, 0.7), TenSecondsFrom(50, 0.6)}}, {"b", {TenSecondsFrom(9, 0.6)}}, {"c", {}}});
  EXPECT_EQ(choices[0].place->start, VideoTime());
  EXPECT_TRUE(choices[1].place);
  EXPECT_FALSE(choices[2].place);
  for (const PlaceChoice& choice : choices) EXPECT_THAT(choice.doubts, IsEmpty());
}

TEST(PlacesTest, ATieIsAmbiguousUnlessAnotherTakeSettlesIt) {
  std::vector<TakePlaces> takes = {{"a", {TenSecondsFrom(0, 0.66), TenSecondsFrom(50, 0.65)}}};
  EXPECT_THAT(ChoosePlaces(takes)[0].doubts, ElementsAre(HasSubstr("as well at 50.000 s")));
  takes.push_back({"b", {TenSecondsFrom(1, 0.75)}});
  const auto choices = ChoosePlaces(takes);
  EXPECT_EQ(choices[0].place->start, VideoTime(FromSeconds(50)));
  for (const PlaceChoice& choice : choices) EXPECT_THAT(choice.doubts, IsEmpty());
}

TEST(PlacesTest, OfTwoClaimsADoubtfulOneYieldsAndAGoodOneIsAmbiguous) {
  std::vector<TakePlaces> takes = {{"a", {TenSecondsFrom(0, 0.75)}}, {"b", {TenSecondsFrom(0, 0.6, true)}}};
  auto choices = ChoosePlaces(takes);
  EXPECT_THAT(choices[0].doubts, IsEmpty());
  EXPECT_FALSE(choices[1].place);
  EXPECT_THAT(choices[1].doubts, ElementsAre(HasSubstr("a fits better")));

  takes[1].places[0].is_doubtful = false;
  choices = ChoosePlaces(takes);
  EXPECT_THAT(choices[0].doubts, ElementsAre(HasSubstr("b claims")));
  EXPECT_THAT(choices[1].doubts, ElementsAre(HasSubstr("a claims")));
}

}  // namespace
}  // namespace driftless
