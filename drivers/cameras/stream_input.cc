#include <arpa/inet.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "drivers/cameras/input.h"
#include "drivers/cameras/live_camera.h"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace driftless {
namespace {

std::string HostOfUrl(const std::string& url) {
  std::array<char, 256> host{};
  av_url_split(nullptr, 0, nullptr, 0, host.data(), host.size(), nullptr, nullptr, 0, url.c_str());
  return host.data();
}

std::string QueryValue(const std::string& url, const std::string& key) {
  const std::size_t query = url.find('?');
  std::array<char, 256> value{};
  const bool has_key =
      query != std::string::npos && av_find_info_tag(value.data(), value.size(), key.c_str(), &url[query]) != 0;
  return has_key ? value.data() : "";
}

bool IsMulticastGroup(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  return (inet_pton(AF_INET, host.c_str(), &four) == 1 && IN_MULTICAST(ntohl(four.s_addr))) ||
         (inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_MULTICAST(&six));
}

// The lists, here and below, keep a server from leading us to a playlist or a local file.
int OpenRtsp(const std::string& url, Input& input) {
  return input.Open(url, nullptr,
                    {{"protocol_whitelist", "tcp,tls"},
                     {"format_whitelist", "rtsp"},
                     {"rtsp_transport", "tcp"},
                     {"allowed_media_types", "video"}});
}

int OpenByteStream(const std::string& url, FfmpegOptions options, Input& input) {
  SilenceFfmpegLog();
  AVIOContext* connection = nullptr;
  const int status = avio_open2(&connection, url.c_str(), AVIO_FLAG_READ, &input.interrupt, options.get());
  input.file.reset(connection);
  if (status < 0) return status;
  const bool is_video =
      input.Open("", nullptr, {{"protocol_whitelist", "none"}, {"format_whitelist", "mpjpeg,mpegts"}}) >= 0;
  return is_video ? 0 : AVERROR_INVALIDDATA;
}

int OpenByScheme(const std::string& url, Input& input) {
  if (url.starts_with("rtsp")) return OpenRtsp(url, input);
  if (url.starts_with("srt")) return OpenByteStream(url, {{"protocol_whitelist", "srt"}}, input);
  if (url.starts_with("http")) {
    // A camera is on the local network, and its password is not for a proxy.
    return OpenByteStream(url, {{"protocol_whitelist", "http,https,tcp,tls"}, {"http_proxy", ""}, {"seekable", "0"}},
                          input);
  }
  // Left to itself, FFmpeg would listen on every interface, whichever the URL names.
  const std::string host = HostOfUrl(url);
  return OpenByteStream(url,
                        {{"protocol_whitelist", "udp"},
                         {"localaddr", host.empty() || IsMulticastGroup(host) ? nullptr : host.c_str()},
                         {"buffer_size", "8388608"}},
                        input);
}

std::string DescribeStreamFailure(const std::string& url, int status) {
  if (url.starts_with("rtsps") && status == AVERROR(EINVAL) && std::getenv("http_proxy") != nullptr) {
    return "would be reached through http_proxy, which is not done; add its host to no_proxy";
  }
  if (!url.starts_with("rtsp") && !url.starts_with("http") && status != AVERROR_EXIT && status != AVERROR_INVALIDDATA) {
    return fmt::format("cannot be opened ({}); {}", DescribeFfmpegError(status),
                       url.starts_with("udp")
                           ? "give an address of this machine and a free port, to which the camera sends"
                           : "check the address and the passphrase, and that one end has mode=listener");
  }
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

bool ListensToAnyone(const std::string& source) {
  const std::string host = HostOfUrl(source);
  if (host == "localhost" || host == "::1" || host.starts_with("127.")) return false;
  if (source.starts_with("udp://")) return QueryValue(source, "sources").empty();
  return source.starts_with("srt://") && QueryValue(source, "mode") == "listener" &&
         QueryValue(source, "passphrase").empty();
}

void OpenStream(const std::string& url, Input& input) {
  const int status = OpenByScheme(url, input);
  // Demuxers report an interruption as whatever it made fail.
  if (status < 0) input.Refuse(DescribeStreamFailure(url, input.IsInterrupted() ? AVERROR_EXIT : status));
}

}  // namespace driftless
