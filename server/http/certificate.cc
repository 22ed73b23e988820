#include "server/http/certificate.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <cstring>
#include <ostream>

#include "base/error.h"
#include "base/output_file.h"
#include "drivers/net/own_addresses.h"

namespace driftless::http {
namespace {

namespace fs = std::filesystem;

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

// The first error is the cause.
std::string TakeOpenSslError() {
  const unsigned long error = ERR_get_error();
  const char* reason = ERR_SYSTEM_ERROR(error) ? std::strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
  ERR_clear_error();
  return reason != nullptr ? reason : "it is not PEM";
}

void LoadFiles(const CertificateFiles& files, SSL_CTX* context) {
  if (SSL_CTX_use_certificate_chain_file(context, files.certificate.c_str()) != 1) {
    throw InputError(
        fmt::format("console.certificate {} cannot be used ({}); give a certificate in PEM, followed by its chain.",
                    files.certificate.string(), TakeOpenSslError()));
  }
  if (SSL_CTX_use_PrivateKey_file(context, files.private_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    throw InputError(fmt::format(
        "console.private_key {} cannot be used ({}); give the certificate's own key in PEM, with no password.",
        files.private_key.string(), TakeOpenSslError()));
  }
}

bool HasEnded(SSL_CTX* context) {
  return X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context))) <= 0;
}

std::string AlternativeNames(const std::vector<std::string>& names) {
  std::vector<std::string> entries = {"IP:127.0.0.1", "IP:::1"};
  for (const std::string& name : names) {
    if (!name.empty() && name.find_first_of(":, ") == std::string::npos) entries.push_back("DNS:" + name);
  }
  for (const std::string& number : NetworkAddresses()) entries.push_back("IP:" + number);
  return fmt::format("{}", fmt::join(entries, ","));
}

void MakeOwn(const std::vector<std::string>& names, SSL_CTX* context) {
  constexpr long kDayS = 86400, kLifeDays = 820;  // Apple's systems take none for more than 825.
  const Owned<EVP_PKEY> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const Owned<X509> made(X509_new(), X509_free);
  const Owned<BIGNUM> serial(BN_new(), BN_free);
  X509_set_version(made.get(), X509_VERSION_3);
  BN_rand(serial.get(), 120, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY);
  BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(made.get()));
  X509_gmtime_adj(X509_getm_notBefore(made.get()), -kDayS);
  X509_gmtime_adj(X509_getm_notAfter(made.get()), kLifeDays * kDayS);
  X509_NAME* subject = X509_get_subject_name(made.get());
  X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC, reinterpret_cast<const unsigned char*>("Driftless"), -1, -1,
                             0);
  X509_set_issuer_name(made.get(), subject);
  X509_set_pubkey(made.get(), key.get());
  // It is no authority, so a browser that trusts it trusts no other site for that.
  for (const auto& [kind, value] : {std::pair<int, std::string>(NID_basic_constraints, "critical,CA:FALSE"),
                                    {NID_ext_key_usage, "serverAuth"},
                                    {NID_subject_alt_name, AlternativeNames(names)}}) {
    const Owned<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str()),
                                          X509_EXTENSION_free);
    if (extension) X509_add_ext(made.get(), extension.get(), -1);
  }
  if (X509_sign(made.get(), key.get(), EVP_sha256()) == 0 ||
      SSL_CTX_use_cert_and_key(context, made.get(), key.get(), nullptr, 1) != 1)
    throw InputError(fmt::format("No certificate can be made ({}); give console.certificate.", TakeOpenSslError()));
}

void WritePem(OutputFile& file, const std::function<void(BIO*)>& write) {
  const Owned<BIO> memory(BIO_new(BIO_s_mem()), BIO_free_all);
  write(memory.get());
  char* text = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &text);
  file.Write([&](std::ostream& out) { out.write(text, size); });
}

void SaveFiles(const CertificateFiles& files, SSL_CTX* context) {
  std::error_code error;
  fs::create_directories(files.certificate.parent_path(), error);
  fs::remove(files.private_key, error);  // Or the new one would get its permissions.
  OutputFile key(files.private_key), certificate(files.certificate);
  fs::permissions(key.temporary_path(), fs::perms::owner_read | fs::perms::owner_write, error);
  if (error) throw InputError(fmt::format("{} cannot be kept from other users.", files.private_key.string()));
  WritePem(key, [&](BIO* out) {
    PEM_write_bio_PrivateKey(out, SSL_CTX_get0_privatekey(context), nullptr, nullptr, 0, nullptr, nullptr);
  });
  WritePem(certificate, [&](BIO* out) { PEM_write_bio_X509(out, SSL_CTX_get0_certificate(context)); });
  key.Commit();
  certificate.Commit();
}

}  // namespace

Certificate::Certificate(const CertificateFiles& files, const std::vector<std::string>& names, const OnNote& on_note)
    : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  const auto note = [&](const std::string& sentence) { on_note ? on_note(sentence) : void(); };
  SSL_CTX_set_min_proto_version(context(), TLS1_2_VERSION);
  SSL_CTX_set_options(context(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_default_passwd_cb(context(), [](char*, int, int, void*) { return -1; });  // Or it asks at the terminal.
  try {
    LoadFiles(files, context());
    if (!HasEnded(context())) return;
    if (!files.are_own)
      note(fmt::format("{} is out of date, so browsers will warn of it; renew it.", files.certificate.string()));
  } catch (const InputError&) {
    if (!files.are_own) throw;
  }
  if (!files.are_own) return;
  MakeOwn(names, context());
  try {
    SaveFiles(files, context());
  } catch (const InputError& error) {
    note(fmt::format("The certificate will be another at each start. {}", error.what()));
  }
}

std::string Certificate::Fingerprint() const {
  std::array<unsigned char, 32> digest{};
  X509_digest(SSL_CTX_get0_certificate(context()), EVP_sha256(), digest.data(), nullptr);
  return fmt::format("{:02X}", fmt::join(digest, ":"));
}

}  // namespace driftless::http
