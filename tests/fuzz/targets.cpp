#include "fuzz/targets.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <stdexcept>

#include "assets/fonts/bmfont.hpp"
#include "assets/map/tiled_files.hpp"
#include "assets/pictures/frame_cache.hpp"
#include "cli/commands/serve_request.hpp"
#include "data/posts.hpp"
#include "geometry/path.hpp"
#include "golden/record/explain.hpp"
#include "golden/record/recorder.hpp"
#include "golden/reports/results_file.hpp"
#include "golden/reports/text_reports.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/deflate/strip_deflater.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/player.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/thumbnail.hpp"
#include "image/codec/unwrap.hpp"
#include "image/svg/svg.hpp"
#include "image/svg/svg_source.hpp"
#include "jobs/inputs/loader.hpp"
#include "jobs/inputs/made_scene.hpp"
#include "jobs/plan/dry_run.hpp"
#include "jobs/run/frame_worker.hpp"
#include "passes/shader_file.hpp"
#include "scene/evaluate/inspect.hpp"
#include "scene/template/bind.hpp"
#include "spec/json.hpp"
#include "spec/plist.hpp"
#include "support/mask.hpp"
#include "text/font/font_file.hpp"
#include "text/font/subset.hpp"

namespace offstage::fuzz {
namespace {

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

/// Goes on after bad input.
template <class Work>
void attempt(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.fault() != Fault::input) throw;
  }
}

std::filesystem::path as_file(ByteView input, const char* name) {
  std::ofstream(name, std::ios::binary) << as_text(input);
  return name;
}

spec::Document json_of(std::string_view text) { return spec::parse_json(as_bytes(text), "scene.json"); }

void check_writes_json(const spec::Document& document) {
  document.locate({{static_cast<spec::Offset>(document.text.size() / 2), "a remark"}});
  const std::string written = spec::write_json(document.root);
  std::string again;
  attempt([&] { again = spec::write_json(json_of(written).root); });
  require(again == written, "what is written as JSON reads back the same");
}

void json(ByteView input) { check_writes_json(spec::parse_json(input, "input")); }
void plist(ByteView input) { check_writes_json(spec::parse_plist(input, "input")); }

void path(ByteView input) {
  const Path parsed = parse_path(as_text(input));
  parsed.bounds();
  constexpr int side = 16;
  test::mask_of(parsed, FillRule::evenodd, {}, {0, 0, side, side});
  const Pen pen{.width = 3, .cap = LineCap::round, .join = static_cast<LineJoin>(input.size() % 3)};
  test::mask_of(parsed, pen, {}, {0, 0, side, side});
}

void color(ByteView input) {
  const auto [red, green, blue, alpha] = parse_color(as_text(input));
  for (const double level : {red, green, blue, alpha}) require(level >= 0 && level <= 1, "a level is from 0 to 1");
}

void table(ByteView input) {
  static const data::Variables variables(json_of(R"({"variables": {"a": "", "b": 1, "c": true, "d": [1], "e": {}}})"));
  for (const char* const name : {"input.csv", "input.tsv", "input.jsonl"}) {
    attempt([&] {
      const data::Sources sources{.tables = {data::read_table(input, name, variables.names())}};
      attempt([&] { sources.check_names(variables.names()); });
      for (std::size_t row = 0; row < std::min<std::size_t>(sources.combinations(), 4); ++row)
        attempt([&] { variables.values(sources, row); });
    });
  }
  data::Sources posts{.tables = {{"posts", data::Table::Naming::keys}}};
  data::add_post(input, "posts", "a.md", "", posts.tables.front());
  attempt([&] { variables.values(posts); });
}

/// The first line is the pattern, and the rest is the value of every placeholder.
void pattern(ByteView input) {
  const std::string_view text = as_text(input);
  const jobs::OutputPattern output{std::string(text.substr(0, text.find('\n')))};
  const std::string value(text.substr(text.find('\n') + 1));
  const std::vector<std::string> variables(output.variables().size(), value);
  output.may_give(value);
  const std::string given = output.path_for({value, 7, "folder", 12, variables, value});
  require(given.starts_with(output.folder()), "an output lies in its pattern's folder");
}

void request(ByteView input) {
  const cli::ServeRequest parsed = cli::parse_request(as_text(input));
  require((parsed.draw || parsed.diff) != parsed.error.has_value(), "a request is either sound or refused");
  bool is_json = false;
  attempt([&] { is_json = json_of('[' + parsed.id + ']').root.items().size() == 1; });
  require(is_json, "an id is JSON");
  if (parsed.error) throw Error(*parsed.error);
}

