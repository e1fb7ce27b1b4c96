#include "training/encoder.hpp"

#include <cpl_conv.h>
#include <gmock/gmock.h>

#include "geo/files.hpp"

namespace fewmap {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// GDAL serves files in memory in place of a web server.
struct Download : testing::Test {
  ~Download() override { VSIRmdirRecursive("/vsimem/download"); }

  [[nodiscard]] std::string fetch() const { return fetch_encoder(source, {}); }

  CPLConfigOptionSetter mock{"CPL_CURL_ENABLE_VSIMEM", "YES", false};
  CPLConfigOptionSetter cache{"FEWMAP_CACHE", "/vsimem/download/cache", false};
  EncoderSource source{"abc", "/vsimem/download/file",
                       "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"};
};

TEST_F(Download, IsCachedAndADamagedCacheIsReplaced) {
  write_file(source.address, "abc");
  EXPECT_EQ(fetch(), "abc");
  write_file(list_folder("/vsimem/download/cache").at(0), "ab");
  EXPECT_EQ(fetch(), "abc");
  VSIUnlink(source.address.c_str());
  EXPECT_EQ(fetch(), "abc");
}

TEST_F(Download, AFailureSaysWhatToDoAndCachesNothing) {
  EXPECT_THAT([&] { return fetch(); },
              ThrowsMessage<Error>(AllOf(HasSubstr("--encoder FILE"), HasSubstr("--encoder none"))));
  write_file(source.address, "abd");
  EXPECT_THAT([&] { return fetch(); }, ThrowsMessage<Error>(HasSubstr("checksum")));
  EXPECT_TRUE(list_folder("/vsimem/download/cache").empty());
}

}  // namespace
}  // namespace fewmap
