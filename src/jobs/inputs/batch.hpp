#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/sources.hpp"
#include "image/codec/decode_options.hpp"
#include "jobs/inputs/input.hpp"
#include "jobs/inputs/loader.hpp"
#include "jobs/inputs/table_source.hpp"
#include "jobs/plan/frames.hpp"

namespace offstage::jobs {

/// Where a run's variables get their values.
struct VariableSources {
  std::vector<std::filesystem::path> value_files;
  std::vector<TableSource> tables;
  std::vector<std::pair<std::string, TableSource>> lists;  ///< Each with its variable's name.
  std::vector<data::Setting> settings;
  std::vector<spec::Document> values;  ///< As if they were the last of `value_files`.
  std::string table_encoding;          ///< Empty for UTF-8.

  /// Folders too.
  std::vector<std::filesystem::path> files() const;
};

/// One thing to draw: a scene with one combination of the tables' rows, a frame of an atlas, an emitter or a picture.
/// It points into its Batch.
struct Subject {
  const Input* input = nullptr;
  std::int64_t row = 0;  ///< From 0.
  const assets::AtlasFrame* frame = nullptr;

  /// The name of its atlas frame, or nothing.
  std::string_view sprite() const { return frame != nullptr ? frame->name : std::string_view(); }
};

/// The subjects of a run, by input and then by row or atlas frame. No scene is kept here, and any thread may read it.
class Batch {
 public:
  /// Whether `{width}` and `{height}` stand for the result's size, where they are no variable or column.
  enum class SizeNames : std::uint8_t { unknown, known };

  /// What a scene takes in place of the `given` sources. Null if it takes those.
  using ChooseSources = std::function<std::shared_ptr<const data::Sources>(const Input&, const data::Sources& given)>;

  /// Reads the tables. `placeholders` are the variables and columns in the output's name. The loader outlives it.
  Batch(std::vector<Input> inputs, const VariableSources& variables, Loader& loader,
        std::span<const std::string> placeholders = {}, SizeNames size_names = SizeNames::unknown,
        const ChooseSources& choose = {});

  /// Holds the names that are given to those that are used, and returns the warnings. One that is unknown is bad input.
  std::vector<Diagnostic> check_names() const;

  std::int64_t size() const { return starts_.back(); }
  Subject operator[](std::int64_t index) const;
  std::span<const Input> inputs() const { return inputs_; }
  const data::Sources& sources_of(const Input& input) const;
  /// How many subjects an input has.
  std::int64_t count_of(const Input& input) const;
  /// Whether a table's row tells the subject from others.
  bool has_row(const Subject& subject) const;

  /// A picture is bad input. `origin`, if it is given, learns what the scene was made from.
  scene::Scene load(const Subject& subject, scene::Origin* origin = nullptr) const;
  /// The frames that `choice` means for the subject that was loaded as `scene`.
  FrameRange frames_of(const Subject& subject, const scene::Scene& scene, const FrameChoice& choice) const;
  /// For a still input: its pixels, with no GL. An atlas frame's are those that its scene draws.
  std::shared_ptr<const image::Picture> still(const Subject& subject) const;
  image::DecodeOptions decoding() const { return {.ccz_key = loader_->library().options().ccz_key}; }
  const ReadRoot& root() const { return loader_->library().root(); }
  /// What each of the placeholders stands for, in a picture of that size.
  std::vector<std::string> placeholders_of(const Subject& subject, PixelSize size) const;

  /// `posts.csv:3`
  std::string describe_row(const Subject& subject) const;
  /// `"card.json"`, `"card.json" with posts.csv:3`, or `"a.png" of "ui.plist"`.
  std::string describe(const Subject& subject) const;
  bool is_in_table(const Input& input, const Place& place) const;
  /// The same, starting with the line of the subject's row if it has one.
  Diagnostic under_row(const Subject& subject, const Diagnostic& diagnostic) const;

 private:
  std::shared_ptr<const scene::Template> template_of(const Input& input) const;
  void gather_variable_names();
  void read_sources(const VariableSources& variables);
  std::vector<std::string_view> used_names() const;
  data::Datum sample_item_of(const std::string& list) const;
  bool is_given(std::string_view name) const;

  std::vector<Input> inputs_;
  Loader* loader_;
  std::vector<std::string> placeholders_;
  SizeNames size_names_;
  std::vector<std::string> variable_names_;  ///< Of all the scenes, sorted.
  bool knows_all_variables_ = true;          ///< False if a scene cannot be read.
  data::Sources sources_;
  std::vector<std::shared_ptr<const data::Sources>> chosen_sources_;  ///< By input, if they are chosen.
  std::vector<std::int64_t> starts_{0};  ///< Each input's first subject, and then their number.

  mutable std::mutex mutex_;  ///< Guards what follows.
  /// The latest first. Holding them keeps them in the cache while workers are still on their frames.
  mutable std::array<std::shared_ptr<const image::Pixels>, 2> recent_sheets_;
};

}  // namespace offstage::jobs
