// Between the messages of proto/driftless/v1/take.proto and our own types.
#pragma once

#include <array>

#include "driftless/v1/take.pb.h"
#include "formats/takes/mcap.h"
#include "formats/takes/take.h"

namespace driftless::take_format {

inline constexpr std::string_view kProfile = "driftless.take";
inline std::string BackgroundName(int camera) { return "background" + CameraSuffix(camera) + ".png"; }

enum class Topic { kTake, kActors, kSuitSkeletons, kSuitSamples, kLiveSkeletons, kLivePoses, kImages, kVideo };
inline constexpr int kTopicCount = 8;

// Each camera has its own of the last two.
std::string TopicName(Topic topic, int camera);
// With its camera. Empty for a topic of a later release.
std::optional<std::pair<Topic, int>> FindTopic(std::string_view name);
const google::protobuf::Descriptor& TypeOf(Topic topic);
// A FileDescriptorSet with all that the type needs.
std::string DescriptorSet(const google::protobuf::Descriptor& type);

// The Read functions, and this one, throw InputError with a clause.
void Parse(std::string_view payload, google::protobuf::Message& message);
VideoTime ReadTime(std::int64_t time_ns);

// Reads only the first field of a TakeInfo, as in a later version the others may mean anything.
int ReadVersion(std::string_view payload);
v1::TakeInfo WriteHeader(const TakeHeader& header);
TakeHeader ReadHeader(const v1::TakeInfo& message);

v1::TakeActor WriteActor(const TakeActor& actor);
TakeActor ReadActor(const v1::TakeActor& message);

void WriteStamp(const SenderStamp& stamp, v1::SuitSample& message);
SenderStamp ReadStamp(const v1::SuitStamp& message);

// Foxglove's message has no place for the take's start or the turns, so its channel holds them.
std::map<std::string, std::string> ImageMetadata(std::int64_t started_ns, int quarter_turns);
std::string WriteImage(const VideoPacket& packet, std::int64_t started_ns);
VideoPacket ReadImage(std::string_view payload, const mcap::Channel& channel);

std::string WriteVideo(const VideoPacket& packet);
VideoPacket ReadVideo(std::string_view payload);

}  // namespace driftless::take_format
