#include "jobs/sheet.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/files.hpp"
#include "base/spelling.hpp"
#include "base/standard_streams.hpp"
#include "image/decode.hpp"
#include "image/resize.hpp"
#include "jobs/failure.hpp"
#include "jobs/painter.hpp"
#include "jobs/scene_shelf.hpp"
#include "jobs/sheet_plan.hpp"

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

std::shared_ptr<const image::Picture> fitted(const image::Bitmap& bitmap, PixelSize box) {
  const PixelSize size = image::thumbnail_size(bitmap.size(), box, image::Fit::contain);
  image::Picture picture{image::Bitmap(size)};
  if (size == bitmap.size()) {
    std::ranges::copy(bitmap.pixels(), picture.bitmap.pixels().begin());
  } else {
    picture.bitmap = image::resize(bitmap, PixelRect::of(bitmap.size()), size, image::Kernel::lanczos);
  }
  const std::span pixels = picture.bitmap.pixels();
  const ByteView bytes(reinterpret_cast<const std::uint8_t*>(pixels.data()), pixels.size_bytes());
  picture.digest = Hasher().add(Digest::of(bytes)).add(size.width).digest();
  return std::make_shared<const image::Picture>(std::move(picture));
}

class SheetMaker {
 public:
  SheetMaker(const Batch& batch, const SheetRequest& request, Workers& workers, Findings& findings,
             RenderReport& report)
      : batch_(batch), request_(request), workers_(workers), findings_(findings), report_(report) {}

  void make(const Progress& progress) {
    constexpr std::int64_t frames_alone = 12;
    constexpr std::int64_t frames_among_others = 4;
    const FrameSpread spread{batch_.size() == 1 ? frames_alone : frames_among_others};
    survey_ = survey(batch_,
                     {.variables = request_.variables,
                      .output = request_.output,
                      .frames = request_.frames.value_or(spread),
                      .thumbnail = ThumbnailBox{{1, 1}}},
                     workers_, findings_);
    SheetPlan plan = plan_sheets(batch_, survey_, request_, findings_);
    findings_.warn_of_run(std::move(plan.warnings));
    for (const std::int64_t subject : findings_.failed()) report_.failed.push_back(failure_of(batch_, subject));
    if (!request_.keeps_going && !report_.failed.empty()) return;

    SceneShelf shelf(batch_, std::move(survey_.first_scenes), workers_.most());
    for (std::int64_t done = 0; const SheetPage& page : plan.pages) {
      const std::vector<Tile> tiles = tiles_of(page, shelf);
      if (!request_.keeps_going && !report_.failed.empty()) return;
      write(page, tiles);
      if (progress) progress(++done, std::ssize(plan.pages));
    }
  }

 private:
  Tile labelled(const SheetCell& cell, bool mixes_inputs) const {
    const Subject subject = batch_[cell.subject];
    const Input& input = *subject.input;
    const std::string file = (std::filesystem::path(input.folder) / input.path.filename()).string();
    if (input.kind == InputKind::picture) return {.name = file};
    if (input.kind == InputKind::atlas) {
      return {.name = std::string(subject.sprite()), .note = mixes_inputs ? input.name() : ""};
    }
    const Outline outline = survey_.outlines[static_cast<std::size_t>(cell.subject)].value_or(Outline{});
    const std::string seconds =
        fmt::format("{:g} s", std::round(static_cast<double>(cell.frame) / outline.fps * 100) / 100);
    std::string name = mixes_inputs || outline.frames.count() == 1 ? file : "";
    if (batch_.has_row(subject))
      name = mixes_inputs ? file + ", " + batch_.describe_row(subject) : batch_.describe_row(subject);
    if (outline.frames.count() == 1) return {.name = name, .note = cell.frame > 0 ? seconds : ""};
    return {.name = fmt::format("{}{}frame {}", name, name.empty() ? "" : ", ", cell.frame), .note = seconds};
  }

  void draw(const SheetCell& cell, PixelSize box, SceneShelf& shelf, Painter& painter, Tile& tile) const {
    const Subject subject = batch_[cell.subject];
    if (subject.input->is_still()) {
      const Stats::Timer loading(painter.stats(), Stats::Stage::load);
      const std::shared_ptr<const image::Picture> still = batch_.still(subject);
      tile.own_size = still->bitmap.size();
      tile.picture = fitted(still->bitmap, box);
      return;
    }
    const std::shared_ptr<const scene::Scene> scene = shelf.scene_of(cell.subject);
    tile.own_size = scene->size;
    tile.picture = fitted(painter.paint(*scene, cell.frame, fitted_view({}, scene->size, {box})), box);
  }

  std::vector<Tile> tiles_of(const SheetPage& page, SceneShelf& shelf) {
    std::vector<Tile> tiles(page.cells.size());
    std::vector<std::optional<Error>> errors(tiles.size());
    const auto failure = workers_.run(std::ssize(tiles), [&](Painter& painter, std::int64_t index) {
      const auto place = static_cast<std::size_t>(index);
      try {
        tiles[place] = labelled(page.cells[place], page.mixes_inputs);
        draw(page.cells[place], page.grid.box, shelf, painter, tiles[place]);
      } catch (const Error& error) {
        if (error.fault() == Fault::machine) throw;
        errors[place] = error;
      }
    });
    if (failure) throw Error(failure->error);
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

  void write(const SheetPage& page, std::span<const Tile> tiles) {
    image::EncodeOptions encoding = request_.encoding;
    encoding.format = request_.output.format();
    const scene::Scene scene = pages_.page(page.grid, page.heading, tiles);
    image::check_encodable(encoding.format, scene.size);
    workers_.run_one([&](Painter& painter) {
      const ByteView content = painter.encode(painter.paint(scene, 0, {}), encoding);
      const Stats::Timer writing(painter.stats(), Stats::Stage::write);
      request_.output.is_stream() ? write_standard_output(content) : write_file(page.output, content);
    });
    report_.written.push_back(page.output.string());
  }

  const Batch& batch_;
  const SheetRequest& request_;
  Workers& workers_;
  Findings& findings_;
  RenderReport& report_;
  Survey survey_;
  PageMaker pages_;
};

}  // namespace

RenderReport make_sheets(const SheetRequest& request, Loader& loader, Workers& workers, const Progress& progress) {
  if (image::is_animated(request.output.format())) {
    throw bad_input("output {}: a sheet is a still picture; end its name with .png, .jpg, .webp, .bmp or .tga",
                    in_quotes(request.output.text()));
  }
  workers.warm_up();
  RenderReport report;
  FoundInputs found = find_inputs(
      {.operands = request.inputs, .takes_pictures = true, .not_inputs = request.variables.files()}, loader, workers);
  const std::size_t earlier_pages =
      std::erase_if(found.inputs, [&](const Input& input) { return is_earlier_page(input, request.output); });
  report.add(std::move(found.failures));
  if (earlier_pages > 0 && found.inputs.empty() && report.errors.empty()) {
    throw bad_input("there is nothing to show but earlier sheets");
  }

  std::vector<std::string> placeholders(request.output.variables().begin(), request.output.variables().end());
  std::erase(placeholders, page_placeholder);
  const Batch batch(std::move(found.inputs), request.variables, loader, placeholders);
  report.add_run(batch, request.is_strict,
                 [&](Findings& findings) { SheetMaker(batch, request, workers, findings, report).make(progress); });
  return report;
}

}  // namespace offstage::jobs
