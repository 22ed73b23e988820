// A small take whose every value can be told from its step.
#pragma once

#include "formats/takes/take_reader.h"
#include "formats/takes/take_writer.h"
#include "tests/motion/rig/sample_rigs.h"

namespace driftless {

struct MemorySink : TakeSink {
  void Append(std::string_view more) override {
    bytes += more;
    ends.push_back(bytes.size());
  }
  void Sync() override {}

  std::string bytes;
  std::vector<std::size_t> ends;  // Of each Append.
};

inline constexpr int kSampleSteps = 12, kSampleStepsInChunk = 3;

inline VideoTime SampleTime(int step) { return VideoTime(std::chrono::milliseconds(100 * step)); }

// With the hips at X = `place`.
inline ActorPose SamplePose(int place, SharedRig rig) {
  ActorPose actor = SampleActor(1, std::move(rig));
  actor.id = 0;
  actor.pose[0].translation.x() = place;
  return actor;
}

// The sink gets: the opening, the description, the background, then in turn a chunk of poses and one of frames, the
// closing chunk and the index. Video has a keyframe every four steps.
inline MemorySink WriteSampleTake(VideoCodec codec = VideoCodec::kJpeg, int steps = kSampleSteps) {
  const SharedRig rig = SampleRig(1, false);
  MemorySink sink;
  TakeWriter writer({.name = "Leap",
                     .notes = "First try.",
                     .started = std::chrono::system_clock::from_time_t(1767323045),
                     .pre_roll = std::chrono::milliseconds(250),
                     .configuration = "[[suit]]\n",
                     .calibrations = {"image_width: 64\n"}},
                    sink);
  writer.WriteBackground(0, "a stage");
  writer.Write(TakeActor{0, "Ada", "xsens", 1.7, "{}", Rgb{1, 2, 250}, std::chrono::milliseconds(-40)});
  for (int step = 0; step < steps; ++step) {
    SuitRecord sample{SampleTime(step), 0.099, step == 1, SamplePose(step, rig)};
    sample.actor.stamp = {SenderStamp::Unit::kFrames, 1000.0 + step, 65536};
    writer.Write(sample);
    LiveRecord live{SampleTime(step), SamplePose(-step, rig)};
    live.actor.status = {.state = TrackingState::kCoasting, .contacts = {.left_foot = true}};
    writer.Write(live);
    const bool is_keyframe = codec == VideoCodec::kJpeg || step % 4 == 0;
    writer.Write(VideoPacket{codec, SampleTime(step), is_keyframe, step / 4, "frame " + std::to_string(step)});
    if ((step + 1) % kSampleStepsInChunk == 0) writer.Flush();
  }
  writer.Finish("Good.");
  return sink;
}

template <typename Record>
std::vector<Record> AllRecords(const TakeCursor<Record>& cursor) {
  std::vector<Record> records;
  for (std::optional<Record> record = cursor(); record; record = cursor()) records.push_back(std::move(*record));
  return records;
}

}  // namespace driftless
