#include "nodes/particles/emitter_keys.hpp"

#include <algorithm>

#include "animation/births.hpp"
#include "assets/emitter.hpp"
#include "assets/pictures/frame_cache.hpp"
#include "nodes/particles/particle_blend.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage::nodes {
namespace {

using animation::EmitterSettings;
using animation::Setting;
using animation::setting_keys;

template <std::size_t... index>
spec::Fields<EmitterKeys> setting_fields(std::index_sequence<index...> /*indices*/) {
  const std::array<spec::Field::Step, sizeof...(index)> steps{
      [](void* keys) -> void* { return &static_cast<EmitterKeys*>(keys)->settings.numbers[index]; }...};
  std::vector<spec::Field> fields;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const animation::SettingKey& key = setting_keys()[i];
    fields.push_back(spec::field_of_type<Animated<double>>(key.name, key.help, steps[i]));
    fields.back().range = key.range;
  }
  fields.push_back(spec::field_of_type<Animated<bool>>(
      "rotation_is_dir", "Gravity mode: a particle starts turned the way that it is launched",
      [](void* keys) -> void* { return &static_cast<EmitterKeys*>(keys)->settings.spin_is_direction; }));
  constexpr std::string_view unused = "Not used: the node's `position` places the emitter";
  fields.push_back(spec::field_of_type<double>("source_position_x", unused, [](void* keys) -> void* {
    return &static_cast<EmitterKeys*>(keys)->unused_position.x;
  }));
  fields.push_back(spec::field_of_type<double>("source_position_y", unused, [](void* keys) -> void* {
    return &static_cast<EmitterKeys*>(keys)->unused_position.y;
  }));
  return spec::Fields<EmitterKeys>(std::move(fields));
}

/// The greatest size among the values that a number or an animation is written with.
double peak_written(const spec::Value& value) {
  double peak = value.is_number() ? std::abs(value.number()) : 0;
  for (const spec::Value& item : value.items()) peak = std::max(peak, peak_written(item));
  for (const spec::Member& member : value.members()) {
    if (member.key == "keys" || member.key == "value" || member.key == "random") {
      peak = std::max(peak, peak_written(member.value));
    }
  }
  return peak;
}

/// Completes and checks the settings of one node.
class SettingsCheck {
 public:
  SettingsCheck(spec::Reader& reader, const spec::Value& node, EmitterSettings& settings)
      : reader_(reader), node_(node), settings_(settings) {}

  void take_from(const assets::Emitter& emitter) {
    const spec::Value& file = node_.place_of("file");
    for (std::size_t i = 0; i < animation::setting_count; ++i) {
      const auto& [name, in_plist, help, range] = setting_keys()[i];
      if (node_.find(name) != nullptr) continue;
      const double number = emitter.number(in_plist);
      if (emitter.others.contains(in_plist)) {
        reader_.fail(file, "{}: {} is not a number: {}", file.string(), in_plist,
                     spec::Value(emitter.text(in_plist)).describe());
      } else if (number >= range.min && number <= range.max) {
        settings_.numbers[i] = number;
      } else {
        reader_.fail(file, "{}: {} is {}; it must be from {} to {}{}", file.string(), in_plist, number, range.min,
                     range.max_is_limit ? "the limit of " : "", range.max);
      }
    }
    if (node_.find("rotation_is_dir") == nullptr) settings_.spin_is_direction = emitter.number("rotationIsDir") != 0;
  }

  void blend_normally_unless_told() {
    if (written(Setting::blend_source) != nullptr || written(Setting::blend_destination) != nullptr) return;
    settings_.numbers.of(Setting::blend_source) = 1;
    settings_.numbers.of(Setting::blend_destination) = 771;
  }

  void finish() {
    settings_.longest_life = peak(Setting::life) + peak(Setting::life_variance);
    for (const Setting factor : {Setting::blend_source, Setting::blend_destination}) {
      if (!factor_numbered(first(factor))) {
        reader_.fail(place(factor), "{} is {}; a blend factor is 0, 1, or from 768 to 776", name(factor),
                     first(factor));
      }
    }
    if (const double type = first(Setting::emitter_type); type != 0 && type != 1 && constant(Setting::emitter_type)) {
      reader_.fail(place(Setting::emitter_type), "{} is {}, not 0 or 1", name(Setting::emitter_type), type);
    }
  }

  void warn_if_blank() {
    const auto blank = [&](Setting setting, std::string_view cause) {
      reader_.warn(place(setting), fmt::format("no particle can show: \"{}\" {}", name(setting), cause));
    };
    const bool has_pool = peak(Setting::max_particles) >= 1;
    const bool lives = settings_.longest_life > 1 / animation::steps_a_second;
    if (!has_pool) blank(Setting::max_particles, "is less than 1");
    if (!lives) blank(Setting::life, "is no more than one step of 1/60 s");
    if (has_pool && lives && ends_before_first_birth()) {
      blank(Setting::duration,
            fmt::format("is {}, which ends before the first birth; -1 is for ever", first(Setting::duration)));
    }
    if (never_positive(Setting::start_size) &&
        (never_positive(Setting::finish_size) || first(Setting::finish_size) == -1)) {
      blank(Setting::start_size, "is 0, and so is the size at the finish");
    }
    if (node_.find("blend") != nullptr) return;
    const bool needs_alpha = first(Setting::blend_source) == 770 || first(Setting::blend_destination) == 771;
    if (needs_alpha && never_positive(Setting::start_alpha) && never_positive(Setting::finish_alpha)) {
      blank(Setting::start_alpha, "is 0, and so is the alpha at the finish");
    }
    if (peak(Setting::blend_source) == 0 && written(Setting::blend_source) == nullptr) {
      blank(Setting::blend_source, "is 0; 1 and 770 are usual");
    }
  }

