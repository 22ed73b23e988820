#include "server/console/page/page.h"

#include <array>

#ifdef DRIFTLESS_PAGE_FOLDER

// Defines `symbol` as the file's text. The assembler copies it in far less time than a compiler parses an array.
// clang-format off
#define DRIFTLESS_EMBED(symbol, file)                      \
  asm(".pushsection .rodata\n"                             \
      ".globl " #symbol "\n"                               \
      ".hidden " #symbol "\n"                              \
      #symbol ":\n"                                        \
      ".incbin \"" DRIFTLESS_PAGE_FOLDER "/" file "\"\n"   \
      ".byte 0\n"                                          \
      ".popsection");                                      \
  extern "C" const char symbol[] /* NOLINT(bugprone-macro-parentheses): it is a name. */
// clang-format on

DRIFTLESS_EMBED(kDriftlessPageHtml, "index.html");
DRIFTLESS_EMBED(kDriftlessPageScript, "console.js");
DRIFTLESS_EMBED(kDriftlessPageStyle, "console.css");
DRIFTLESS_EMBED(kDriftlessCameraHtml, "camera.html");
DRIFTLESS_EMBED(kDriftlessCameraScript, "camera.js");
DRIFTLESS_EMBED(kDriftlessCameraStyle, "camera.css");
DRIFTLESS_EMBED(kDriftlessPageIcon, "icon.svg");
DRIFTLESS_EMBED(kDriftlessPageLicences, "licences.txt");

#endif

namespace driftless::console {

std::span<const PageFile> PageFiles() {
#ifdef DRIFTLESS_PAGE_FOLDER
  static const std::array files = {
      PageFile{"index.html", "text/html; charset=utf-8", kDriftlessPageHtml},
      PageFile{"console.js", "text/javascript; charset=utf-8", kDriftlessPageScript},
      PageFile{"console.css", "text/css; charset=utf-8", kDriftlessPageStyle},
      PageFile{"camera.html", "text/html; charset=utf-8", kDriftlessCameraHtml},
      PageFile{"camera.js", "text/javascript; charset=utf-8", kDriftlessCameraScript},
      PageFile{"camera.css", "text/css; charset=utf-8", kDriftlessCameraStyle},
      PageFile{"icon.svg", "image/svg+xml", kDriftlessPageIcon},
      PageFile{"licences.txt", "text/plain; charset=utf-8", kDriftlessPageLicences},
  };
  return files;
#else
  return {};
#endif
}

}  // namespace driftless::console
