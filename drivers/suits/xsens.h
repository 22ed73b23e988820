#pragma once

// What the decoder and the encoder of the Xsens MVN network stream share. Everything in it is big-endian.

#include <cstdint>

#include "drivers/suits/protocol.h"
#include "motion/euler.h"

namespace driftless {

Protocol XsensProtocol();

namespace xsens {

inline constexpr std::string_view kMagic = "MXTP";
inline constexpr std::size_t kHeaderBytes = 24;
inline constexpr int kBodySegments = 23;
inline constexpr int kMostProps = 4;
inline constexpr int kFingerSegments = 40;
inline constexpr std::uint8_t kLastPart = 0x80;

inline constexpr std::string_view kEulerPose = "01";
inline constexpr std::string_view kQuaternionPose = "02";
inline constexpr std::string_view kMetadata = "12";
inline constexpr std::string_view kScale = "13";
inline constexpr std::string_view kTimeCode = "25";

struct Header {
  std::string_view type;
  std::uint32_t sample = 0;
  std::uint8_t part = kLastPart;
  std::uint8_t items = 0;
  std::uint32_t time_ms = 0;
  std::uint8_t character = 0;
  // Before MVN 2019 the rest was zero.
  std::uint8_t body_segments = kBodySegments, props = 0, finger_segments = 0;
  std::uint16_t payload_bytes = 0;
};

// The segments in the order of the stream, with the lengths of one real actor.
const Skeleton& Layout(bool has_fingers);

// Types 02 and 13 have X forward, Y left and Z up, in metres. Type 01 has our axes, in centimetres.
inline Eigen::Vector3d FromZUp(const Eigen::Vector3d& v) { return {v.y(), v.z(), v.x()}; }
inline Eigen::Vector3d ToZUp(const Eigen::Vector3d& v) { return {v.z(), v.x(), v.y()}; }
inline constexpr double kEulerUnitM = 0.01;
// Type 01 sends the angles about X, Y and Z, but Z is the outermost.
inline EulerAngles EulerOf(const Eigen::Vector3d& deg) { return {3, {2, 1, 0}, {deg.z(), deg.y(), deg.x()}}; }

std::unique_ptr<PoseDecoder> MakeDecoder(const CodecOptions& options);
std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options);

}  // namespace xsens
}  // namespace driftless
