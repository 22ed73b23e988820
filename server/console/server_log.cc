#include "server/console/server_log.h"

#include <spdlog/sinks/stdout_color_sinks.h>

#include "base/line_reader.h"

namespace driftless::console {

ServerLog::ServerLog(const std::string& level) {
  const auto terminal = std::make_shared<spdlog::sinks::stderr_color_sink_mt>();
  terminal->set_level(spdlog::level::from_str(level));
  terminal->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
  kept_->set_level(spdlog::level::info);
  logger_ = std::make_shared<spdlog::async_logger>("driftless", spdlog::sinks_init_list{kept_, terminal}, writer_,
                                                   spdlog::async_overflow_policy::overrun_oldest);
  logger_->set_level(std::min(terminal->level(), kept_->level()));
}

void ServerLog::Write(LogLevel level, const std::string& sentence) const {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  logger_->log(kLevels[static_cast<int>(level)], Printable(sentence));
}

Json ServerLog::LastLines() const {
  const auto text = [](spdlog::string_view_t view) { return std::string(view.begin(), view.end()); };
  Json lines = Json::array();
  for (const spdlog::details::log_msg_buffer& line : kept_->last_raw()) {
    lines.push_back({{"time", UtcText(line.time)},
                     {"level", text(spdlog::level::to_string_view(line.level))},
                     {"text", text(line.payload)}});
  }
  return {{"lines", lines}};
}

}  // namespace driftless::console
