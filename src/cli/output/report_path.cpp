#include "cli/output/report_path.hpp"

#include <algorithm>

#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "cli/args/shared_flags.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "image/codec/formats.hpp"
#include "jobs/index/index_page.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::cli {
namespace {

namespace fs = std::filesystem;

/// Whether a report may replace what is there: nothing, a stream, an empty file or an earlier report.
bool gives_way_to_report(const fs::path& file) {
  std::error_code absent;
  if (is_device_name(file) || !fs::is_regular_file(file, absent) || fs::is_empty(file, absent)) return true;
  const Bytes head = read_head(file);
  const std::string_view text = as_text(head);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (text.starts_with("<?xml")) return has(R"(<testsuites name="offstage")");
  if (!text.starts_with("<!doctype html>"))
    return text.starts_with("## ") && golden::is_markdown_report(as_text(read_file(file)));
  if (has(jobs::index_mark)) return true;
  constexpr std::string_view opening = "<title>";
  constexpr std::string_view closing = " · offstage</title>";
  if (!has(opening) || !has(closing)) return false;
  const std::size_t start = text.find(opening) + opening.size();
  return golden::is_summary(text.substr(start, text.find(closing) - start));
}

}  // namespace

void check_report_path(std::string_view flag, const fs::path& path, const Arguments& arguments) {
  const auto refusal = [&](std::string_view cause) { return bad_value(flag, path.string(), cause); };
  const auto is_it = [&](const fs::path& other) { return settled(path) == settled(other); };
  std::error_code absent;
  if (!path.has_filename() || fs::is_directory(path, absent)) throw refusal("expected a file's name");
  if (image::is_picture_name(path)) throw refusal("that is a picture's name, and a report is not a picture");
  if (path == "-") throw refusal("expected a file's name; standard output has the results");
  if (std::ranges::any_of(arguments.operands(), is_it) || std::ranges::any_of(variable_files(arguments), is_it))
    throw refusal("a report cannot overwrite an input");
  jobs::refuse_links(path);
  if (!gives_way_to_report(path)) {
    throw refusal("a report replaces only an empty file or an earlier report, and this is neither");
  }
}

}  // namespace offstage::cli
