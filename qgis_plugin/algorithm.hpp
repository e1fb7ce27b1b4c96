#pragma once

#include <gdalalgorithm.h>
#include <qgsprocessingalgorithm.h>

#include "layers.hpp"

namespace fewmap {

/// One command as a Processing algorithm, which runs it in a child process.
class Algorithm final : public QgsProcessingAlgorithm {
 public:
  /// `words` name the command, such as "train" and "change". Only its declaration is used.
  Algorithm(std::shared_ptr<const GDALAlgorithm> command, QStringList words)
      : command_(std::move(command)), words_(std::move(words)) {}

  [[nodiscard]] QString name() const override { return words_.join('_'); }
  [[nodiscard]] QString displayName() const override;
  [[nodiscard]] QString shortDescription() const override {
    return QString::fromStdString(command_->GetDescription());
  }
  [[nodiscard]] QString shortHelpString() const override;
  [[nodiscard]] QStringList tags() const override { return words_; }
  [[nodiscard]] QString group() const override;
  [[nodiscard]] QString groupId() const override;
  [[nodiscard]] QIcon icon() const override { return QIcon(svgIconPath()); }
  [[nodiscard]] QString svgIconPath() const override;

 private:
  [[nodiscard]] Algorithm* createInstance() const override { return new Algorithm(command_, words_); }
  void initAlgorithm(const QVariantMap& configuration) override;
  bool prepareAlgorithm(const QVariantMap& parameters, QgsProcessingContext& context,
                        QgsProcessingFeedback* feedback) override;
  QVariantMap processAlgorithm(const QVariantMap& parameters, QgsProcessingContext& context,
                               QgsProcessingFeedback* feedback) override;

  /// The text of an option that is not a layer; empty when it is not set.
  QString option_text(const GDALAlgorithmArg& argument, const QVariantMap& parameters,
                      QgsProcessingContext& context) const;

  std::shared_ptr<const GDALAlgorithm> command_;
  QStringList words_;
  /// By argument name. The first is the image on whose grid the output lies.
  std::vector<std::pair<QString, InputLayer>> inputs_;
};

}  // namespace fewmap
