// The kernels' own source, compiled for the CPU against emulator/cuda_runtime.h.
#include "cuda/kernels/launches.cu"
