#include "server/console/takes/take_files.h"

#include <unistd.h>

#include <set>

#include "base/output_file.h"
#include "formats/takes/take_reader.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

Json ReadFacts(const TakeEntry& take) {
  Json facts = UnreadFacts(take);
  facts["is_read"] = true;
  try {
    const TakeReader reader(take.path);
    const TakeSummary& summary = reader.summary();
    if (!summary.header.name.empty()) facts["name"] = summary.header.name;
    if (summary.format_version > 0) facts["started"] = UtcText(summary.header.started);
    facts["notes"] = summary.header.notes;
    facts["duration"] = Rounded(ToSeconds(summary.duration), 2);
    facts["camera_frames"] = summary.CountFrames();
    for (const ActorSummary& actor : summary.actors) facts["actors"].push_back(actor.actor.name);
    for (const std::string& loss : summary.losses) facts["losses"].push_back(AsSentence(loss));
  } catch (const std::exception& error) {
    facts["error"] = error.what();
  }
  return facts;
}

}  // namespace

std::vector<TakeEntry> ListTakeFiles(const fs::path& folder) {
  std::vector<TakeEntry> takes;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    const fs::path& path = entry.path();
    if (LowerCaseExtension(path) != ".mcap" || path.filename().string().starts_with('.')) continue;
    if (!fs::is_regular_file(entry.symlink_status(missing))) continue;
    TakeEntry take{AsUtf8(path.stem().string()), path, entry.file_size(missing), entry.last_write_time(missing)};
    if (!missing) takes.push_back(std::move(take));
  }
  std::ranges::sort(takes, std::greater(), [](const TakeEntry& take) { return std::tie(take.modified, take.id); });
  return takes;
}

Json UnreadFacts(const TakeEntry& take) {
  return {{"id", take.id},
          {"name", take.id},
          {"notes", ""},
          {"started", UtcText(std::chrono::file_clock::to_sys(take.modified))},
          {"duration", 0},
          {"bytes", take.bytes},
          {"actors", Json::array()},
          {"camera_frames", 0},
          {"is_recording", false},
          {"is_read", false},
          {"losses", Json::array()},
          {"error", nullptr}};
}

TakeFactsCache::TakeFactsCache() : thread_([this](const std::stop_token& stop) { Run(stop); }) {}

std::vector<Json> TakeFactsCache::FactsOf(const std::vector<TakeEntry>& takes, Duration patience) {
  std::unique_lock lock(mutex_);
  for (const TakeEntry& take : takes) {
    if (Known& known = known_[take.path]; known.take != take) known = {take};
  }
  changed_.notify_all();
  const auto is_awaited = [&](const TakeEntry& take) { return known_.contains(take.path) && !known_[take.path].facts; };
  changed_.wait_for(lock, patience, [&] { return std::ranges::none_of(takes, is_awaited); });
  std::vector<Json> facts;
  for (const TakeEntry& take : takes) {
    const auto known = known_.find(take.path);
    facts.push_back(known != known_.end() && known->second.facts ? *known->second.facts : UnreadFacts(take));
  }
  return facts;
}

void TakeFactsCache::ForgetAllBut(const std::vector<TakeEntry>& takes) {
  std::set<fs::path> kept;
  for (const TakeEntry& take : takes) kept.insert(take.path);
  const std::scoped_lock lock(mutex_);
  std::erase_if(known_, [&](const auto& entry) { return !kept.contains(entry.first); });
}

void TakeFactsCache::Run(const std::stop_token& stop) {
  constexpr int kReadingNiceness = 10;
  std::ignore = nice(kReadingNiceness);
  std::unique_lock lock(mutex_);
  std::optional<TakeEntry> newest;
  const auto finds_unread = [&] {
    newest.reset();
    for (const auto& [path, known] : known_) {
      if (!known.facts && (!newest || known.take.modified > newest->modified)) newest = known.take;
    }
    return newest.has_value();
  };
  while (changed_.wait(lock, stop, finds_unread) && !stop.stop_requested()) {
    lock.unlock();
    Json facts = ReadFacts(*newest);
    lock.lock();
    const auto known = known_.find(newest->path);
    if (known != known_.end() && known->second.take == *newest) known->second.facts = std::move(facts);
    changed_.notify_all();
  }
}

}  // namespace driftless::console
