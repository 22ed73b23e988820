#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "drivers/net/address.h"

struct ssl_ctx_st;

namespace driftless::http {

// Two files in PEM. They may be the same one.
struct CertificateFiles {
  std::filesystem::path certificate, private_key;
  bool are_own = false;  // If so they are made when they are missing, damaged or out of date.
};

// What a server proves itself with.
class Certificate {
 public:
  // An own one is for these names, and this machine's addresses. Throws InputError.
  Certificate(const CertificateFiles& files, const std::vector<std::string>& names, const OnNote& on_note);

  ssl_ctx_st* context() const { return context_.get(); }
  // Its SHA-256, as browsers show it: "AB:CD:...".
  std::string Fingerprint() const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace driftless::http
