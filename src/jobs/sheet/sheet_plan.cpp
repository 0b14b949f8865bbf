#include "jobs/sheet/sheet_plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "jobs/plan/output_check.hpp"

namespace offstage::jobs {
namespace {

/// Pixels along a side of a page, unless one cell or `--columns` needs more.
constexpr int usual_page_side = 2'400;

using Cells = std::vector<SheetCell>;

/// The grid of a whole sheet: a little wider than tall, with larger cells if there are few.
PageGrid grid_for(std::size_t cells, const SheetRequest& request) {
  constexpr std::size_t few = 20;
  PageGrid grid{request.box.value_or(cells <= few ? PixelSize{256, 256} : PixelSize{176, 176})};
  if (request.columns) return {grid.box, static_cast<int>(std::min<std::size_t>(*request.columns, cells))};
  const auto count = static_cast<double>(cells);
  const double rows = std::max(1.0, std::round(std::sqrt(count / 1.5)));
  while (grid.columns * rows < count && PageGrid{grid.box, grid.columns + 1}.page_size(1).width <= usual_page_side) {
    ++grid.columns;
  }
  return grid;
}

std::size_t cells_on_page(const PageGrid& grid) {
  if (const PixelSize min = grid.page_size(1); std::max(min.width, min.height) > limits::side) {
    throw bad_input("a page of {} x {} is over the limit of {} pixels a side; lower --size or --columns", min.width,
                    min.height, limits::side);
  }
  int rows = 1;
  while (grid.page_size(rows + 1).height <= usual_page_side) ++rows;
  return static_cast<std::size_t>(rows) * static_cast<std::size_t>(grid.columns);
}

class SheetPlanner {
 public:
  SheetPlanner(const Batch& batch, const Survey& survey, const SheetRequest& request)
      : batch_(batch), survey_(survey), request_(request) {}

  void add(std::int64_t subject) {
    const FrameRange& frames = summary_of(subject).frames;
    std::vector<std::size_t> homes;
    for (std::int64_t index = 0; index < frames.count(); ++index) {
      homes.push_back(by_path_.try_emplace(path_of({subject, frames[index]}, 1), by_path_.size()).first->second);
    }
    sheets_.resize(by_path_.size());
    for (std::int64_t index = 0; const std::size_t home : homes) sheets_[home].push_back({subject, frames[index++]});
  }

  SheetPlan plan() && {
    for (const Cells& cells : sheets_) {
      if (!cells.empty()) paginate(cells);
    }
    return std::move(plan_);
  }

 private:
  const Summary& summary_of(std::int64_t subject) const {
    return survey_.summaries[static_cast<std::size_t>(subject)].front();
  }

  bool numbers_pages() const { return std::ranges::count(request_.batch.output.variables(), page_placeholder) > 0; }

  std::filesystem::path path_of(const SheetCell& cell, std::size_t page) const {
    Summary summary;
    auto value = summary_of(cell.subject).variables.begin();
    for (const std::string& name : request_.batch.output.variables()) {
      summary.variables.push_back(name == page_placeholder ? std::to_string(page) : *value++);
    }
    std::filesystem::path path = output_of(request_.batch.output, batch_[cell.subject], summary, cell.frame);
    if (page == 1 || numbers_pages()) return path;
    return path.replace_filename(fmt::format("{}-{}{}", path.stem().string(), page, path.extension().string()));
  }

  /// The sheet's one input, or the folder that its inputs share, or what the user named.
  std::string title_of(const Input& first, const Input& last) const {
    if (&first == &last) return first.path.filename().string();
    std::string title;
    for (const std::filesystem::path& operand : request_.batch.inputs) {
      const std::filesystem::path whole = std::filesystem::absolute(operand / "").lexically_normal();
      title += (title.empty() ? "" : ", ") + whole.parent_path().filename().string();
    }
    return title;
  }

  void paginate(const Cells& cells) {
    const Input& first = *batch_[cells.front().subject].input;
    const Input& last = *batch_[cells.back().subject].input;
    const PageGrid grid = grid_for(cells.size(), request_);
    const std::size_t on_page = cells_on_page(grid);
    const std::size_t pages = (cells.size() - 1) / on_page + 1;
    const std::string title = title_of(first, last);
    for (std::size_t page = 1; page <= pages; ++page) {
      const std::span rest = std::span(cells).subspan((page - 1) * on_page);
      const std::span shown = rest.first(std::min(on_page, rest.size()));
      std::string note = counted(cells.size(), "picture");
      if (pages > 1) note += fmt::format(" · page {} of {}", page, pages);
      plan_.pages.push_back(
          {path_of(cells.front(), page), grid, {title, note}, {shown.begin(), shown.end()}, &first != &last});
    }
    if (pages == 1 || numbers_pages()) return;
    plan_.warnings.push_back({{.file = path_of(cells.front(), 1).string()},
                              fmt::format("{} pictures take {} pages: this is the first, and the last is {}; put "
                                          "{{page}} in the output's name to number them yourself",
                                          cells.size(), pages, in_quotes(plan_.pages.back().output.string()))});
  }

  const Batch& batch_;
  const Survey& survey_;
  const SheetRequest& request_;
  std::map<std::filesystem::path, std::size_t> by_path_;  ///< Each sheet's number, by its first page.
  std::vector<Cells> sheets_;
  SheetPlan plan_;
};

}  // namespace

SheetPlan plan_sheets(const Batch& batch, const Survey& survey, const SheetRequest& request, Findings& findings) {
  std::int64_t pictures = 0;
  for (const std::vector<Summary>& sizes : survey.summaries)
    pictures += sizes.empty() ? 0 : sizes.front().frames.count();
  if (pictures > limits::results) {
    throw bad_input("{} pictures in one run is over the limit of {}", pictures, limits::results);
  }
  SheetPlanner planner(batch, survey, request);
  for (std::int64_t subject = 0; subject < batch.size(); ++subject) {
    try {
      if (!findings.has_failed(subject)) planner.add(subject);
    } catch (const Error& error) {
      findings.fail(subject, error);
    }
  }
  SheetPlan plan = std::move(planner).plan();
  std::vector<std::filesystem::path> outputs;
  outputs.reserve(plan.pages.size());
  for (const SheetPage& page : plan.pages) outputs.push_back(page.output);
  const WriteGuard guard({survey.files_read.begin(), survey.files_read.end()}, SearchedFolders::of(batch.inputs()));
  std::ranges::move(check_pages(outputs, request.batch.output, guard), std::back_inserter(plan.warnings));
  return plan;
}

}  // namespace offstage::jobs
