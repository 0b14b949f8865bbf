#include "jobs/sheet/sheet.hpp"

#include <algorithm>
#include <utility>

#include "base/io/files.hpp"
#include "base/io/standard_streams.hpp"
#include "base/strings/spelling.hpp"
#include "image/codec/decode.hpp"
#include "image/resize.hpp"
#include "jobs/failure.hpp"
#include "jobs/inputs/scene_cache.hpp"
#include "jobs/plan/fitting.hpp"
#include "jobs/run/frame_worker.hpp"
#include "jobs/run/ledger.hpp"
#include "jobs/sheet/sheet_plan.hpp"
#include "scene/evaluate/evaluate.hpp"

namespace offstage::jobs {
namespace {

/// Whether a picture that was found in a folder is a page that this command wrote before.
bool is_earlier_page(const Input& input, const OutputPattern& output) {
  if (input.kind != InputKind::picture || input.is_named || !output.may_give(input.path)) return false;
  try {
    return looks_like_page(image::decode(read_file(input.path)));
  } catch (const Error&) {
    return false;  // Drawing it says why.
  }
}

image::Level fitted(PixelSize size, PixelSize box, bool enlarges = false) {
  return image::Level::of(PixelRect::of(size), image::thumbnail_size(size, {.size = box, .enlarges = enlarges}),
                          image::Kernel::lanczos);
}

class SheetMaker {
 public:
  SheetMaker(const Batch& batch, const SheetRequest& sheet, Workers& workers, Findings& findings, RenderReport& report)
      : batch_(batch), sheet_(sheet), request_(sheet.batch), workers_(workers), findings_(findings), report_(report) {}

  void make(const Progress& progress) {
    const std::vector<SheetPage> pages = plan_pages();
    if (must_stop() || pages.empty()) return;
    if (request_.is_incremental) ledger_.emplace(request_.output.folder());

    SceneCache scenes(batch_, std::move(survey_.first_scenes), workers_.max());
    for (std::int64_t done = 0; const SheetPage& page : pages) {
      if (ledger_ && ledger_->is_up_to_date(page.output, recipe_of(page))) {
        report_.skipped.push_back(page.output.string());
      } else {
        const std::vector<SheetTile> tiles = tiles_of(page, scenes);
        if (must_stop()) return;
        write(page, tiles);
      }
      if (progress) progress(++done, std::ssize(pages));
    }
  }

 private:
  bool must_stop() const { return !request_.keeps_going && !report_.failed.empty(); }

  /// Those of the request's shard.
  std::vector<SheetPage> plan_pages() {
    constexpr std::int64_t frames_alone = 12;
    constexpr std::int64_t frames_among_others = 4;
    RenderRequest surveyed = request_;
    if (sheet_.spreads_frames) surveyed.frames = FrameSpread{batch_.size() == 1 ? frames_alone : frames_among_others};
    // The cells' size is not known yet, and a scene's own may be more than the output's format can hold.
    surveyed.thumbnails = {image::ThumbnailBox{{1, 1}}};
    surveyed.plays_pictures = false;
    survey_ = survey(batch_, surveyed, workers_, findings_);
    report_.files_read.assign(survey_.files_read.begin(), survey_.files_read.end());
    SheetPlan plan = plan_sheets(batch_, survey_, sheet_, findings_);
    findings_.warn_of_run(std::move(plan.warnings));
    for (const std::int64_t subject : findings_.failed()) report_.failed.push_back(failure_of(batch_, subject));

    std::vector<SheetPage> own;
    for (std::int64_t page = request_.shard.index; page < std::ssize(plan.pages); page += request_.shard.count) {
      own.push_back(std::move(plan.pages[static_cast<std::size_t>(page)]));
    }
    return own;
  }

  const Digest& source_of(const SheetCell& cell) const {
    return survey_.sources[static_cast<std::size_t>(cell.subject)];
  }

  Digest recipe_of(const SheetPage& page) const {
    Hasher recipe;
    recipe.add(request_.digest_of_options()).add(page.heading.title).add(page.heading.note);
    recipe.add(page.grid.box.width).add(page.grid.box.height).add(page.grid.columns);
    for (const SheetCell& cell : page.cells) {
      const SheetTile label = labelled(cell, page.mixes_inputs);
      recipe.add(source_of(cell)).add(survey_.machines[static_cast<std::size_t>(cell.subject)]);
      recipe.add(cell.frame).add(label.name).add(label.note);
    }
    return recipe.digest();
  }

  SheetTile labelled(const SheetCell& cell, bool mixes_inputs) const {
    const Subject subject = batch_[cell.subject];
    const Input& input = *subject.input;
    const std::string file = (std::filesystem::path(input.folder) / input.path.filename()).string();
    if (input.kind == InputKind::picture) return {.name = file};
    if (input.kind == InputKind::atlas) {
      return {.name = std::string(subject.sprite()), .note = mixes_inputs ? input.name() : ""};
    }
    const Summary& summary = survey_.summaries[static_cast<std::size_t>(cell.subject)].front();
    const std::string seconds =
        fmt::format("{:g} s", std::round(static_cast<double>(cell.frame) / summary.fps * 100) / 100);
    std::string name = mixes_inputs || summary.frames.count() == 1 ? file : "";
    if (batch_.has_row(subject))
      name = mixes_inputs ? file + ", " + batch_.describe_row(subject) : batch_.describe_row(subject);
    if (summary.frames.count() == 1) return {.name = name, .note = cell.frame > 0 ? seconds : ""};
    return {.name = fmt::format("{}{}frame {}", name, name.empty() ? "" : ", ", cell.frame), .note = seconds};
  }

