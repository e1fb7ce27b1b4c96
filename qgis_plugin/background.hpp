#pragma once

#include <qgstaskmanager.h>

#include <QPointer>
#include <functional>

namespace fewmap {

/// Runs one of Fewmap's algorithms at a time as a QGIS task, which it cancels when it goes.
class Background final : public QObject {
 public:
  using Done = std::function<void(const QVariantMap& results)>;

  /// `finished` is called after every run, with the message of its failure or with none, and before its own `done`.
  explicit Background(std::function<void(const QString& failure)> finished) : finished_(std::move(finished)) {}
  ~Background() override;

  [[nodiscard]] bool busy() const { return busy_; }
  void run(const QString& command, const QVariantMap& parameters, const Done& done);

 private:
  std::function<void(const QString&)> finished_;
  QPointer<QgsTask> task_;
  bool busy_ = false;
};

}  // namespace fewmap
