#pragma once

#include <filesystem>
#include <iosfwd>
#include <map>
#include <string>

#include "calibration/lens_model.h"

namespace driftless {

// Further keys, for people and other programs. They are not read back.
using FileNotes = std::map<std::string, double>;

// Reads a camera.yml. Throws InputError, also for a lens calibration that has no stage pose.
Camera ReadCamera(const std::filesystem::path& path);
// The same of such a file's text, which messages call `name`.
Camera ParseCamera(const std::string& text, const std::string& name);
// Reads a lens.yml, the lens of a camera.yml, or the result of OpenCV's samples. Throws InputError.
LensModel ReadLens(const std::filesystem::path& path);

void WriteCamera(const Camera& camera, std::ostream& text);
// With the stage pose of the lens's camera.
void WriteCamera(const LensModel& lens, const FileNotes& notes, std::ostream& text);
void WriteLens(const LensModel& lens, const FileNotes& notes, std::ostream& text);

}  // namespace driftless
