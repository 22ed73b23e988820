// Aligning and telling who is who, from keypoints that are exact but for some noise.

#include <random>

#include "tests/tracking/stage.h"
#include "tracking/acquisition/actor_vote.h"
#include "tracking/acquisition/survey.h"
#include "tracking/acquisition/video_index.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

// Limbs swing at rates that never fall into step, and that differ with the seed.
SuitRecording Gesturing(unsigned seed, double seconds, double frame_time_s = 1 / 30.0) {
  const Skeleton skeleton = PersonSkeleton();
  Clip clip = Clip::OfFrames(skeleton, frame_time_s, static_cast<int>(30 * seconds));
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    std::mt19937 random(seed);
    Pose pose = ZeroPose(skeleton);
    for (const char* name : {"LeftArm", "RightArm", "LeftForeArm", "RightForeArm", "LeftUpLeg", "RightUpLeg"}) {
      const auto swing = [&] { return 0.6 * std::sin(std::uniform_real_distribution(1.0, 4.0)(random) * frame / 30); };
      pose[JointNamed(skeleton, name)].rotation = RotationBy(Eigen::Vector3d{swing(), swing(), swing()});
    }
    clip.SetPose(frame, pose);
  }
  return AsSuit(clip);
}

class SearchTest : public testing::Test {
 protected:
  Person Seen(const Performance& performance, SuitTime time, const Placement& placement) {
    performance.PoseAt(time, posed_);
    Person person{TrueKeypoints(camera_, posed_, placement),
                  {},
                  CropOf(posed_, placement, camera_, camera_.MaxRadiusSquared()).value()};
    for (Keypoint& keypoint : person.keypoints) keypoint.pixel += Eigen::Vector2d{noise_(random_), noise_(random_)};
    return person;
  }

  // The actor, a bystander who does something else, and a poster.
  std::vector<SightLines> Crowd(SuitTime time) {
    return SightLinesOf(
        {Seen(other_, time, {{-1.5, 1, 1}, 0.2}), Seen(actor_, time, kPlace), Seen(actor_, {}, {{2, 1, -2}, 0})},
        camera_);
  }

  AlignmentResult Surveyed(const Performance& performance, Duration offset = 1230ms) {
    Survey survey(performance, kSearchedOffsets, 14s);
    for (VideoTime time(offset); time < VideoTime(14s); time += 20ms) {
      if (survey.WantsFrameAt(time)) survey.AddFrame(time, Crowd(SuitTime(time - VideoTime(offset))));
    }
    return survey.Finish().value();
  }

  inline static const Placement kPlace{{0.5, 1, -0.5}, 2.3};
  const Camera camera_ = WideCamera();
  const SuitRecording suit_ = Gesturing(1, 14), other_suit_ = Gesturing(2, 14);
  const Performance actor_{suit_, Coverage::kWholeBody}, other_{other_suit_, Coverage::kWholeBody};
  PosedBody posed_;
  std::mt19937 random_;
  std::normal_distribution<double> noise_{0, 3};
};

TEST_F(SearchTest, PlacesAPoseOnItsKeypointsAlsoWithLeftAndRightConfused) {
  actor_.PoseAt(SuitTime(2s), posed_);
  const Placement truth{{2, 1.3, 0.5}, 9 * kHeadingStepRad};
  Keypoints keypoints = TrueKeypoints(camera_, posed_, truth);
  for (const double least_likeness : {0.99, 0.8}) {
    const SightLines lines(keypoints, camera_);
    EXPECT_GT(lines.Likeness(posed_.key_joints)[9], least_likeness);
    EXPECT_LT(lines.Likeness(posed_.key_joints)[15], 0.5);
    EXPECT_THAT(lines.Place(posed_.key_joints, truth.heading_rad, camera_).value().centre,
                IsWithin(0.005, truth.centre));
    for (int left = 0; left < kKeypointCount; left += 2) std::swap(keypoints[left], keypoints[left + 1]);
  }
}

TEST_F(SearchTest, FindsTheOffsetAndHeadingAmongOtherPeople) {
  const AlignmentResult result = Surveyed(actor_);
  EXPECT_EQ(result.verdict, Verdict::kMatch);
  EXPECT_FALSE(result.rival || result.matching_rate);
  EXPECT_NEAR(ToSeconds(result.alignment.offset.suit_start.time_since_epoch()), 1.23, 0.01);
  EXPECT_NEAR(TurnBetween(kPlace.heading_rad, result.alignment.heading_rad), 0, 0.05);
}

