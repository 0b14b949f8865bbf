#include "jobs/run/production.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "base/io/files.hpp"
#include "base/io/standard_streams.hpp"
#include "base/limits.hpp"
#include "image/alpha.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/fitting.hpp"
#include "jobs/run/frame_worker.hpp"
#include "jobs/run/movie_maker.hpp"
#include "jobs/run/ordered_sink.hpp"

namespace offstage::jobs {
namespace {

/// A pipe cannot be read back, nor a file over the limit.
bool can_be_read_back(const std::filesystem::path& path) {
  std::error_code not_a_file;
  return std::filesystem::file_size(path, not_a_file) <= limits::file_bytes && !not_a_file;
}

/// Whether what is written there cannot be taken back.
bool is_pipe(const std::filesystem::path& output) {
  std::error_code absent;
  return is_standard_stream(output) || std::filesystem::is_other(output, absent);
}

}  // namespace

Production::Production(const Plan& plan, const RenderRequest& request, Survey survey, Workers& workers,
                       Findings& findings)
    : plan_(plan),
      request_(request),
      encoding_(request.encoding),
      sources_(std::move(survey.sources)),
      machines_(std::move(survey.machines)),
      scenes_(plan.batch(), std::move(survey.first_scenes), workers.max()),
      stills_(plan.batch(), request, workers.max()),
      workers_(workers),
      findings_(findings),
      outcomes_(static_cast<std::size_t>(plan.file_count())),
      sizes_(outcomes_.size()) {
  encoding_.format = request.output.format();
}

const image::Bitmap& Production::picture_of(const Task& task, FrameWorker& worker, Still& still) {
  // An input that was saved again since the survey must not be named or recorded as what it was before.
  const auto expect = [&](const Digest& source) {
    if (source == sources_[static_cast<std::size_t>(task.subject)]) return;
    throw changed_during_run();
  };
  const Batch& batch = plan_.batch();
  const Subject subject = batch[task.subject];
  const Input& input = *subject.input;
  const auto warn = [&](const image::Warnings& own) {
    std::vector<Diagnostic> warnings = still_warnings(subject, own);
    if (warnings.empty()) return;
    if (request_.is_strict) throw Error(Fault::input, std::move(warnings));
    const std::lock_guard lock(mutex_);
    if (flawed_subjects_.insert(task.subject).second) findings_.warn(task.subject, warnings);
  };
  if (is_copied(input, request_.view)) {
    const Stats::Timer loading(worker.stats(), Stats::Stage::load);
    still.pixels = stills_.make(task, still.source);
    if (ledger_ && input.kind == InputKind::picture) expect(still.source.digest);
    warn(still.source.warnings());
    return still.pixels->bitmap;
  }
  const std::shared_ptr<const scene::Scene> scene = scenes_.scene_of(task.subject);
  expect(scene->digest);
  return worker.paint(*scene, task.frame, view_of(*scene, request_, task.summary->box));
}

Digest Production::recipe_of(std::int64_t file) const {
  const Task task = plan_.task(file);
  Hasher recipe;
  const auto subject = static_cast<std::size_t>(task.subject);
  recipe.add(sources_[subject]).add(machines_[subject]).add(task.frame).add(task.slot.count);
  if (image::is_animated(encoding_.format) || task.slot.count > 1) recipe.add(task.slot.seconds);
  if (task.slot.count > 1) recipe.add(task.summary->frames.step).add(task.summary->frames.count());
  return recipe.add(task.summary->box).add(request_.digest_of_options()).digest();
}

void Production::skip_what_is_up_to_date(std::vector<std::int64_t>& files) {
  const Ledger& ledger = ledger_.emplace(request_.output.folder());
  workers_.run_all(std::ssize(files), [&](FrameWorker&, std::int64_t index) {
    const std::int64_t file = files[static_cast<std::size_t>(index)];
    const Task task = plan_.task(file);
    if (!ledger.is_up_to_date(task.output, recipe_of(file))) return;
    sizes_[static_cast<std::size_t>(file)] = task.summary->size;
    outcomes_[static_cast<std::size_t>(file)] = Outcome::skipped;
  });
  std::erase_if(files, [&](std::int64_t file) { return outcome_of(file) == Outcome::skipped; });
}

/// A picture's warnings come only when it is decoded, so it stays out of the ledger, lest skipping it pass --strict.
bool Production::is_flawed(const Task& task) {
  const std::lock_guard lock(mutex_);
  return flawed_subjects_.contains(task.subject);
}

void Production::count_picture() {
  if (!progress_) return;
  const std::lock_guard lock(mutex_);
  done_ = std::min(done_ + 1, total_);
  progress_(done_, total_);
}

/// A fault of the machine that names no file, such as having no GL, would fail all the rest.
bool Production::goes_on_after(const Error& error) const {
  return request_.keeps_going && (error.fault() == Fault::input || !error.diagnostics().front().place.file.empty());
}

void Production::fail(std::int64_t file, const Task& task, const Error& error) {
  if (is_closed_pipe(error)) return;
  const bool names_frame = error.fault() == Fault::input && task.frame > 0;
  findings_.fail(task.subject, names_frame ? prefixed(fmt::format("in frame {}: ", task.frame), error) : error);
  outcomes_[static_cast<std::size_t>(file)] = Outcome::failed;
  const std::lock_guard lock(mutex_);
  failed_frames_[file] = task.frame;
}

void Production::make_still(std::int64_t file, FrameWorker& worker, Still& still) {
  const Task task = plan_.task(file);
  const image::Bitmap& picture = picture_of(task, worker, still);
  sizes_[static_cast<std::size_t>(file)] = picture.size();
  const ByteView content = worker.encode(picture, encoding_);
  Stats::timed(worker.stats(), Stats::Stage::write, [&] { write_file(task.output, content); });
  outcomes_[static_cast<std::size_t>(file)] = Outcome::written;
  if (ledger_ && !is_flawed(task)) ledger_->record(task.output, recipe_of(file), content);
}

void Production::make_stills(const std::vector<std::int64_t>& files) {
  // One worker makes all the sizes of a still picture.
  std::vector<std::span<const std::int64_t>> groups;
  for (const std::int64_t& file : files) {
    const std::int64_t subject = plan_.subject_of(file);
    const bool joins =
        request_.thumbnails.size() > 1 && !groups.empty() && plan_.subject_of(groups.back().front()) == subject &&
        is_copied(*plan_.batch()[subject].input, request_.view) && plan_.task(file).summary->frames.count() == 1;
    if (!joins) groups.emplace_back(&file, 0);
    groups.back() = {groups.back().data(), groups.back().size() + 1};
  }
  const auto failure = workers_.run(std::ssize(groups), [&](FrameWorker& worker, std::int64_t index) {
    Still still;
    for (const std::int64_t file : groups[static_cast<std::size_t>(index)]) {
      try {
        make_still(file, worker, still);
      } catch (...) {
        const Error error = current_error();
        if (!goes_on_after(error)) throw;
        fail(file, plan_.task(file), error);
      }
      count_picture();
    }
  });
  if (!failure) return;
  const std::span<const std::int64_t> group = groups[static_cast<std::size_t>(failure->index)];
  const auto unmade = std::ranges::find(group, Outcome::none, [&](std::int64_t file) { return outcome_of(file); });
  const std::int64_t file = unmade != group.end() ? *unmade : group.back();
  fail(file, plan_.task(file), failure->error);
}

void Production::stream_stills(const Schedule& schedule) {
  std::vector<PixelSize> sizes(static_cast<std::size_t>(schedule.size()));
  std::optional<PixelSize> first_size;
  std::int64_t writing = 0;
  OrderedSink sink(2 * workers_.max() + 2, [&](std::int64_t index, ByteView piece) {
    writing = index;
    const PixelSize size = sizes[static_cast<std::size_t>(index)];
    if (piece.empty()) return count_picture();
    if (!first_size) first_size = size;
    if (encoding_.format == image::Format::rgba && size != *first_size) {
      throw bad_input("raw frames must have one size, and this is {} x {} after {} x {}", size.width, size.height,
                      first_size->width, first_size->height);
    }
    request_.stream(piece);
    sizes_[static_cast<std::size_t>(schedule.file_of(index))] = size;
    outcomes_[static_cast<std::size_t>(schedule.file_of(index))] = Outcome::written;
    count_picture();
  });
  // A picture that fails is an empty piece, or ends the stream after those before it.
  std::vector<char> ended_stream(sizes.size());
  const auto piece_of = [&](FrameWorker& worker, std::int64_t index, Still& still) -> ByteView {
    try {
      const image::Bitmap& picture = picture_of(schedule[index], worker, still);
      sizes[static_cast<std::size_t>(index)] = picture.size();
      return worker.encode(picture, encoding_);
    } catch (...) {
      const Error error = current_error();
      if (goes_on_after(error)) {
        fail(schedule.file_of(index), schedule[index], error);
        return {};
      }
      ended_stream[static_cast<std::size_t>(index)] = 1;
      sink.give_up_from(index);
      throw;
    }
  };
  const auto failure = workers_.run(schedule.size(), [&](FrameWorker& worker, std::int64_t index) {
    Still still;
    if (sink.wait_for_room(index)) sink.put(index, piece_of(worker, index, still));
  });
  if (!failure) return;
  // Any worker may be the one that writes a piece.
  const std::int64_t failed = ended_stream[static_cast<std::size_t>(failure->index)] != 0 ? failure->index : writing;
  fail(schedule.file_of(failed), schedule[failed], failure->error);
}

/// An APNG's or a WebM's header says whether it has alpha before any frame is written. A file whose first frame is
/// opaque is begun without, and begun again if a later one is not. A pipe has no second try, so all its frames are
/// looked at first.
std::set<std::int64_t> Production::likely_opaque(const std::vector<std::int64_t>& files) {
  if (encoding_.format != image::Format::apng && encoding_.format != image::Format::webm) return {};
  if (image::has_opaque_matte(encoding_)) return {files.begin(), files.end()};
  std::vector<std::int64_t> movies;
  std::ranges::copy_if(files, std::back_inserter(movies),
                       [&](std::int64_t file) { return plan_.pictures_in(file) > 1; });
  std::set<std::int64_t> opaque(movies.begin(), movies.end());
  const auto look_at = [&](FrameWorker& worker, std::int64_t file, const Task& task) {
    if (const std::lock_guard lock(mutex_); !opaque.contains(file)) return;
    try {
      Still still;
      if (image::is_opaque(picture_of(task, worker, still).pixels())) return;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it comes again, and is told, when the file is made.
    }
    const std::lock_guard lock(mutex_);
    opaque.erase(file);
  };
  workers_.run_all(std::ssize(movies), [&](FrameWorker& worker, std::int64_t index) {
    const std::int64_t file = movies[static_cast<std::size_t>(index)];
    look_at(worker, file, plan_.task(file));
  });
  std::erase_if(movies, [&](std::int64_t file) { return !opaque.contains(file) || !is_pipe(plan_.task(file).output); });
  const Schedule piped(plan_, std::move(movies));
  workers_.run_all(piped.size(), [&](FrameWorker& worker, std::int64_t index) {
    look_at(worker, piped.file_of(index), piped[index]);
  });
  return opaque;
}

/// A failure ends the stream of frames, so a new one is begun for the files after it.
void Production::make_movies(std::vector<std::int64_t> files) {
  std::set<std::int64_t> opaque = likely_opaque(files);
  while (!files.empty()) {
    const Schedule schedule(plan_, files);
    MovieMaker movies(schedule, encoding_, workers_.max(), request_.stream, [&](std::int64_t index) {
      count_picture();
      const Task task = schedule[index];
      if (!task.slot.is_last()) return;
      const std::int64_t file = schedule.file_of(index);
      if (ledger_ && !is_flawed(task) && can_be_read_back(task.output))
        ledger_->record(task.output, recipe_of(file), read_file(task.output));
      outcomes_[static_cast<std::size_t>(file)] = Outcome::written;
    });
    std::set<std::int64_t> found_translucent;
    const auto failure = workers_.run(schedule.size(), [&](FrameWorker& worker, std::int64_t index) {
      const std::int64_t file = schedule.file_of(index);
      const bool is_opaque = opaque.contains(file);
      Still still;
      movies.add(index, is_opaque, worker, [&]() -> const image::Bitmap& {
        const Task task = schedule[index];
        const image::Bitmap& picture = picture_of(task, worker, still);
        if (task.slot.is_first()) sizes_[static_cast<std::size_t>(file)] = picture.size();
        if (!is_opaque || image::has_opaque_matte(encoding_) || image::is_opaque(picture.pixels())) return picture;
        const std::lock_guard lock(mutex_);
        found_translucent.insert(file);
        throw bad_input("the file needs alpha after all");
      });
    });
    if (!failure) return;

    std::erase_if(files, [&](std::int64_t file) { return outcome_of(file) == Outcome::written; });
    if (const std::int64_t file = schedule.file_of(failure->index); found_translucent.contains(file)) {
      opaque.erase(file);
      done_ = total_ - Schedule(plan_, files).size();
      continue;
    }
    // Any worker may be the one that writes a frame, so a failed write is the first unfinished file's.
    const bool is_own = failure->error.fault() == Fault::input || files.empty();
    const std::int64_t failed = is_own ? schedule.file_of(failure->index) : files.front();
    fail(failed, is_own ? schedule[failure->index] : plan_.task(failed), failure->error);
    if (!goes_on_after(failure->error)) return;
    std::erase(files, failed);
  }
}

void Production::make(std::vector<std::int64_t> files, const Progress& progress) {
  if (files.empty()) return;
  if (request_.is_incremental) skip_what_is_up_to_date(files);
  const Schedule schedule(plan_, files);
  progress_ = progress;
  total_ = schedule.size();
  if (image::is_animated(encoding_.format)) return make_movies(std::move(files));
  // Some WebPs may be animated, and others not.
  const auto moving =
      std::ranges::stable_partition(files, [&](std::int64_t file) { return plan_.pictures_in(file) == 1; });
  if (request_.output.is_stream()) return moving.empty() ? stream_stills(schedule) : make_movies(std::move(files));
  make_stills({files.begin(), moving.begin()});
  if (request_.keeps_going || failed_frames_.empty()) make_movies({moving.begin(), moving.end()});
}

}  // namespace offstage::jobs
