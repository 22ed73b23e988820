#include "server/record/take_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <charconv>
#include <mutex>

#include "base/error.h"
#include "base/files.h"
#include "base/line_reader.h"
#include "base/write_faults.h"

namespace driftless {
namespace {

[[noreturn]] void FailToWrite(const std::filesystem::path& path, int error) {
  std::string remedy = RemedyForNoRoom(error).value_or("check the disk and the folder");
  if (error == EEXIST) remedy = "a take is never overwritten, so give another name";
  if (error == EFBIG) remedy = "record shorter takes, or " + remedy;
  if (error == EACCES || error == EROFS) remedy = "record to a folder that the server may write to";
  throw InputError(
      fmt::format("Cannot write {} ({}); {}.", path.string(), std::generic_category().message(error), remedy));
}

class FileSink : public TakeSink {
 public:
  FileSink(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  ~FileSink() override {
    close(descriptor_);
    if (!has_begun_) unlink(path_.c_str());
  }

  void Append(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) FailToWrite(path_, errno);
      bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    has_begun_ = true;
  }

  void Sync() override {
    if (fdatasync(descriptor_) != 0 && errno != EINVAL) FailToWrite(path_, errno);
    std::call_once(folder_sync_, [this] { SyncFolder(); });
  }

 private:
  // So that the file's name outlasts a power cut too. Not every file system can.
  void SyncFolder() const {
    const int folder = open((path_.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
  }

  std::filesystem::path path_;
  int descriptor_;
  bool has_begun_ = false;
  std::once_flag folder_sync_;
};

// Nullopt if the name is taken, even by a link that leads nowhere.
std::optional<TakeFile> TryToCreate(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor >= 0) return TakeFile{path, std::make_shared<FileSink>(path, descriptor)};
  if (errno != EEXIST) FailToWrite(path, errno);
  return std::nullopt;
}

// Or 0. Letter case is ignored, as on the systems that takes are copied to.
unsigned TakeNumberOf(std::string_view file_name, std::string_view prefix) {
  if (!EqualsIgnoringCase(file_name.substr(0, prefix.size()), prefix)) return 0;
  unsigned number = 0;
  const char* end = file_name.data() + file_name.size();
  const char* rest = std::from_chars(file_name.data() + prefix.size(), end, number).ptr;
  return EqualsIgnoringCase({rest, end}, ".mcap") ? number : 0;
}

}  // namespace

TakeFile CreateTakeFile(const std::filesystem::path& path) {
  std::optional<TakeFile> file = TryToCreate(path);
  if (!file) FailToWrite(path, EEXIST);
  return std::move(*file);
}

TakeFile CreateNumberedTakeFile(const std::filesystem::path& folder, std::string_view name) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) FailToWrite(folder, error.value());
  const std::string prefix = (name.empty() ? "take" : AsFileName(name)) + "-";
  long number = 0;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, error))
    number = std::max<long>(number, TakeNumberOf(entry.path().filename().native(), prefix));
  for (;;) {  // Another server may share the folder.
    std::optional<TakeFile> file = TryToCreate(folder / fmt::format("{}{:03}.mcap", prefix, ++number));
    if (file) return std::move(*file);
  }
}

TakeFile CreateNamedTakeFile(const std::filesystem::path& folder, std::string_view name) {
  std::error_code reported_below;
  std::filesystem::create_directories(folder, reported_below);
  std::optional<TakeFile> file;
  if (!name.empty() && !reported_below) file = TryToCreate(folder / (AsFileName(name) + ".mcap"));
  return file ? std::move(*file) : CreateNumberedTakeFile(folder, name);
}

}  // namespace driftless