TEST_F(SearchTest, RefusesASuitThatNobodyWears) {
  const SuitRecording stranger = Gesturing(3, 14);
  const AlignmentResult result = Surveyed({stranger, Coverage::kWholeBody});
  EXPECT_EQ(result.verdict, Verdict::kMismatch);
  EXPECT_FALSE(result.matching_rate);
}

TEST_F(SearchTest, NamesTheRateAtWhichASuitWouldMatch) {
  for (const double stated_rate : {24, 25, 60}) {
    const SuitRecording mislabelled = Gesturing(1, 14, 1 / stated_rate);
    const AlignmentResult result = Surveyed({mislabelled, Coverage::kWholeBody});
    EXPECT_EQ(result.verdict, Verdict::kMismatch);
    EXPECT_EQ(result.matching_rate, 30);
  }
}

TEST_F(SearchTest, ALaterStretchThatPlainlyMatchesOutweighsAnotherRate) {
  const SuitRecording suit = Gesturing(1, 30);
  const Performance performance(suit, Coverage::kWholeBody);
  for (const int frames : {48, 96}) {
    Survey survey(performance, {}, 30s);
    for (int frame = 0; frame < frames; ++frame) {
      // At first only a slowed replay on a screen is in view.
      const SuitTime time(frame * (frame < 48 ? 160ms : 200ms));
      survey.AddFrame(VideoTime(frame * 200ms), SightLinesOf({Seen(performance, time, kPlace)}, camera_));
    }
    EXPECT_EQ(survey.Finish().value().matching_rate, frames == 48 ? std::optional(24) : std::nullopt);
  }
}

TEST_F(SearchTest, GoesOnPastAStretchThatDoesNotMatchAndDistrustsTheLaterHeading) {
  const SuitRecording still = AsSuit(StillClip(PersonSkeleton(), 3000));
  const Performance standing(still, Coverage::kWholeBody);
  for (const int decoy_frames : {0, 48}) {
    Survey survey(standing, {}, 30s);
    for (int frame = 0; frame < decoy_frames + 20; ++frame) {
      const SuitTime time(frame * 200ms);
      survey.AddFrame(VideoTime(frame * 200ms),
                      SightLinesOf({Seen(frame < decoy_frames ? other_ : standing, time, kPlace)}, camera_));
    }
    const AlignmentResult result = survey.Finish().value();
    EXPECT_EQ(result.verdict, Verdict::kMatch);
    EXPECT_EQ(result.heading_holds_at_start, decoy_frames == 0);
  }
}

TEST_F(SearchTest, LocatesATakeInALongVideo) {
  VideoIndex index;
  for (VideoTime time; time < VideoTime(5min); time += 250ms) {
    const SuitTime since_start(time - VideoTime(200s));
    const bool is_on = actor_.Covers(since_start);
    index.Add(time, SightLinesOf({Seen(is_on ? actor_ : other_,
                                       is_on ? since_start : SuitTime(time.time_since_epoch() % 14s), kPlace)},
                                 camera_));
  }
  const std::vector<AlignmentResult> places = index.Locate(actor_);
  ASSERT_EQ(places.size(), 1);
  EXPECT_NEAR(ToSeconds(places.front().alignment.offset.suit_start.time_since_epoch()), 200, 0.01);
}

TEST_F(SearchTest, TheVoteLeavesAPosterThatLedAtFirstAndSettlesTheHeading) {
  ActorVote vote;
  std::optional<ActorVote::Leader> leader;
  std::optional<int> followed = 2;
  for (SuitTime time; time < SuitTime(1500ms); time += 100ms) {
    const std::vector<SightLines> people = Crowd(time);
    actor_.PoseAt(time, posed_);
    std::vector<ActorVote::Candidate> candidates;
    candidates.reserve(people.size());
    for (int id = 0; id < std::ssize(people); ++id) candidates.push_back({id, people[id].Likeness(posed_.key_joints)});
    leader = vote.Count(candidates, std::nullopt, followed);
    followed = leader.value().index;
  }
  EXPECT_EQ(followed, 1);
  EXPECT_TRUE(leader.value().is_heading_settled);
  EXPECT_NEAR(leader.value().heading_rad, kPlace.heading_rad, kHeadingStepRad);
}

}  // namespace
}  // namespace driftless
