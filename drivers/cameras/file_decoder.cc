#include "drivers/cameras/file_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <system_error>
#include <thread>
#include <utility>

#include "motion/error.h"

namespace driftless {
namespace {

constexpr int kMaxSide = 8192;
constexpr int kMaxFailuresInARow = 1000;
constexpr unsigned kMaxThreads = 8;  // Each holds frames of its own.

// Formats that hold their own pictures. Playlists, scripts and text art are left out.
constexpr const char* kContainers =
    "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,nut,dv,ivf,obu,h264,hevc,m4v,mpegvideo,mjpeg,mpjpeg,yuv4mpegpipe,"
    "gif,apng,image2,jpeg_pipe,png_pipe,bmp_pipe,tiff_pipe,webp_pipe,pgm_pipe,ppm_pipe";

std::span<AVStream*> StreamsOf(const AVFormatContext& container) { return {container.streams, container.nb_streams}; }

bool IsFootage(const AVStream& stream) {
  return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
}

std::int64_t PixelCount(const AVStream& stream) {
  return std::int64_t{stream.codecpar->width} * stream.codecpar->height;
}

}  // namespace

FileDecoder::FileDecoder(std::filesystem::path path) : path_(std::move(path)), packet_(Allocated(av_packet_alloc())) {
  SilenceFfmpegLog();
  OpenContainer();
  CheckDeclaredSizes();  // Before the probe, which decodes frames.
  // If the probe fails, the decoder may still manage; the caller notices when no frame comes.
  avformat_find_stream_info(container_.get(), nullptr);
  CheckDeclaredSizes();
  ChooseStream();
  OpenCodec();
}

void FileDecoder::OpenContainer() {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path_, error)) {
    Refuse(fmt::format("cannot be read ({}); check the path", error ? error.message() : "Not a regular file"));
  }
  if (const int status = OpenLocalFile(path_, AVIO_FLAG_READ, file_); status < 0) {
    Refuse(fmt::format("cannot be read ({}); check its permissions", DescribeFfmpegError(status)));
  }

  // FFmpeg sees only the extension, as it would take "%d" in a name for a numbered sequence.
  const std::string name = "file" + path_.extension().string();
  is_photo_ = av_match_ext(name.c_str(), "jpg,jpeg") != 0;
  AVDictionary* options = nullptr;
  av_dict_set(&options, "format_whitelist", kContainers, 0);
  av_dict_set(&options, "protocol_whitelist", "none", 0);
  AVFormatContext* container = Allocated(avformat_alloc_context());
  container->pb = file_.get();
  const int status = avformat_open_input(&container, name.c_str(), nullptr, &options);
  av_dict_free(&options);
  if (status < 0) Refuse("is not a video or image, or is cut short; give a complete MP4, MOV, MKV, JPEG or PNG file");
  container_.reset(container);
}

void FileDecoder::CheckSize(int width, int height) const {
  if (width > kMaxSide || height > kMaxSide) {
    Refuse(fmt::format("is {}x{}, larger than 8K; scale it down to at most {} pixels a side", width, height, kMaxSide));
  }
}

void FileDecoder::CheckDeclaredSizes() const {
  for (const AVStream* stream : StreamsOf(*container_)) {
    if (IsFootage(*stream)) CheckSize(stream->codecpar->width, stream->codecpar->height);
  }
}

// The largest track, since cameras add previews and depth maps.
void FileDecoder::ChooseStream() {
  for (AVStream* stream : StreamsOf(*container_)) {
    if (IsFootage(*stream) && (stream_ == nullptr || PixelCount(*stream) > PixelCount(*stream_))) stream_ = stream;
  }
  if (stream_ == nullptr) Refuse("has no video track; give the camera's recording");
  for (AVStream* stream : StreamsOf(*container_)) {
    if (stream != stream_) stream->discard = AVDISCARD_ALL;
  }
}

void FileDecoder::OpenCodec() {
  if (const AVCodec* decoder = avcodec_find_decoder(stream_->codecpar->codec_id)) {
    codec_.reset(Allocated(avcodec_alloc_context3(decoder)));
    if (avcodec_parameters_to_context(codec_.get(), stream_->codecpar) < 0) throw std::bad_alloc();
    codec_->pkt_timebase = stream_->time_base;
    codec_->thread_count = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 2U, kMaxThreads));
    codec_->max_pixels = std::int64_t{kMaxSide} * kMaxSide;  // For a stream that grows after its header.
    if (avcodec_open2(codec_.get(), decoder, nullptr) >= 0) return;
  }
  Refuse(fmt::format("has video that FFmpeg cannot decode ({}); convert it to H.264",
                     avcodec_get_name(stream_->codecpar->codec_id)));
}

void FileDecoder::SendNextPacket() {
  // Phones append previews and gain maps to a photo, as further JPEG pictures.
  const bool photo_was_sent = is_photo_ && packet_->data != nullptr;
  for (int failures = 0; failures < kMaxFailuresInARow && !photo_was_sent;) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(container_.get(), packet_.get());
    if (status == AVERROR_EOF) break;
    if (status < 0) {
      if (failures++ == 0) ++damaged_packet_count_;
    } else if (packet_->stream_index == stream_->index && packet_->size > 0) {
      const bool refused = avcodec_send_packet(codec_.get(), packet_.get()) < 0;
      if (refused || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) ++damaged_packet_count_;
      return;
    }
  }
  input_ended_ = true;
  if (avcodec_send_packet(codec_.get(), nullptr) < 0) ++damaged_packet_count_;
}

bool FileDecoder::Decode(AVFrame& frame) {
  for (int failures = 0; failures < kMaxFailuresInARow;) {
    const int status = avcodec_receive_frame(codec_.get(), &frame);
    if (status >= 0) {
      CheckSize(frame.width, frame.height);
      if (frame.decode_error_flags != 0) ++damaged_packet_count_;
      return true;
    }
    if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && input_ended_)) break;
    if (status == AVERROR(EAGAIN)) {
      SendNextPacket();
      failures = 0;
    } else {
      ++damaged_packet_count_;
      ++failures;
    }
  }
  return false;
}

Duration FileDecoder::nominal_duration() const {
  const std::int64_t nanoseconds = stream_->duration > 0
                                       ? av_rescale_q(stream_->duration, stream_->time_base, kNanosecond)
                                       : av_rescale_q(container_->duration, {1, AV_TIME_BASE}, kNanosecond);
  return Duration(std::max<std::int64_t>(nanoseconds, 0));
}

double FileDecoder::nominal_frame_rate() const {
  constexpr double kUsualRate = 30;
  for (const AVRational rate : {av_guess_frame_rate(container_.get(), stream_, nullptr), stream_->avg_frame_rate}) {
    // Variable-rate files may claim the rate of their clock's ticks, 1000 or more.
    if (av_q2d(rate) >= 0.01 && av_q2d(rate) < 1000) return av_q2d(rate);
  }
  return kUsualRate;
}

void FileDecoder::Refuse(std::string_view problem) const {
  throw InputError(fmt::format("The file {} {}.", path_.string(), problem));
}

}  // namespace driftless
