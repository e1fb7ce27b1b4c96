#include "child.hpp"

#include <qgsexception.h>

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>

namespace fewmap {
namespace {

/// A child that has not cleaned up this long after being asked to stop is killed.
constexpr int kGraceMilliseconds = 1500;
/// QGIS also logs each status, so one stage's is renewed only this often.
constexpr int kStatusMilliseconds = 15000;

/// Sorts the child's standard error into progress, log and the message of its failure.
class Listener {
 public:
  explicit Listener(QgsProcessingFeedback& feedback) : feedback_(feedback) {}

  void take(const QString& line) {
    static const QRegularExpression error_mark("^ERROR \\d+: ");
    const QJsonObject event = QJsonDocument::fromJson(line.toUtf8()).object();
    if (event.contains("log")) {
      feedback_.pushInfo(event["log"].toString());
    } else if (event.contains("done")) {
      feedback_.setProgress(100 * event["done"].toDouble());
      show_status(event["stage"].toString(), event["detail"].toString());
    } else if (!error.isEmpty() || line.contains(error_mark)) {
      error += QString(line).remove(error_mark) + '\n';
    } else {
      feedback_.pushInfo(line);
    }
  }

  QString error;

 private:
  void show_status(const QString& stage, const QString& detail) {
    if (stage == stage_ && (detail.isEmpty() || !shown_.hasExpired(kStatusMilliseconds))) return;
    stage_ = stage;
    shown_.start();
    feedback_.setProgressText(detail.isEmpty() ? stage : stage + ", " + detail);
  }

  QgsProcessingFeedback& feedback_;
  QString stage_;
  QElapsedTimer shown_;
};

}  // namespace

QString run_child(const QString& program, const QStringList& arguments, QgsProcessingFeedback& feedback) {
  const QString cancelled = QObject::tr("Cancelled.");
  if (feedback.isCanceled()) throw QgsProcessingException(cancelled);
  QProcess child;
  child.setReadChannel(QProcess::StandardError);
  child.start(program, arguments + QStringList{"--config", "FEWMAP_PROGRESS=YES"}, QIODevice::ReadOnly);
  if (!child.waitForStarted()) {
    throw QgsProcessingException(
        QObject::tr("Cannot start %1. Install Fewmap again with make install.").arg(program));
  }
  Listener listener(feedback);
  for (bool running = true; running;) {
    child.waitForFinished(50);
    if (feedback.isCanceled()) {
      child.terminate();
      if (!child.waitForFinished(kGraceMilliseconds)) child.kill();
      child.waitForFinished();
      throw QgsProcessingException(cancelled);
    }
    running = child.state() != QProcess::NotRunning;
    while (child.canReadLine()) listener.take(QString::fromUtf8(child.readLine()).chopped(1));
  }
  if (child.exitStatus() == QProcess::CrashExit) {
    throw QgsProcessingException(
        QObject::tr("fewmap crashed or was killed, perhaps for lack of memory. No output was replaced."));
  }
  if (child.exitCode() != 0) {
    throw QgsProcessingException(listener.error.isEmpty()
                                     ? QObject::tr("fewmap failed with status %1.").arg(child.exitCode())
                                     : listener.error.trimmed());
  }
  return QString::fromUtf8(child.readAllStandardOutput());
}

}  // namespace fewmap
