#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "assets/pictures/picture.hpp"
#include "base/io/standard_streams.hpp"
#include "base/limits.hpp"
#include "base/strings/base64.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/commands/line_reader.hpp"
#include "cli/commands/serve_request.hpp"
#include "cli/output/pair_report.hpp"
#include "cli/session.hpp"
#include "jobs/failure.hpp"
#include "jobs/serve/dispatcher.hpp"
#include "jobs/serve/request_order.hpp"
#include "spec/json.hpp"

namespace offstage::cli {
namespace {

using Turn = jobs::RequestOrder::Turn;

struct Answer {
  spec::Value result = spec::Value::object();
  std::vector<Error> errors;
  std::vector<Diagnostic> warnings;
};

std::string reply_line(std::string_view id, const Answer& answer) {
  spec::Value reply = spec::Value::object({{"ok", answer.errors.empty()}});
  for (const spec::Member& member : answer.result.members()) reply.set(member.key, member.value);
  if (!answer.errors.empty()) {
    const Error error = jobs::joined(answer.errors);
    reply.set("error", error.what());
    reply.set("status", static_cast<int>(error.fault()));
    reply.set("errors", spec::diagnostics_json(error.diagnostics()));
  }
  if (!answer.warnings.empty()) reply.set("warnings", spec::diagnostics_json(answer.warnings));
  return fmt::format("{{\"id\":{},{}\n", id, spec::write_json(reply).substr(1));
}

/// A pipe would hold a worker for ever, or swallow the requests that follow.
void require_file(const std::filesystem::path& path, const ReadRoot& root) {
  if (!is_standard_stream(path)) root.require(path);
  if (can_be_read_only_once(path))
    throw bad_input("a request's input must be a file, or lie in the request").at({.file = input_label(path)});
}

class Server {
 public:
  Server(const Arguments& arguments, Session& session)
      : encoding_(read_encoding(arguments)),
        is_strict_(arguments.has("--strict")),
        loader_(session.loader(arguments)),
        dispatcher_(session.workers(arguments)) {}

  void serve() {
    LineReader lines(limits::request_bytes + 1);
    while (std::optional<std::string> line = lines.next()) {
      if (line->size() <= limits::request_bytes && trimmed(*line).empty()) continue;
      dispatcher_.submit([this, line = std::move(*line), turn = std::make_shared<Turn>(order_)](jobs::Workers& own) {
        answer(line, *turn, own);
      });
    }
    dispatcher_.finish();
  }

 private:
  void answer(std::string_view line, Turn& turn, jobs::Workers& own) {
    ServeRequest request = parse_request(line, encoding_);
    Answer answer;
    try {
      if (request.error) answer.errors.push_back(*request.error);
      if (request.draw) answer = draw(std::move(*request.draw), turn, own);
      if (request.diff) answer = compare(std::move(*request.diff), turn);
    } catch (...) {
      answer.errors.push_back(jobs::current_error());
    }
    const std::string reply = reply_line(request.id, answer);
    const std::lock_guard lock(output_mutex_);
    write_standard_output(as_bytes(reply));
  }

  Answer draw(DrawRequest asked, Turn& turn, jobs::Workers& own) {
    if (is_strict_ && !asked.warnings.empty()) throw Error(Fault::input, std::move(asked.warnings));
    jobs::RenderRequest& request = asked.render;
    request.is_strict = is_strict_;
    jobs::Loader loader(loader_, request.inputs.empty() ? "." : request.inputs.front());
    for (const std::filesystem::path& path : request.inputs) require_file(path, loader.library().root());
    if (asked.upload) {
      request.inline_picture = open_upload(*asked.upload, loader);
      request.inline_picture_file = std::make_shared<const Bytes>(std::move(*asked.upload));
    }

    Bytes file;
    const bool gives_bytes = request.lists_pictures = request.output.is_stream();
    request.stream = [&file](ByteView piece) { file.insert(file.end(), piece.begin(), piece.end()); };
    jobs::RenderReport report = turn.render(std::move(request), loader, own);
    Answer answer{.errors = std::move(report.errors), .warnings = std::move(asked.warnings)};
    answer.warnings.insert(answer.warnings.end(), report.warnings.begin(), report.warnings.end());
    if (!gives_bytes && !report.written.empty())
      answer.result.set("written", spec::Value::array({report.written.begin(), report.written.end()}));
    if (gives_bytes && answer.errors.empty() && !report.pictures.empty()) {
      const auto [width, height] = report.pictures.front().size;
      answer.result.set("width", width).set("height", height).set("data", to_base64(file));
    }
    return answer;
  }

  static image::SharedPicture open_upload(Bytes file, jobs::Loader& loader) {
    const Place place{.file = "request"};
    try {
      return assets::embedded_picture(loader.library(), std::move(file), {}, place);
    } catch (const Error& error) {
      throw error.at(place);
    }
  }

  Answer compare(DiffRequest request, Turn& turn) {
    std::vector<std::filesystem::path> files;
    if (!request.pair.expected_bytes) files.push_back(request.pair.expected);
    if (!request.pair.actual_bytes) files.push_back(request.pair.actual);
    if (!request.mask.empty()) files.push_back(request.mask);
    golden::DiffOptions options{std::move(request.tolerance), loader_.library().options()};
    for (const std::filesystem::path& path : files) {
      options.reading.root = options.reading.root.with_project_of(path);
      require_file(path, options.reading.root);
    }
    turn.await(std::move(files));
    if (!request.mask.empty())
      options.tolerance.mask =
          std::make_shared<const image::StraightBitmap>(golden::read_mask(request.mask, options.reading));
    golden::PairResult result = golden::compare_pair(request.pair, options, std::nullopt);
    if (result.test.error) throw Error(*result.test.error);
    if (is_strict_ && !result.warnings.empty()) throw Error(Fault::input, std::move(result.warnings));
    return {.result = pair_report(result.test), .warnings = std::move(result.warnings)};
  }

  image::EncodeOptions encoding_;
  bool is_strict_;
  jobs::Loader& loader_;
  jobs::RequestOrder order_;
  std::mutex output_mutex_;
  jobs::Dispatcher dispatcher_;  ///< Last, as its jobs use the rest.
};

/// A client that was killed must not leave a long animation drawing.
void exit_when_replies_go_unread() {
  std::thread([] {
    pollfd replies{STDOUT_FILENO, 0, 0};  // With no events asked for, only a hang-up is told.
    while (poll(&replies, 1, -1) < 0) {
      if (errno != EINTR) return;
    }
    // Time for files that are being written to reach their places.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    std::_Exit(0);
  }).detach();
}

void run_serve(const Arguments& arguments, Session& session) {
  Server server(arguments, session);
  session.reply().as_json = false;  // From here on, each line of output answers a request.
  exit_when_replies_go_unread();
  server.serve();
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Answer JSON requests, one a line, from standard input, with the renderer and caches kept warm",
          .flags = flags_of({{jobs_flag()}, reading_flags(), encoding_flags(), renderer_flags()}),
          .examples = {{R"(Answer lines such as {"id": 1, "scene": "card.json", "output": "a.png", "set": {"n": 7}})",
                        "offstage serve --jobs 2"}},
          .run = run_serve};
}

}  // namespace offstage::cli
