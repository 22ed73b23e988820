#include <png.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <sstream>
#include <stdexcept>

#include "calibration/board/aruco.h"
#include "calibration/print/legends.h"
#include "calibration/print/print.h"

namespace driftless {
namespace print {
namespace {

constexpr double kAmplePixelsPerMm = 400 / kMmPerInch;

bool IsWhole(double value) { return std::abs(value - std::round(value)) < 1e-6; }

// Gives up as much as a quarter of the resolution if that puts the markers' cells on whole pixels too.
int PixelsPerSquare(const Board& board, const Rect& page) {
  // Each of the two margins is rounded up to a whole pixel.
  const double per_mm = std::min(kAmplePixelsPerMm, (kMaxPngSidePx - 2) / std::max(page.width(), page.height()));
  const int most = static_cast<int>(per_mm * 1000 * board.square_m);
  const int cells = MarkerDictionary(board.dictionary).cells_per_side();
  for (int square = most; square >= most * 3 / 4; --square) {
    const double marker = square * board.marker_m / board.square_m;
    if (IsWhole(marker / cells) && IsWhole((square - marker) / 2)) return square;
  }
  return most;
}

void Append(png_structp png, png_bytep data, std::size_t size) {
  if (!static_cast<std::ostringstream*>(png_get_io_ptr(png))->write(reinterpret_cast<const char*>(data), size)) {
    png_error(png, "out of memory");
  }
}

// cairo's own writer cannot record a resolution. libpng fails by longjmp, so nothing here may have a destructor.
bool Encode(png_structp png, png_infop info, cairo_surface_t* ink, png_uint_32 pixels_per_m,
            std::ostringstream& bytes) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  const int height = cairo_image_surface_get_height(ink);
  png_set_write_fn(png, &bytes, Append, [](png_structp) {});
  png_set_IHDR(png, info, cairo_image_surface_get_width(ink), height, 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_pHYs(png, info, pixels_per_m, pixels_per_m, PNG_RESOLUTION_METER);
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);  // Most rows repeat the one above.
  png_write_info(png, info);
  png_set_invert_mono(png);  // Full ink is black.
  for (int y = 0; y < height; ++y) {
    png_write_row(png, cairo_image_surface_get_data(ink) + y * cairo_image_surface_get_stride(ink));
  }
  png_write_end(png, info);
  return true;
}

void WritePng(cairo_surface_t* ink, png_uint_32 pixels_per_m, std::ostream& out) {
  cairo_surface_flush(ink);
  std::ostringstream bytes;  // The caller's stream may throw, and no exception may pass through libpng.
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const bool encoded = info != nullptr && Encode(png, info, ink, pixels_per_m, bytes);
  png_destroy_write_struct(&png, &info);
  if (!encoded) throw std::runtime_error("The board could not be encoded as a PNG; write it as a PDF instead.");
  out << bytes.view();
}

}  // namespace
}  // namespace print

double WriteBoardPng(const Board& board, std::ostream& png) {
  CheckBoard(board);
  const print::Rect page = print::PrintBounds(board).GrownBy(print::kUnprintable);
  const int square_px = print::PixelsPerSquare(board, page);
  const double per_mm = square_px / (1000 * board.square_m);
  const int left_px = static_cast<int>(std::ceil(-page.left * per_mm));
  const int top_px = static_cast<int>(std::ceil(-page.top * per_mm));
  const print::Surface ink(cairo_image_surface_create(CAIRO_FORMAT_A8, board.columns * square_px + 2 * left_px,
                                                      board.rows * square_px + 2 * top_px),
                           cairo_surface_destroy);
  print::DrawPrint(print::Canvas(ink.get(), per_mm).MovedTo({left_px / per_mm, top_px / per_mm}), board);
  print::WritePng(ink.get(), std::lround(1000 * per_mm), png);
  return per_mm * print::kMmPerInch;
}

}  // namespace driftless