 private:
  static std::string_view name(Setting setting) { return setting_keys().of(setting).name; }
  const spec::Value* written(Setting setting) const { return node_.find(name(setting)); }
  const spec::Value& place(Setting setting) const {
    return written(setting) != nullptr ? *written(setting) : node_.place_of("file");
  }
  bool constant(Setting setting) const { return settings_.numbers.of(setting).is_constant(); }
  double first(Setting setting) const { return settings_.numbers.of(setting).initial(); }
  double peak(Setting setting) const {
    return constant(setting) ? std::abs(first(setting)) : peak_written(*written(setting));
  }
  bool never_positive(Setting setting) const {
    return constant(setting) && first(setting) + peak(animation::variance_of(setting)) <= 0;
  }
  bool ends_before_first_birth() const {
    const double steps = std::floor(animation::in_steps(first(Setting::duration))) + 1;
    if (!constant(Setting::duration) || first(Setting::duration) < 0) return false;
    if (const double rate = peak(Setting::emission_rate); rate > 0) return steps * rate < animation::steps_a_second;
    return constant(Setting::life) && steps * peak(Setting::max_particles) < animation::in_steps(first(Setting::life));
  }

  spec::Reader& reader_;
  const spec::Value& node_;
  EmitterSettings& settings_;
};

}  // namespace

const spec::FieldTable<EmitterKeys>& EmitterKeys::table() {
  static const spec::FieldTable<EmitterKeys> table(
      "Emitter", "",
      {spec::field<&EmitterKeys::file>("file",
                                       "A particle plist. Its position is not used, and the keys here replace its own"),
       spec::field<&EmitterKeys::image>("image", "What each particle shows, in place of the file's picture"),
       spec::field<&EmitterKeys::atlas>("atlas", "An [atlas](atlases.md), in place of `image`"),
       spec::field<&EmitterKeys::frame>("frame", "The atlas's frame that each particle shows, upright and untrimmed"),
       setting_fields(std::make_index_sequence<animation::setting_count>())});
  return table;
}

void EmitterKeys::read_atlas(spec::Reader& reader, const spec::Value& value) {
  const spec::Value* name = value.find("atlas");
  flipbook.is_named = name != nullptr;
  if (name == nullptr) {
    if (frame) reader.fail(value.place_of("frame"), R"("frame" needs an "atlas")");
    return;
  }
  if (!frame) reader.fail(*name, R"(an "atlas" needs a "frame" to show)");
  if (value.find("image") != nullptr) reader.fail(*name, R"(give "image" or "atlas", not both)");
  if (atlas.text.empty()) return;
  scene::SceneReader& scene_reader = scene::SceneReader::of(reader);
  try {
    loaded_atlas = assets::load_atlas(scene_reader.library(), scene_reader.path_of(*name));
    scene_reader.note_atlas(loaded_atlas);
    flipbook.atlas = loaded_atlas.atlas;
  } catch (const Error& error) {
    reader.fail(*name, error);
  }
  choose_frame(reader, value, atlas, flipbook);
}

scene::PictureFile EmitterKeys::picture(const Instant& when) const {
  if (!flipbook.atlas) return image;
  const assets::AtlasFrame& shown = flipbook.atlas->frames()[flipbook.frame.at(when)];
  return loaded_atlas.cache->picture(loaded_atlas.sheet_of(shown), shown, {});
}

void EmitterKeys::finish(spec::Reader& reader, const spec::Value& value, bool needs_picture) {
  SettingsCheck check(reader, value, settings);
  const bool lacks_picture = needs_picture && value.find("image") == nullptr && value.find("atlas") == nullptr;
  read_atlas(reader, value);
  if (const spec::Value* name = value.find("file"); name == nullptr) {
    if (lacks_picture) reader.fail(value, R"(particles need a "file" or an "image", or an "atlas" and a "frame")");
    check.blend_normally_unless_told();
  } else if (!file.empty()) {
    scene::SceneReader& scene_reader = scene::SceneReader::of(reader);
    try {
      const assets::Loaded<assets::Emitter> emitter =
          assets::load_emitter(scene_reader.library(), scene_reader.path_of(*name));
      scene_reader.note_file(emitter.file);
      check.take_from(*emitter.content);
      if (lacks_picture) {
        const assets::Loaded<image::Picture> picture = assets::load_emitter_picture(scene_reader.library(), emitter);
        scene_reader.note_picture(picture);
        image = picture.content;
      }
    } catch (const Error& error) {
      reader.fail(*name, error);
    }
  } else if (name->is_string()) {
    reader.fail_expecting(*name, "a file's name");
  }
  check.finish();
  if (reader.failures() == 0) check.warn_if_blank();
  if (unused_position != Vec2{}) {
    reader.warn(value.place_of(unused_position.x != 0 ? "source_position_x" : "source_position_y"),
                R"(this is not used; the node's "position" places the emitter)");
  }
}

}  // namespace offstage::nodes
