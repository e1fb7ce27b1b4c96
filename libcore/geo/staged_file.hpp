#pragma once

#include <string>

namespace fewmap {

/// Makes an output appear whole or not at all. It is written, with any sidecars, in a hidden folder beside its
/// destination; commit() renames it into place, and without that nothing is left.
class StagedFile {
 public:
  explicit StagedFile(std::string destination);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  [[nodiscard]] const std::string& destination() const { return destination_; }
  /// Where to write.
  [[nodiscard]] std::string path() const;
  /// A place for an intermediate file, which commit() leaves behind.
  [[nodiscard]] std::string scratch() const;
  void commit() const;

 private:
  std::string destination_;
  std::string folder_;
};

/// Replaces the file at `path` in one step.
void save_file(const std::string& path, const std::string& bytes);

}  // namespace fewmap
