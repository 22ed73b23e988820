#include "tracking/search/survey.h"

#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/segmentation/background_segmenter.h"

namespace driftless {
namespace {

// Surveys a still actor, who is shown only after `decoy_frames` key frames of a box.
AlignmentResult SurveyAfterDecoy(int decoy_frames) {
  const Camera camera = WideCamera();
  const SuitRecording suit = AsSuit(StillClip(PersonSkeleton(), 1800));
  const Performance performance(suit, Coverage::kWholeBody);
  PosedBody posed;
  performance.PoseAt({}, posed);
  const Frame actor = Photograph(camera, performance.body(), posed, {{0, 1, 0}, 0.4});
  Frame decoy = EmptyStage(camera.size);
  for (int y = 200; y < 400; ++y) std::fill_n(&decoy.plane(0)[y * camera.size.width + 600], 120, 20);

  Survey survey(performance, {}, std::chrono::seconds(30), {camera, performance.body(), MakeCpuBackend()});
  BackgroundSegmenter segmenter(EmptyStage(camera.size));
  for (int frame = 0; frame < decoy_frames + 20; ++frame) {
    segmenter.SetFrame(frame < decoy_frames ? decoy.view() : actor.view());
    survey.AddFrame(segmenter, VideoTime(FromSeconds(0.2 * frame)));
  }
  return survey.Finish().value();
}

TEST(Survey, MatchesAnActorWhoStandsStill) {
  const AlignmentResult result = SurveyAfterDecoy(0);
  EXPECT_EQ(result.verdict, Verdict::kMatch);
  EXPECT_TRUE(result.heading_holds_at_start);
}

TEST(Survey, GoesOnPastAStretchThatDoesNotMatchAndDistrustsTheLaterHeading) {
  const AlignmentResult result = SurveyAfterDecoy(60);
  EXPECT_EQ(result.verdict, Verdict::kMatch);
  EXPECT_FALSE(result.heading_holds_at_start);
}

}  // namespace
}  // namespace driftless
