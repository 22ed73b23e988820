#pragma once

// As much linear algebra as a fit needs, for the kernels, which cannot have Eigen.

#include "cuda/contract/types.h"

namespace driftless {

// No initialisers, which a GPU's shared memory forbids.
template <int kRows, int kColumns>
struct Matrix {
  double at[kRows][kColumns];
};

template <int kRows, int kInner, int kColumns>
DRIFTLESS_FORMULA Matrix<kRows, kColumns> operator*(const Matrix<kRows, kInner>& a, const Matrix<kInner, kColumns>& b) {
  Matrix<kRows, kColumns> product{};
  for (int i = 0; i < kRows; ++i) {
    for (int k = 0; k < kInner; ++k) {
      for (int j = 0; j < kColumns; ++j) product.at[i][j] += a.at[i][k] * b.at[k][j];
    }
  }
  return product;
}

template <int kRows, int kColumns>
DRIFTLESS_FORMULA Matrix<kRows, kColumns> operator+(Matrix<kRows, kColumns> a, const Matrix<kRows, kColumns>& b) {
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) a.at[i][j] += b.at[i][j];
  }
  return a;
}

template <int kRows, int kColumns>
DRIFTLESS_FORMULA Matrix<kRows, kColumns> operator-(Matrix<kRows, kColumns> a, const Matrix<kRows, kColumns>& b) {
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) a.at[i][j] -= b.at[i][j];
  }
  return a;
}

template <int kRows, int kColumns>
DRIFTLESS_FORMULA Matrix<kColumns, kRows> Transposed(const Matrix<kRows, kColumns>& a) {
  Matrix<kColumns, kRows> transposed{};
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) transposed.at[j][i] = a.at[i][j];
  }
  return transposed;
}

// Gauss-Jordan in place. A positive definite matrix needs no search for pivots.
template <int kSide>
DRIFTLESS_FORMULA Matrix<kSide, kSide> InverseOfPositive(Matrix<kSide, kSide> a) {
  for (int pivot = 0; pivot < kSide; ++pivot) {
    const double scale = 1 / a.at[pivot][pivot];
    a.at[pivot][pivot] = 1;
    for (int j = 0; j < kSide; ++j) a.at[pivot][j] *= scale;
    for (int i = 0; i < kSide; ++i) {
      if (i == pivot) continue;
      const double factor = a.at[i][pivot];
      a.at[i][pivot] = 0;
      for (int j = 0; j < kSide; ++j) a.at[i][j] -= factor * a.at[pivot][j];
    }
  }
  return a;
}

}  // namespace driftless
