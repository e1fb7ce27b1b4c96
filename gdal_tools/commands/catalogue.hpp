#pragma once

#include <memory>

class GDALAlgorithm;

/// Each makes a new command, which the file of its name in this folder defines.
namespace fewmap {

std::unique_ptr<GDALAlgorithm> change_command();
std::unique_ptr<GDALAlgorithm> segment_command();
std::unique_ptr<GDALAlgorithm> train_change_command();
std::unique_ptr<GDALAlgorithm> train_segment_command();
std::unique_ptr<GDALAlgorithm> adapt_command();
std::unique_ptr<GDALAlgorithm> translate_command();
std::unique_ptr<GDALAlgorithm> refine_command();
std::unique_ptr<GDALAlgorithm> suggest_command();
std::unique_ptr<GDALAlgorithm> transitions_command();
std::unique_ptr<GDALAlgorithm> export_command();
std::unique_ptr<GDALAlgorithm> reflectance_command();
std::unique_ptr<GDALAlgorithm> composite_command();
std::unique_ptr<GDALAlgorithm> align_command();
std::unique_ptr<GDALAlgorithm> normalize_command();
std::unique_ptr<GDALAlgorithm> evaluate_command();
std::unique_ptr<GDALAlgorithm> info_command();

}  // namespace fewmap
