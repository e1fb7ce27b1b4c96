#include "training/encoder.hpp"

#include <cpl_http.h>
#include <openssl/sha.h>

#include "geo/files.hpp"
#include "geo/gdal.hpp"
#include "geo/staged_file.hpp"
#include "model/safetensors.hpp"

namespace fewmap {
namespace {

std::string sha256(const std::string& bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string text;
  for (const unsigned char byte : digest) text += formatted("{:02x}", byte);
  return text;
}

std::string cache_folder() {
  if (const char* own = CPLGetConfigOption("FEWMAP_CACHE", nullptr)) return own;
  return join_path(
      CPLGetConfigOption("XDG_CACHE_HOME", join_path(CPLGetConfigOption("HOME", "."), ".cache").c_str()), "fewmap");
}

std::string download(const std::string& address, const Monitor& monitor) {
  const GdalErrors errors;
  const CPLStringList options{"CONNECTTIMEOUT=20", "LOW_SPEED_TIME=60", "LOW_SPEED_LIMIT=1000",
                              "MAX_FILE_SIZE=1000000000"};
  const std::unique_ptr<CPLHTTPResult, decltype(&CPLHTTPDestroyResult)> result(
      CPLHTTPFetchEx(address.c_str(), options.List(), proceed_unless_cancelled, const_cast<Monitor*>(&monitor),
                     nullptr, nullptr),
      CPLHTTPDestroyResult);
  monitor.check();
  if (!result || result->pszErrBuf != nullptr || result->pabyData == nullptr)
    fail("{}", result && result->pszErrBuf != nullptr ? result->pszErrBuf : "no answer");
  return {reinterpret_cast<const char*>(result->pabyData), static_cast<std::size_t>(result->nDataLen)};
}

}  // namespace

std::string fetch_encoder(const EncoderSource& source, const Monitor& monitor) {
  const std::string path = join_path(cache_folder(), source.sha256 + ".safetensors");
  if (exists(path)) {
    if (std::string bytes = read_file(path, kMaxModelBytes); sha256(bytes) == source.sha256) return bytes;
  }
  monitor.log("Downloading the encoder {} to {}", source.name, folder_of(path));
  std::string bytes;
  try {
    bytes = download(source.address, monitor);
    if (sha256(bytes) != source.sha256) fail("its checksum is wrong");
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    fail(
        "Cannot download the encoder {} ({}). Fetch {} by other means and give it as --encoder FILE, or train "
        "without "
        "pretraining, and less well, with --encoder none.",
        source.name, error.what(), source.address);
  }
  save_file(path, bytes);
  return bytes;
}

void apply_encoder(Model& model, const std::string& choice, const Monitor& monitor) {
  model.history.encoder = choice;
  if (choice == "none") return;
  const std::vector<EncoderSource> catalogue = encoder_catalogue();
  const auto known =
      choice.empty() ? catalogue.begin() : std::ranges::find(catalogue, choice, &EncoderSource::name);
  if (known == catalogue.end() && !exists(choice)) {
    fail("--encoder {} is not a file, none, or one of: {}.", choice, listed(catalogue, &EncoderSource::name));
  }
  model.history.encoder = known != catalogue.end() ? known->name : file_name(choice);
  const std::string bytes =
      known != catalogue.end() ? fetch_encoder(*known, monitor) : read_file(choice, kMaxModelBytes);
  try {
    load_encoder(model, decode_safetensors(bytes).tensors);
  } catch (const Error& error) {
    fail("Cannot use {} as an encoder: {}.", model.history.encoder, error.what());
  }
}

}  // namespace fewmap
