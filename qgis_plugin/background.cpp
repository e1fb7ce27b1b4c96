#include "background.hpp"

#include <qgsapplication.h>
#include <qgsprocessingalgrunnertask.h>
#include <qgsprocessingcontext.h>
#include <qgsprocessingfeedback.h>
#include <qgsprocessingregistry.h>

namespace fewmap {
namespace {

/// What a task refers to, and so must live as long as it does.
struct Surroundings final : QgsProcessingFeedback {
  void reportError(const QString& message, bool /*fatal*/) override {
    if (failure.isEmpty()) failure = message;
  }
  QgsProcessingContext context;
  QString failure;
};

}  // namespace

Background::~Background() {
  if (!task_.isNull()) task_->cancel();
}

void Background::run(const QString& command, const QVariantMap& parameters, const Done& done) {
  auto* surroundings = new Surroundings;
  surroundings->context.setProject(QgsProject::instance());
  auto* task =
      new QgsProcessingAlgRunnerTask(QgsApplication::processingRegistry()->algorithmById("fewmap:" + command),
                                     parameters, surroundings->context, surroundings);
  surroundings->setParent(task);
  connect(task, &QgsProcessingAlgRunnerTask::executed, this, [=, this](bool succeeded, const QVariantMap& results) {
    busy_ = false;
    const QString failure = surroundings->failure.isEmpty() ? tr("Cancelled.") : surroundings->failure;
    finished_(succeeded ? QString() : failure);
    if (succeeded) done(results);
  });
  busy_ = true;
  task_ = task;
  QgsApplication::taskManager()->addTask(task);
}

}  // namespace fewmap
