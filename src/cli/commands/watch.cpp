#include "cli/commands/watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <memory>
#include <thread>
#include <utility>

#include "base/io/standard_streams.hpp"
#include "cli/commands/batch_run.hpp"
#include "cli/program.hpp"
#include "jobs/failure.hpp"
#include "jobs/inputs/watched_files.hpp"
#include "text/typesetter.hpp"

namespace offstage::cli {
namespace {

using namespace std::chrono_literals;

/// Ctrl-C, or a polite kill. It must be made before any other thread starts.
class Interruption {
 public:
  Interruption() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::promise<void> promise;
    arrival_ = promise.get_future();
    std::thread([signals, promise = std::move(promise)]() mutable {
      int signal = 0;
      sigwait(&signals, &signal);
      promise.set_value();
      // Time for files that are being written to reach their places. A slow picture is not waited for.
      std::this_thread::sleep_for(1s);
      std::_Exit(0);
    }).detach();
  }

  bool comes_within(std::chrono::nanoseconds time) const {
    return arrival_.wait_for(time) == std::future_status::ready;
  }

 private:
  std::shared_future<void> arrival_;
};

/// Waits until files have changed and then rested, so that one save is one change. False if it is interrupted.
bool wait_for_change(jobs::WatchedFiles& files, text::Typesetter& typesetter, const Interruption& interruption) {
  constexpr std::chrono::nanoseconds shortest_pause = 50ms;
  constexpr int max_restless_looks = 10;
  int restless_looks = 0;
  for (auto pause = shortest_pause; !interruption.comes_within(pause);) {
    const auto start = std::chrono::steady_clock::now();
    const bool fonts_have_changed = typesetter.look_for_font_changes();
    const bool has_changed = files.look_for_changes() || fonts_have_changed;
    if (has_changed ? ++restless_looks == max_restless_looks : restless_looks > 0) return true;
    // However many files there are, looking takes a twentieth of a core at most.
    pause = std::max<std::chrono::nanoseconds>(shortest_pause, 20 * (std::chrono::steady_clock::now() - start));
  }
  return false;
}

}  // namespace

void watch(const jobs::RenderRequest& request, const Arguments& arguments, Session& session) {
  std::vector<std::filesystem::path> named = request.variables.files();
  named.insert(named.end(), request.inputs.begin(), request.inputs.end());
  if (request.output.is_stream()) throw bad_input("--watch writes files again and again, so it cannot take -o -");
  jobs::Loader& loader = session.loader(arguments);
  for (const std::filesystem::path& path : named) {
    if (!is_standard_stream(path)) loader.library().root().require(path);
    if (can_be_read_only_once(path)) {
      throw bad_input("--watch needs a file or a folder, and this can be read only once")
          .at({.file = input_label(path)});
    }
  }

  jobs::Workers& workers = session.workers(arguments);
  const Interruption interruption;
  const auto files = std::make_shared<jobs::WatchedFiles>(jobs::FolderSearch{loader.library().root(), request.skipped});
  loader.library().observe([files](const std::filesystem::path& path) { files->note(path); });

  const Reply blank = session.reply();
  do {
    files->forget_all();
    for (const std::filesystem::path& path : request.inputs) files->note(path);
    for (const std::filesystem::path& path : request.variables.files()) files->note_data(path);
    session.reply() = blank;
    if (jobs::Stats* stats = session.stats(arguments)) stats->restart();
    std::vector<Diagnostic> errors;
    try {
      run_and_reply(request.output.format(), arguments, session, [&](const jobs::Progress& progress) {
        return jobs::render_files(request, loader, workers, [&](std::int64_t done, std::int64_t total) {
          if (interruption.comes_within(0s)) throw machine_fault("interrupted");
          progress(done, total);
        });
      });
    } catch (...) {
      errors = jobs::current_error().diagnostics();
    }
    session.report_stats();
    if (interruption.comes_within(0s) || !print_reply(session.reply(), errors)) break;
    if (isatty(STDERR_FILENO) != 0) {
      std::fputs(errors.empty() ? "Drawn." : "Failed.", stderr);
      std::fputs(" Waiting for a change; Ctrl-C ends it.\n", stderr);
    }
  } while (wait_for_change(*files, *loader.library().typesetter(), interruption));
  session.reply() = {};
}

}  // namespace offstage::cli