void picture(ByteView input) {
  image::is_picture(input.first(std::min<std::size_t>(input.size(), 32)));
  const image::ThumbnailBox box{{5, 4}, image::Fit::cover};
  if (input.size() % 2 == 0) image::Thumbnailer(input, {&box, 1}).make(box);
  const image::PictureHeader header = image::read_header(input, {});
  image::decode_pixels(input, {}, header.info.max_reduction);
  if (!header.timeline) return;
  image::Player player({input.begin(), input.end()}, {});
  for (const std::int64_t frame : {9, 6, 7, 0}) image::frame_pixels(player.frame(frame % header.timeline->count()));
}

/// Every file that it refers to is itself. librsvg is not called.
void svg(ByteView input) {
  image::is_svg(input);
  auto itself = std::make_shared<const Bytes>(input.begin(), input.end());
  require(image::Svg(input, [&](const std::filesystem::path&) { return itself; }).size().x > 0, "an SVG has a size");
}

Bytes deflated(ByteView plain) {
  image::DeflatedStrip strip;
  image::StripDeflater().deflate(plain, strip);
  Bytes packed;
  image::StripStream stream(packed);
  stream.add(strip);
  stream.finish();
  return packed;
}

/// Every checksum is made right, and a chunk called PLAN is deflated into an IDAT.
void png(ByteView input) {
  attempt([&] { image::read_png_chunks(input); });
  Bytes file;
  image::append_png_signature(file);
  for (ByteView rest = input.subspan(std::min(input.size(), file.size())); rest.size() >= 12;) {
    const std::string_view type = as_text(rest.subspan(4, 4));
    const ByteView data = rest.subspan(8, std::min<std::size_t>(image::big_endian(rest.first(4)), rest.size() - 12));
    const Bytes packed = type == "PLAN" ? deflated(data) : Bytes(data.begin(), data.end());
    image::append_png_chunk(file, {type == "PLAN" ? "IDAT" : type, packed});
    rest = rest.subspan(12 + data.size());
  }
  picture(file);
}

void ccz(ByteView input) {
  attempt([&] { image::unwrap(input, {.ccz_key = {{1, 2, 3, 4}}}); });
  Bytes file{'C', 'C', 'Z', '!', 0, 0, 0, 2, 0, 0, 0, 0};
  image::append_big_endian(file, static_cast<std::uint32_t>(input.size()));
  for (const std::uint8_t byte : deflated(input)) file.push_back(byte);
  std::optional<Bytes> unwrapped;
  attempt([&] { unwrapped = image::unwrap(file); });
  require(unwrapped && std::ranges::equal(*unwrapped, input), "a CCZ file gives back what was put in");
}

std::optional<golden::Record> record_in(std::string_view text) {
  Bytes file;
  image::append_png_signature(file);
  image::append_png_chunk(file,
                          {"ofST", as_bytes(static_cast<char>(golden::Record::format_version) + std::string(text))});
  image::append_png_chunk(file, {"IEND", {}});
  return golden::find_record(file).record;
}

/// A record on each of two lines, as it was and as it is.
void record(ByteView input) {
  const std::string_view text = as_text(input);
  const auto before = record_in(text.substr(0, text.find('\n')));
  const auto now = record_in(text.substr(text.find('\n') + 1));
  if (!before || !now) return;
  golden::TestResult result;
  golden::explain(*before, *now, result);
  golden::explain(*now, *before, result);
}

void results(ByteView input) {
  const golden::ResultsFile file = golden::read_results_file(input, "results.json");
  golden::terminal_report(file.results);
  golden::junit_report(file.results);
  golden::markdown_report(file.results);
  const std::string text = golden::results_file_text(file.results, file.pictures);
  const golden::ResultsFile again = golden::read_results_file(as_bytes(text), "results.json");
  require(golden::results_file_text(again.results, again.pictures) == text, "results survive being written");
}

