#include "golden/reports/html_report.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/strings/base64.hpp"
#include "base/system/thread_pool.hpp"
#include "golden/page_files.hpp"
#include "golden/reports/page_entries.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/picture_folder.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/webp/webp_writer.hpp"
#include "spec/json.hpp"

namespace offstage::golden {
namespace {

std::string data_block(const spec::Value& data) {
  std::string block = R"(<script type="application/json" id="data">)";
  // Without that sign no name can end the block.
  for (const char letter : spec::write_json(data)) {
    block += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return block + "</script>\n";
}

/// Screenshots come to under half their size. A photograph would take long and gain little, so it is not tried.
Bytes webp_if_smaller(ByteView png) {
  constexpr std::size_t smallest_worth_trying = 4096;
  if (png.size() < smallest_worth_trying) return {};
  const image::StraightBitmap bitmap = image::decode(png);
  const bool is_photograph = std::ssize(png) > bitmap.size().area();
  if (is_photograph || std::max(bitmap.width(), bitmap.height()) > image::largest_webp_side) return {};
  Bytes webp = image::quick_lossless_webp(bitmap);
  if (webp.size() >= png.size()) webp.clear();
  return webp;
}

/// A block of text, which a browser neither decodes nor lays out until the page asks for it.
std::string picture_block(const Digest& digest, ByteView png, bool tries_webp) {
  const Bytes webp = tries_webp ? webp_if_smaller(png) : Bytes();
  return fmt::format("<script type=\"text/plain\" id=\"{}\">data:image/{};base64,{}</script>\n", digest.hex(),
                     webp.empty() ? "png" : "webp", to_base64(webp.empty() ? png : ByteView(webp)));
}

/// The pictures come last, so that the page can be used while they load.
void write_html(const std::filesystem::path& path, const Results& results, const spec::Value& data,
                const std::function<void(AtomicFile&)>& put_pictures) {
  AtomicFile file(path);
  std::string_view rest = page::report_html;
  const auto put = [&](std::string_view text) { file.append(as_bytes(text)); };
  const auto copy_up_to = [&](std::string_view marker) {
    const std::size_t at = rest.find(marker);
    put(rest.substr(0, at));
    rest.remove_prefix(at + marker.size());
  };

  copy_up_to("<!-- summary -->");
  put(summary_of(results));
  copy_up_to("<!-- style -->");
  put(fmt::format("<style>\n{}</style>", page::report_css));
  copy_up_to("<!-- data -->");
  put(data_block(data));
  copy_up_to("<!-- scripts -->");
  for (const std::string_view script :
       {page::entries_js, page::pictures_js, page::marks_js, page::outlines_js, page::camera_js, page::gestures_js,
        page::pane_js, page::stage_js, page::accept_js, page::details_js, page::filter_js, page::list_js,
        page::address_js, page::report_js}) {
    put(fmt::format("<script>\n{}</script>\n", script));
  }
  copy_up_to("<!-- pictures -->");
  put_pictures(file);
  put(rest);
  file.commit();
}

}  // namespace

void HtmlReport::add(const TestResult& test, const Evidence& evidence) {
  PagePictures pictures = PagePictures::of(evidence, test.breakdown, store_);
  const std::scoped_lock lock(mutex_);
  pictures_.emplace(test.name, std::move(pictures));
}

std::set<std::string> HtmlReport::tests_past(std::size_t budget) const {
  std::set<std::pair<std::size_t, std::string>> by_size;
  for (const auto& [name, pictures] : pictures_) {
    std::size_t size = 0;
    for (const Digest& file : pictures.files()) size += store_.size_of(file);
    by_size.emplace(size, name);
  }
  std::set<std::string> left_out;
  std::set<Digest> counted;
  std::size_t sum = 0;
  for (const auto& [size, name] : by_size) {
    for (const Digest& file : pictures_.at(name).files()) {
      if (counted.insert(file).second) sum += store_.size_of(file);
    }
    if (sum > budget) left_out.insert(name);
  }
  return left_out;
}

std::vector<Digest> HtmlReport::files_of(const Results& results, const std::set<std::string>& left_out) const {
  std::vector<Digest> files;
  std::set<Digest> seen;
  for (const TestResult& test : results.tests) {
    const auto found = pictures_.find(test.name);
    if (found == pictures_.end() || left_out.contains(test.name)) continue;
    for (const Digest& file : found->second.files()) {
      if (seen.insert(file).second) files.push_back(file);
    }
  }
  return files;
}

spec::Value HtmlReport::entries_of(const Results& results, const std::set<std::string>& left_out) const {
  spec::Value entries = spec::Value::array();
  for (const TestResult& test : results.tests) {
    spec::Value entry = page_entry(test, tested_);
    if (left_out.contains(test.name)) {
      entry.set("leftOut", true);
    } else if (const auto found = pictures_.find(test.name); found != pictures_.end()) {
      entry.set("pictures", found->second.json());
    }
    entries.push(std::move(entry));
  }
  add_run_entries(entries, results);
  return entries;
}

void HtmlReport::embed(std::span<const Digest> files, bool tries_webp, AtomicFile& page) const {
  constexpr std::size_t files_at_once = 64;
  ThreadPool pool(tries_webp ? threads_ : 1);
  while (!files.empty()) {
    std::vector<std::string> blocks(std::min(files.size(), files_at_once));
    pool.for_each(static_cast<int>(blocks.size()), pool.size(), [&](int index, int /*thread*/) {
      blocks[index] = picture_block(files[index], store_.read(files[index]), tries_webp);
    });
    for (const std::string& block : blocks) page.append(as_bytes(block));
    files = files.subspan(blocks.size());
  }
}

std::size_t HtmlReport::write_page(const std::filesystem::path& path, const Results& results, PageBudget budget) const {
  const std::set<std::string> left_out = tests_past(budget.in_all);
  const std::vector<Digest> files = files_of(results, left_out);
  std::size_t size = 0;
  for (const Digest& file : files) size += store_.size_of(file);
  write_html(path, results, spec::Value::object({{"entries", entries_of(results, left_out)}}),
             [&](AtomicFile& page) { embed(files, size > budget.as_png, page); });
  return left_out.size();
}

void HtmlReport::write_folder(const std::filesystem::path& folder, const Results& results) const {
  // Until the index is replaced, the earlier one has all its pictures.
  PictureFolder pictures(folder);
  for (const Digest& file : files_of(results, {})) pictures.add(store_.read(file));
  const spec::Value data =
      spec::Value::object({{"picturePrefix", PictureFolder::prefix}, {"entries", entries_of(results, {})}});
  write_html(folder / index_name, results, data, [](AtomicFile& /*page*/) {});
  pictures.remove_stale(results);
}

}  // namespace offstage::golden
