#include "jobs/inputs/batch.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "assets/pictures/frame_cache.hpp"
#include "assets/pictures/picture.hpp"
#include "base/io/standard_streams.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "data/nested_name.hpp"
#include "jobs/inputs/emitter_scene.hpp"
#include "jobs/inputs/made_scene.hpp"
#include "jobs/plan/output_pattern.hpp"
#include "scene/template/template.hpp"
#include "spec/json.hpp"

namespace offstage::jobs {

std::vector<std::filesystem::path> VariableSources::files() const {
  std::vector<std::filesystem::path> all = value_files;
  for (const TableSource& table : tables) all.push_back(table.path);
  for (const auto& [name, table] : lists) all.push_back(table.path);
  return all;
}

Batch::Batch(std::vector<Input> inputs, const VariableSources& variables, Loader& loader,
             std::span<const std::string> placeholders, SizeNames size_names, const ChooseSources& choose)
    : inputs_(std::move(inputs)),
      loader_(&loader),
      placeholders_(placeholders.begin(), placeholders.end()),
      size_names_(size_names) {
  if (!variables.files().empty() || !variables.settings.empty() || !variables.values.empty() ||
      !placeholders_.empty()) {
    gather_variable_names();
    read_sources(variables);
  }
  for (const Input& input : inputs_) {
    if (choose) chosen_sources_.push_back(input.kind == InputKind::scene ? choose(input, sources_) : nullptr);
    starts_.push_back(size() + count_of(input));
  }
  if (size() > limits::results) {
    throw bad_input("{} pictures in one run is over the limit of {}", size(), limits::results);
  }
}

std::shared_ptr<const scene::Template> Batch::template_of(const Input& input) const {
  return loader_->template_of(input.document ? input.document : loader_->document(input.path),
                              input.path.parent_path());
}

void Batch::gather_variable_names() {
  std::set<std::string> names;
  knows_all_variables_ = !inputs_.empty();
  for (const Input& input : inputs_) {
    if (input.kind != InputKind::scene) continue;
    try {
      const std::shared_ptr<const scene::Template> source = template_of(input);
      for (const std::string_view name : source->variables().names()) names.emplace(name);
    } catch (const Error&) {
      knows_all_variables_ = false;  // Loading it says why.
    }
  }
  variable_names_.assign(names.begin(), names.end());
}

std::vector<std::string_view> Batch::used_names() const {
  std::vector<std::string_view> names(variable_names_.begin(), variable_names_.end());
  for (const std::string& name : placeholders_) {
    if (std::ranges::count(names, name) == 0) names.emplace_back(name);
  }
  return names;
}

data::Datum Batch::sample_item_of(const std::string& list) const {
  if (!knows_all_variables_) return {};
  for (const Input& input : inputs_) {
    if (input.kind != InputKind::scene) continue;
    const data::Variables variables = template_of(input)->variables();
    const data::Datum* const fallback = variables.default_of(list);
    if (fallback != nullptr && !fallback->items.empty()) return fallback->items.front();
  }
  return {};
}

bool Batch::is_given(std::string_view name) const {
  return std::ranges::binary_search(variable_names_, name) || sources_.has(name);
}

void Batch::read_sources(const VariableSources& variables) {
  for (const std::filesystem::path& path : variables.files()) {
    if (!is_standard_stream(path)) root().require(path);
  }
  for (const std::filesystem::path& path : variables.value_files) {
    sources_.files.push_back(spec::parse_json(read_input(path), input_label(path)));
  }
  sources_.files.insert(sources_.files.end(), variables.values.begin(), variables.values.end());
  for (const TableSource& table : variables.tables)
    sources_.tables.push_back(table.read(root(), used_names(), variables.table_encoding));
  for (const auto& [name, table] : variables.lists) {
    const data::Datum sample = sample_item_of(name);
    std::vector<std::string_view> expected(sample.keys.begin(), sample.keys.end());
    if (expected.empty()) expected.emplace_back(name);
    sources_.lists.push_back({name, table.read(root(), expected, variables.table_encoding), sample});
  }
  sources_.settings = variables.settings;
}

std::vector<Diagnostic> Batch::check_names() const {
  if (!knows_all_variables_) return {};
  std::vector<std::string> used;
  for (const std::string& name : placeholders_) {
    used.emplace_back(is_given(name) ? std::string_view(name) : data::outer_name(name));
    if (is_given(used.back())) continue;
    if (size_names_ == SizeNames::known && is_size_name(name)) continue;
    std::vector<std::string_view> known(OutputPattern::built_in_names().begin(), OutputPattern::built_in_names().end());
    if (size_names_ == SizeNames::known) known.insert(known.end(), {"width", "height"});
    const std::string expected = fmt::format("; expected a variable, a column, {}", alternatives(known));
    known.insert(known.end(), variable_names_.begin(), variable_names_.end());
    for (const std::string_view given : sources_.names()) {
      if (std::ranges::count(known, given) == 0) known.push_back(given);
    }
    const std::string hint = spelling_hint(used.back(), known);
    throw bad_input("unknown placeholder {} in the output's name{}", in_quotes(name), hint.empty() ? expected : hint);
  }
  return sources_.check_names(std::vector<std::string_view>(variable_names_.begin(), variable_names_.end()), used);
}

Subject Batch::operator[](std::int64_t index) const {
  const auto start = std::ranges::upper_bound(starts_, index) - 1;
  const Input& input = inputs_[static_cast<std::size_t>(start - starts_.begin())];
  if (input.kind != InputKind::atlas) return {&input, index - *start};
  return {.input = &input, .frame = &input.atlas.atlas->frames()[static_cast<std::size_t>(index - *start)]};
}

const data::Sources& Batch::sources_of(const Input& input) const {
  if (chosen_sources_.empty()) return sources_;
  const auto& chosen = chosen_sources_[static_cast<std::size_t>(&input - inputs_.data())];
  return chosen ? *chosen : sources_;
}

std::int64_t Batch::count_of(const Input& input) const {
  if (input.kind == InputKind::atlas) return std::ssize(input.atlas.atlas->frames());
  return input.kind == InputKind::scene ? static_cast<std::int64_t>(sources_of(input).combinations()) : 1;
}

bool Batch::has_row(const Subject& subject) const {
  return subject.input->kind == InputKind::scene && !sources_of(*subject.input).tables.empty();
}

scene::Scene Batch::load(const Subject& subject, scene::Origin* origin) const {
  const std::filesystem::path& path = subject.input->path;
  if (subject.input->kind == InputKind::picture) throw bad_input("a picture has no nodes or textures to choose among");
  if (subject.frame != nullptr) return loader_->load_made(path, frame_scene(path, *subject.frame), origin);
  if (subject.input->kind != InputKind::scene) return load_made_scene(*subject.input, *loader_, origin);
  return loader_->load(*template_of(*subject.input), sources_of(*subject.input), static_cast<std::size_t>(subject.row),
                       origin);
}

FrameRange Batch::frames_of(const Subject& subject, const scene::Scene& scene, const FrameChoice& choice) const {
  if (subject.input->is_still()) return {};
  const double usual_seconds =
      subject.input->kind == InputKind::emitter ? usual_seconds_of_emitter(*subject.input, *loader_) : 0;
  return chosen_frames(choice, scene.fps, scene.frame_count(), usual_seconds);
}

std::shared_ptr<const image::Picture> Batch::still(const Subject& subject) const {
  if (subject.input->picture) return subject.input->picture;
  if (subject.frame == nullptr) return assets::load_picture(loader_->library(), subject.input->path).content;
  const image::Picture& sheet = subject.input->atlas.sheet_of(*subject.frame);
  const std::shared_ptr<const image::Pixels> pixels = sheet.pixels();
  if (const std::lock_guard lock(mutex_); std::ranges::count(recent_sheets_, pixels) == 0)
    recent_sheets_ = {pixels, recent_sheets_.front()};
  // A cache of its own: each frame is wanted once.
  return assets::FrameCache().picture(sheet, *subject.frame, {});
}

std::vector<std::string> Batch::placeholders_of(const Subject& subject, PixelSize size) const {
  if (placeholders_.empty()) return {};
  const Input& input = *subject.input;
  const auto variables = input.kind == InputKind::scene ? template_of(input)->variables() : data::Variables();
  std::vector<std::string> texts;
  for (const std::string& name : placeholders_) {
    std::optional<std::string> text = variables.text_of(name, sources_, static_cast<std::size_t>(subject.row));
    if (!text && data::outer_name(name) != name)
      text = data::nested_text(name, variables, sources_, static_cast<std::size_t>(subject.row));
    if (!text && size_names_ == SizeNames::known && is_size_name(name))
      text = std::to_string(name == "width" ? size.width : size.height);
    if (!text) throw bad_input("the output's name has {{{}}}, and this input has no such variable", name);
    texts.push_back(std::move(*text));
  }
  return texts;
}

std::string Batch::describe_row(const Subject& subject) const {
  return sources_of(*subject.input).describe(static_cast<std::size_t>(subject.row));
}

std::string Batch::describe(const Subject& subject) const {
  const std::string file = in_quotes(subject.input->place().file);
  if (subject.frame != nullptr) return fmt::format("{} of {}", in_quotes(subject.sprite()), file);
  return has_row(subject) ? fmt::format("{} with {}", file, describe_row(subject)) : file;
}

bool Batch::is_in_table(const Input& input, const Place& place) const {
  const data::Sources& sources = sources_of(input);
  const auto holds = [&](const data::Table& table) { return table.is_read_from(place.file); };
  return std::ranges::any_of(sources.tables, holds) ||
         std::ranges::any_of(sources.lists, holds, &data::ListTable::table);
}

Diagnostic Batch::under_row(const Subject& subject, const Diagnostic& diagnostic) const {
  if (!has_row(subject) || is_in_table(*subject.input, diagnostic.place)) return diagnostic;
  const data::Sources& sources = sources_of(*subject.input);
  const std::vector<std::size_t> rows = sources.rows_of(static_cast<std::size_t>(subject.row));
  std::string others;
  for (std::size_t table = 1; table < rows.size(); ++table)
    others += fmt::format("with {}: ", sources.tables[table].describe(rows[table]));
  return sources.tables.front().about(rows.front(), others + diagnostic.text());
}

}  // namespace offstage::jobs
