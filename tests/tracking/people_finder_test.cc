#include "tracking/perception/people_finder.h"

#include "tests/tracking/stage.h"

namespace driftless {
namespace {

// Sees somebody in the middle of whichever crop it is shown.
class CredulousNetwork : public PersonNetwork {
 public:
  std::vector<Crop> Detect(const FrameView& /*frame*/, const Crop& /*region*/) override { return {}; }
  std::optional<Person> Look(const FrameView& /*frame*/, const Crop& crop) override {
    Person person{.best_crop = crop};
    person.keypoints.fill({crop.centre});
    return person;
  }
};

TEST(PeopleFinder, KnowsAPersonAgainAfterTheLongestPauseBetweenLooks) {
  const Camera camera = WideCamera();
  PeopleFinder finder(camera, std::make_unique<CredulousNetwork>());
  Frame frame = EmptyStage(camera.size);
  const auto id_at = [&](double time_s, double x) {
    frame.set_time(VideoTime(FromSeconds(time_s)));
    finder.SetFrame(frame.view());
    return finder.Look({{x, 300}, {0, -200}})->id;
  };
  const int first = id_at(0, 400);
  EXPECT_EQ(id_at(1.05, 410), first);
  EXPECT_NE(id_at(1.1, 900), first) << "somebody else, across the picture";
  EXPECT_NE(id_at(5, 410), first) << "long forgotten";
}

TEST(PeopleFinder, SpendsLittleOnSomebodyWhoStaysAway) {
  const Camera camera = WideCamera();
  Frame frame = EmptyStage(camera.size);
  const auto runs_in_3_s = [&](std::size_t wanted) {
    PeopleFinder finder(camera, std::make_unique<CredulousNetwork>());
    for (int tenth = 0; tenth < 30; ++tenth) {
      frame.set_time(VideoTime(FromSeconds(tenth / 10.0)));
      finder.SetFrame(frame.view());
      finder.Look({{400, 300}, {0, -200}});
      finder.FindAll(wanted);
    }
    return finder.runs();
  };
  EXPECT_THAT(runs_in_3_s(2) - runs_in_3_s(1), testing::AllOf(testing::Ge(4), testing::Le(10)));
}

TEST(PeopleFinder, ASearchPassesOverThoseWhoAreHeldUnlessAllAreWanted) {
  const Camera camera = WideCamera();
  PeopleFinder finder(camera, std::make_unique<CredulousNetwork>());
  Frame frame = EmptyStage(camera.size);
  const Crop held{{400, 300}, {0, -200}}, other{{900, 300}, {0, -200}};
  finder.SetFrame(frame.view());
  for (const Crop& crop : {held, other}) finder.Look(crop);
  frame.set_time(VideoTime(FromSeconds(0.1)));
  finder.SetFrame(frame.view());
  finder.Expect({.held = {held}});
  const auto is_in = [](const Crop& crop) { return testing::Field(&Person::best_crop, crop); };
  EXPECT_THAT(finder.FindAll(2, nullptr, Whom::kUnheld), testing::ElementsAre(is_in(other)));
  EXPECT_THAT(finder.FindAll(2), testing::ElementsAre(is_in(other), is_in(held)));
}

}  // namespace
}  // namespace driftless
