#include <fmt/format.h>

#include "drivers/cameras/input.h"

namespace driftless {
namespace {

bool IsRtsp(const std::string& url) { return url.starts_with("rtsp://"); }

int OpenRtsp(const std::string& url, Input& input) {
  return input.Open(url, nullptr,
                    {{"protocol_whitelist", "tcp"},
                     {"format_whitelist", "rtsp"},
                     {"rtsp_transport", "tcp"},
                     {"allowed_media_types", "video"}});
}

// The lists keep a server from leading us to a playlist or a local file.
int OpenHttp(const std::string& url, Input& input) {
  SilenceFfmpegLog();
  // A camera is on the local network, and its password is not for a proxy.
  FfmpegOptions options{{"protocol_whitelist", "http,https,tcp,tls"}, {"http_proxy", ""}, {"seekable", "0"}};
  AVIOContext* connection = nullptr;
  const int status = avio_open2(&connection, url.c_str(), AVIO_FLAG_READ, &input.interrupt, options.get());
  input.file.reset(connection);
  if (status < 0) return status;
  const bool is_video =
      input.Open("", nullptr, {{"protocol_whitelist", "none"}, {"format_whitelist", "mpjpeg,mpegts"}}) >= 0;
  return is_video ? 0 : AVERROR_INVALIDDATA;
}

std::string DescribeStreamFailure(int status) {
  switch (status) {
    case AVERROR_EXIT:
      return "sent no picture in time; check the address, and that the camera is streaming";
    case AVERROR_HTTP_UNAUTHORIZED:
    case AVERROR_HTTP_FORBIDDEN:
      return "denies access; give its user and password in the URL, as user:password@ before the host";
    case AVERROR_HTTP_NOT_FOUND:
      return "has no stream at that path; look up the stream's URL in the camera's settings";
    case AVERROR(EINVAL):  // What the lists refuse.
    case AVERROR_INVALIDDATA:
    case AVERROR_EOF:
      return "sends no MJPEG, MPEG-TS or RTSP video; give the URL of the stream, not of a page, snapshot or playlist";
    default:
      return fmt::format("cannot be reached ({}); check the address, and that the camera is streaming",
                         DescribeFfmpegError(status));
  }
}

}  // namespace

void OpenStream(const std::string& url, Input& input) {
  const int status = IsRtsp(url) ? OpenRtsp(url, input) : OpenHttp(url, input);
  // Demuxers report an interruption as whatever it made fail.
  if (status < 0) input.Refuse(DescribeStreamFailure(input.IsInterrupted() ? AVERROR_EXIT : status));
}

}  // namespace driftless
