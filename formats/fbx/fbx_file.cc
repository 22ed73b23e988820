#include "formats/fbx/fbx_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/files.h"
#include "formats/fbx/record_readers.h"
#include "formats/fbx/scene_reader.h"

namespace driftless {
namespace {

constexpr std::size_t kTellingFbxBytes = 4096;
constexpr std::string_view kFbxMagicWords = kFbxMagic.substr(0, 11);

FbxRecords ReadFbxRecords(const std::filesystem::path& path, std::size_t size, FbxBudget& budget) {
  const std::optional<std::string> bytes = ReadSmallFile(path, size);
  if (!bytes) throw InputError(fmt::format("it cannot be read ({})", std::generic_category().message(errno)));
  if (bytes->empty()) throw InputError("it is empty");
  if (kFbxMagic.starts_with(std::string_view(*bytes).substr(0, kFbxMagic.size()))) return ReadBinaryFbx(*bytes, budget);
  if (bytes->starts_with(kFbxMagicWords)) FailAsDamagedFbx("it is binary, but was saved or sent as text");
  if (StartsAsTextFbx(*bytes)) return ReadTextFbx(*bytes, budget);
  throw InputError("it is not an FBX file");
}

}  // namespace

bool IsFbx(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;  // A look into a pipe would use it up.
  const std::string start = ReadSmallFile(path, kTellingFbxBytes).value_or("");
  return start.starts_with(kFbxMagicWords) || StartsAsTextFbx(start);
}

FbxFile ReadFbx(const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("it cannot be read ({})", error.message()));
  if (size > kLargestSceneFile) throw InputError(fmt::format("it is larger than {} MB", kLargestSceneFile >> 20));
  FbxBudget budget(size);
  auto [version, root] = ReadFbxRecords(path, size, budget);
  if (version != 0 && (version < 6000 || version >= 8000))
    throw InputError(fmt::format("it is of FBX version {:.1f}, and only 6 and 7 are read", version / 1000.0));
  // Nothing else shows that a text file ends too soon, between two of its sections.
  if (!FindChild(root, "Connections")) FailAsCutFbx();
  if (version == 0) FailAsDamagedFbx("it tells no version");

  FbxFile file{.version = version,
               .records = version < kFbxVersion7 ? UpgradeFbx6(std::move(root), budget) : std::move(root)};
  file.path = path;
  ReadFbxScene(file, path, budget);
  return file;
}

}  // namespace driftless
