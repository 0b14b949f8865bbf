#include "jobs/inputs/batch.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "assets/frame_cache.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "base/standard_streams.hpp"
#include "jobs/inputs/made_scene.hpp"
#include "jobs/plan/output_pattern.hpp"
#include "spec/json.hpp"

namespace offstage::jobs {

std::vector<std::filesystem::path> VariableSources::files() const {
  std::vector<std::filesystem::path> all = value_files;
  all.insert(all.end(), tables.begin(), tables.end());
  return all;
}

Batch::Batch(std::vector<Input> inputs, const VariableSources& variables, Loader& loader,
             std::span<const std::string> placeholders)
    : inputs_(std::move(inputs)), loader_(&loader), placeholders_(placeholders.begin(), placeholders.end()) {
  if (!variables.files().empty() || !variables.settings.empty() || !variables.values.empty() ||
      !placeholders_.empty()) {
    gather_variable_names();
    read_sources(variables);
  }
  for (const Input& input : inputs_) starts_.push_back(size() + count_of(input));
  if (size() > limits::results) {
    throw bad_input("{} pictures in one run is over the limit of {}", size(), limits::results);
  }
}

std::shared_ptr<const spec::Document> Batch::document_of(const Input& input) const {
  return input.document ? input.document : loader_->document(input.path);
}

void Batch::gather_variable_names() {
  std::set<std::string> names;
  knows_all_variables_ = !inputs_.empty();
  for (const Input& input : inputs_) {
    if (input.kind != InputKind::scene) continue;
    try {
      const data::Variables variables(*document_of(input));
      for (const std::string_view name : variables.names()) names.emplace(name);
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

void Batch::read_sources(const VariableSources& variables) {
  for (const std::filesystem::path& path : variables.files()) {
    if (!is_standard_stream(path)) root().require(path);
  }
  for (const std::filesystem::path& path : variables.value_files) {
    sources_.files.push_back(spec::parse_json(read_input(path), input_label(path)));
  }
  sources_.files.insert(sources_.files.end(), variables.values.begin(), variables.values.end());
  for (const std::filesystem::path& path : variables.tables) {
    sources_.tables.push_back(
        data::read_table(read_input(path), input_label(path), used_names(), variables.table_encoding));
  }
  sources_.settings = variables.settings;
  rows_ = static_cast<std::int64_t>(sources_.combinations());
}

std::vector<Diagnostic> Batch::check_names() const {
  if (!knows_all_variables_) return {};
  for (const std::string& name : placeholders_) {
    if (std::ranges::binary_search(variable_names_, name) || sources_.has(name)) continue;
    std::vector<std::string_view> known(OutputPattern::built_in_names().begin(), OutputPattern::built_in_names().end());
    const std::string expected = fmt::format("; expected a variable, a column, {}", alternatives(known));
    known.insert(known.end(), variable_names_.begin(), variable_names_.end());
    for (const std::string_view given : sources_.names()) {
      if (std::ranges::count(known, given) == 0) known.push_back(given);
    }
    const std::string hint = spelling_hint(name, known);
    throw bad_input("unknown placeholder {} in the output's name{}", in_quotes(name), hint.empty() ? expected : hint);
  }
  return sources_.check_names(std::vector<std::string_view>(variable_names_.begin(), variable_names_.end()),
                              placeholders_);
}

Subject Batch::operator[](std::int64_t index) const {
  const auto start = std::ranges::upper_bound(starts_, index) - 1;
  const Input& input = inputs_[static_cast<std::size_t>(start - starts_.begin())];
  if (input.kind != InputKind::atlas) return {&input, index - *start};
  return {.input = &input, .frame = &input.atlas.atlas->frames()[static_cast<std::size_t>(index - *start)]};
}

std::int64_t Batch::count_of(const Input& input) const {
  if (input.kind == InputKind::atlas) return std::ssize(input.atlas.atlas->frames());
  return input.kind == InputKind::scene ? rows_ : 1;
}

bool Batch::has_row(const Subject& subject) const {
  return subject.input->kind == InputKind::scene && !sources_.tables.empty();
}

scene::Scene Batch::load(const Subject& subject, scene::Origin* origin) const {
  const std::filesystem::path& path = subject.input->path;
  if (subject.input->kind == InputKind::picture) throw bad_input("a picture has no nodes or textures to choose among");
  if (subject.frame != nullptr) return loader_->load_made(path, frame_scene(path, *subject.frame), origin);
  if (subject.input->kind != InputKind::emitter)
    return loader_->load_parsed(*document_of(*subject.input), path.parent_path(), sources_,
                                static_cast<std::size_t>(subject.row), origin);
  const assets::Loaded<assets::Emitter> emitter = assets::load_emitter(loader_->library(), path);
  return loader_->load_made(path, emitter_scene(path, *emitter.content), origin);
}

FrameRange Batch::frames_of(const Subject& subject, const scene::Scene& scene, const FrameChoice& choice) const {
  if (subject.input->is_still()) return {};
  const double usual_seconds =
      subject.input->kind == InputKind::emitter
          ? std::max(0.0, assets::load_emitter(loader_->library(), subject.input->path).content->longest_life() / 2)
          : 0;
  return chosen_frames(choice, scene.fps, scene.frame_count(), usual_seconds);
}

std::shared_ptr<const image::Picture> Batch::sheet_of(const Input& input) const {
  if (input.atlas.sheet) return input.atlas.sheet;
  const std::lock_guard lock(mutex_);
  if (reloaded_.first == &input) return reloaded_.second;
  const assets::LoadedAtlas atlas = assets::load_atlas(loader_->library(), input.path);
  if (!std::ranges::equal(atlas.files, input.atlas.files, {}, &assets::File::digest, &assets::File::digest)) {
    throw bad_input("it or one of its files changed during the run");
  }
  reloaded_ = {&input, atlas.sheet};
  return atlas.sheet;
}

std::shared_ptr<const image::Picture> Batch::still(const Subject& subject) const {
  // A cache of its own: each frame is wanted once.
  if (subject.frame != nullptr) return assets::FrameCache().picture(*sheet_of(*subject.input), *subject.frame, {});
  return loader_->library().picture(subject.input->path).content;
}

std::vector<std::string> Batch::placeholders_of(const Subject& subject) const {
  if (placeholders_.empty()) return {};
  const Input& input = *subject.input;
  const auto variables = input.kind == InputKind::scene ? data::Variables(*document_of(input)) : data::Variables();
  std::vector<std::string> texts;
  for (const std::string& name : placeholders_) {
    std::optional<std::string> text = variables.text_of(name, sources_, static_cast<std::size_t>(subject.row));
    if (!text) throw bad_input("the output's name has {{{}}}, and this input has no such variable", name);
    texts.push_back(std::move(*text));
  }
  return texts;
}

std::string Batch::describe_row(const Subject& subject) const {
  return sources_.describe(static_cast<std::size_t>(subject.row));
}

std::string Batch::describe(const Subject& subject) const {
  const std::string file = in_quotes(subject.input->place().file);
  if (subject.frame != nullptr) return fmt::format("{} of {}", in_quotes(subject.sprite()), file);
  return has_row(subject) ? fmt::format("{} with {}", file, describe_row(subject)) : file;
}

bool Batch::is_in_table(const Place& place) const {
  return std::ranges::any_of(sources_.tables, [&](const data::Table& table) { return table.name() == place.file; });
}

Diagnostic Batch::under_row(const Subject& subject, const Diagnostic& diagnostic) const {
  if (!has_row(subject) || is_in_table(diagnostic.place)) return diagnostic;
  const std::vector<std::size_t> rows = sources_.rows_of(static_cast<std::size_t>(subject.row));
  std::string others;
  for (std::size_t table = 1; table < rows.size(); ++table) {
    const Place place = sources_.tables[table].place_of(rows[table]);
    others += fmt::format("with {}:{}: ", place.file, place.line);
  }
  return {sources_.tables.front().place_of(rows.front()), others + diagnostic.text()};
}

}  // namespace offstage::jobs
