target_sources(driftless_calibration PRIVATE
  canvas.cc
  guide.cc
  legends.cc
  pattern.cc
  pdf.cc
  png.cc
  ruler.cc
  seams.cc
  sheets.cc)
target_link_libraries(driftless_calibration PRIVATE PkgConfig::CAIRO PNG::PNG)