  void draw(const SheetCell& cell, PixelSize box, SceneCache& scenes, FrameWorker& worker, SheetTile& tile) const {
    const Subject subject = batch_[cell.subject];
    if (is_copied(*subject.input, request_.view)) {
      const Stats::Timer loading(worker.stats(), Stats::Stage::load);
      const std::shared_ptr<const image::Picture> still = batch_.still(subject);
      std::vector<Diagnostic> warnings = still_warnings(subject, still->warnings);
      if (request_.is_strict && !warnings.empty()) throw Error(Fault::input, std::move(warnings));
      findings_.warn(cell.subject, warnings);
      tile.has_warning = !warnings.empty();
      tile.own_size = still->size;
      tile.picture = image::picture_of(
          still->level(fitted(still->size, box, still->drawing() != nullptr), nullptr)->bitmap.copy());
      return;
    }
    const std::shared_ptr<const scene::Scene> scene = scenes.scene_of(cell.subject);
    if (scene->digest != source_of(cell)) throw changed_during_run();
    tile.own_size = scene::output_size(*scene, request_.view);
    const image::Bitmap& drawn = worker.paint(*scene, cell.frame, fitted_view(request_.view, tile.own_size, {box}));
    tile.picture = image::picture_of(image::resize(drawn, fitted(drawn.size(), box)));
  }

  std::vector<SheetTile> tiles_of(const SheetPage& page, SceneCache& scenes) {
    std::vector<SheetTile> tiles(page.cells.size());
    std::vector<std::optional<Error>> errors(tiles.size());
    workers_.run_all(std::ssize(tiles), [&](FrameWorker& worker, std::int64_t index) {
      const auto place = static_cast<std::size_t>(index);
      try {
        tiles[place] = labelled(page.cells[place], page.mixes_inputs);
        draw(page.cells[place], page.grid.box, scenes, worker, tiles[place]);
      } catch (const Error& error) {
        if (error.fault() == Fault::machine) throw;
        errors[place] = error;
      }
    });
    for (std::size_t place = 0; const SheetCell& cell : page.cells) {
      const std::optional<Error>& error = errors[place++];
      if (!error || findings_.has_failed(cell.subject)) continue;
      findings_.fail(cell.subject, *error);
      RenderFailure& failed = report_.failed.emplace_back(failure_of(batch_, cell.subject));
      failed.frame = cell.frame;
      failed.output = page.output;
    }
    return tiles;
  }

  void write(const SheetPage& page, std::span<const SheetTile> tiles) {
    image::EncodeOptions encoding = request_.encoding;
    encoding.format = request_.output.format();
    const scene::Scene scene = pages_.page(page.grid, page.heading, tiles);
    image::check_encodable(encoding.format, scene.size);
    workers_.run_one([&](FrameWorker& worker) {
      const ByteView content = worker.encode(worker.paint(scene, 0, {}), encoding);
      const Stats::Timer writing(worker.stats(), Stats::Stage::write);
      request_.output.is_stream() ? write_standard_output(content) : write_file(page.output, content);
      // A page with an empty cell or a warning is drawn again, so that each run reports it.
      const auto is_sound = [](const SheetTile& tile) { return tile.picture != nullptr && !tile.has_warning; };
      if (ledger_ && std::ranges::all_of(tiles, is_sound)) ledger_->record(page.output, recipe_of(page), content);
    });
    report_.written.push_back(page.output.string());
  }

  const Batch& batch_;
  const SheetRequest& sheet_;
  const RenderRequest& request_;
  Workers& workers_;
  Findings& findings_;
  RenderReport& report_;
  Survey survey_;
  std::optional<Ledger> ledger_;
  PageMaker pages_;
};

}  // namespace

RenderReport make_sheets(const SheetRequest& sheet, Loader& loader, Workers& workers, const Progress& progress) {
  const RenderRequest& request = sheet.batch;
  if (image::is_animated(request.output.format())) {
    throw bad_input("output {}: a sheet is a still picture; end its name with .png, .jpg, .webp, .avif, .bmp or .tga",
                    in_quotes(request.output.text()));
  }
  if (!request.is_incremental) workers.warm_up();
  RenderReport report;
  FoundInputs found = find_inputs({.operands = request.inputs,
                                   .takes_pictures = true,
                                   .framing = sheet.spreads_frames ? Framing::usual_frame : framing_for(request.frames),
                                   .not_inputs = request.variables.files(),
                                   .skipped = request.skipped,
                                   .is_strict = request.is_strict},
                                  loader, workers);
  const std::size_t earlier_pages = std::erase_if(found.inputs, [&](const Input& input) {
    const bool is_page = is_earlier_page(input, request.output);
    if (is_page) found.passed_over.push_back(input.path);
    return is_page;
  });
  report.add(found);
  if (earlier_pages > 0 && found.inputs.empty() && report.errors.empty()) {
    throw bad_input("there is nothing to show but earlier sheets");
  }

  std::vector<std::string> placeholders(request.output.variables().begin(), request.output.variables().end());
  std::erase(placeholders, page_placeholder);
  const Batch batch(std::move(found.inputs), request.variables, loader, placeholders);
  report.add_run(batch, request.is_strict,
                 [&](Findings& findings) { SheetMaker(batch, sheet, workers, findings, report).make(progress); });
  return report;
}

}  // namespace offstage::jobs
