#include "server/console/serve.h"

#include <fmt/core.h>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <csignal>

#include "motion/error.h"
#include "motion/line_reader.h"
#include "motion/output_file.h"
#include "server/live/live_server.h"
#include "server/live/station.h"

namespace driftless {
namespace {

// Writes on a thread of its own, and drops old lines rather than wait for a terminal that has been paused.
class ErrorStreamLog {
 public:
  explicit ErrorStreamLog(const std::string& level) {
    logger_->set_level(spdlog::level::from_str(level));
    logger_->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
  }

  void Write(LogLevel level, const std::string& sentence) const {
    constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    logger_->log(kLevels[static_cast<int>(level)], Printable(sentence));
  }

 private:
  static constexpr std::size_t kQueuedLines = 1024;

  std::shared_ptr<spdlog::details::thread_pool> writer_ =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
  std::shared_ptr<spdlog::logger> logger_ =
      std::make_shared<spdlog::async_logger>("driftless", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(),
                                             writer_, spdlog::async_overflow_policy::overrun_oldest);
};

}  // namespace

void Serve(const ServeOptions& options) {
  if (!options.record.empty() && LowerCaseExtension(options.record) != ".mcap") {
    throw UsageError(fmt::format("--record {} names no take; end it in .mcap.", Printable(options.record.string())));
  }
  const ServerConfig config = ReadConfig(options.config);
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files ends only the take.
  const ErrorStreamLog log(config.log_level);
  EventLoop loop;
  std::optional<Station> station;
  loop.StopOnSignals();
  loop.OnSignal(SIGUSR1, [&] { station->server()->CaptureBackground(); });
  loop.OnSignal(SIGUSR2, [&] {
    if (!station->server()->StopRecording()) station->server()->StartRecording();
  });

  station.emplace(
      config, loop, [&log](LogLevel level, const std::string& sentence) { log.Write(level, sentence); },
      options.record);
  if (station->server() == nullptr) throw InputError(station->snapshot()->failure);
  if (options.captures_background) station->server()->CaptureBackground();
  log.Write(LogLevel::kInfo, "Running; stop with Ctrl-C.");
  loop.Run();
  const std::string summary = station->server()->Summary();
  station.reset();  // Closes the take.
  log.Write(LogLevel::kInfo, "Stopped. " + summary);
}

}  // namespace driftless