void unpack_atlas(const std::filesystem::path& file) {
  assets::Library library;
  const assets::LoadedAtlas loaded = assets::load_atlas(library, file);
  for (const assets::AtlasTag& tag : loaded.atlas->tags()) {
    for (const int place : tag.flaw.empty() ? tag.round() : std::vector<int>())
      require(place >= 0 && place < std::ssize(loaded.atlas->frames()), "a tag's frames are in its atlas");
  }
  loaded.atlas->hint_for("walk");
  for (const assets::AtlasFrame* const frame : loaded.atlas->matching("*")) {
    require(loaded.atlas->find(frame->name) == frame, "each frame has a name of its own");
    // Larger ones are within the limits, and only slow.
    if (frame->size.area() < 100'000) loaded.cache->picture(loaded.sheet_of(*frame), *frame, {});
  }
}

void atlas(ByteView input) { unpack_atlas(as_file(input, "sheet.plist")); }
void libgdx(ByteView input) { unpack_atlas(as_file(input, "sheet.atlas")); }

void shader(ByteView input) {
  assets::Library library;
  passes::load_shader(library, as_file(input, "input.frag"), {{"COUNT", "3"}});
}

/// Small, so that there is time for many. The input's length picks the frame.
void draw(const scene::Scene& scene, ByteView input) {
  static auto* const worker = new jobs::FrameWorker({});  // The driver may be gone by the time that statics end.
  const scene::View view{.scale = std::min(1.0, 64.0 / std::max(scene.size.width, scene.size.height))};
  scene::check_view(scene, view);
  worker->paint(scene, static_cast<std::int64_t>(input.size() % 16), view);
}

void bmfont(ByteView input) {
  as_file(input, "input.fnt");
  static const spec::Document label = json_of(R"({"size": [32, 32], "nodes": [
      {"type": "text", "font": "input.fnt", "text": "AB. BA", "width": 20}]})");
  draw(jobs::Loader({.allows_missing_glyphs = true}).load_parsed(label, ""), input);
}

void tile_map(ByteView input) {
  attempt([&] { assets::tiled::read_tileset(assets::parse_tiled(input, "input")); });
  attempt([&] { assets::tiled::read_template(assets::parse_tiled(input, "input")); });
  as_file(input, "input.tmx");
  static const spec::Document views = json_of(R"({"size": [32, 32], "fps": 8, "nodes": [
      {"type": "tilemap", "file": "input.tmx"},
      {"type": "tilemap", "file": "input.tmx", "filter": "linear", "scale": 0.3, "rotation": 20}]})");
  draw(jobs::Loader().load_parsed(views, ""), input);
}

void webfont(ByteView input) {
  if (!text::is_font_collection(input)) {
    attempt([&] { text::glance_at_font(input); });
    attempt([&] { text::read_traits_alone(input); });
  }
  const auto face = text::read_fonts(input, {}).front()->face({});
  for (std::uint32_t glyph = 0; glyph < 4; ++glyph) face->artwork(glyph);
}

void particles(ByteView input) {
  jobs::Loader loader;
  const std::filesystem::path file = as_file(input, "input.plist");
  draw(jobs::load_made_scene({file, jobs::InputKind::emitter}, loader, nullptr), input);
}

/// All that is done with a scene but drawing.
void loading(ByteView input) {
  scene::Origin origin;
  const scene::Scene scene = jobs::Loader().load_parsed(json_of(as_text(input)), "", {}, 0, &origin);
  const auto frame = static_cast<std::int64_t>(input.size() % 128);
  scene::check_view(scene, {});
  scene.frame_count();
  scene::inspect(scene, frame, {});
  jobs::dry_run(scene, frame, {});
  assets::Library library;
  const golden::Record made = golden::record_of_scene("scene.json", scene, origin, frame, library);
  require(record_in(golden::text_of(made)).has_value(), "a record that was made can be read");
}

/// What stands between a placeholder's braces, in a node that repeats.
void expression(ByteView input) {
  const std::string placeholder = spec::write_json(fmt::format("{{{{{}}}}}", as_text(input)));
  const spec::Document document = json_of(R"({"variables": {"n": 2.5, "full-name": "é", "day": "2026-03-04",
      "rows": [{"a": 1, "b-c": {"d": null}}, {"a": 2}]}, "nodes": [{"each": "{{rows}}", "x": )" +
                                          placeholder + "}]}");
  assets::Library library;
  const scene::Template source(document, "", library);
  const std::optional<scene::Bound> bound = scene::bind(source, source.variables().values(), {});
  if (bound && !bound->mistakes.empty()) throw Error(Fault::input, locate(bound->mistakes, document));
}

void drawing(ByteView input) { draw(jobs::Loader().load_parsed(json_of(as_text(input)), ""), input); }

}  // namespace

std::span<const Target> targets() {
  static constexpr auto all = std::to_array<Target>({
      {"json", json, true},
      {"path", path, true},
      {"color", color, true},
      {"table", table, true},
      {"pattern", pattern, true},
      {"expression", expression, true},
      {"request", request, true},
      {"plist", plist, true},
      {"bplist", plist},
      {"atlas", atlas, true},
      {"libgdx", libgdx, true},
      {"starling", atlas, true},
      {"particles", particles, true},
      {"bmfont", bmfont, true},
      {"map", tile_map, true},
      {"webfont", webfont},
      {"shader", shader, true},
      {"png", png},
      {"pvr", picture},
      {"pkm", picture},
      {"ccz", ccz},
      {"photo", picture},
      {"svg", svg, true},
      {"record", record, true},
      {"results", results, true},
      {"loading", loading, true},
      {"drawing", drawing, true},
  });
  return all;
}

}  // namespace offstage::fuzz
