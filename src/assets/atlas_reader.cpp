#include "assets/atlas_reader.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "spec/plist.hpp"
#include "spec/reader.hpp"

namespace offstage::assets {
namespace {

using spec::Value;

/// Of repeated keys the last counts, as in the engine. A null is as good as absent.
const Value* last_member(const Value& object, std::string_view key) {
  const Value* found = nullptr;
  for (const spec::Member& member : object.members()) {
    if (member.key == key) found = &member.value;
  }
  return found != nullptr && found->is_null() ? nullptr : found;
}

/// The numbers in a string such as `{{1, 2}, {3, 4}}` or `1 2 3`. False if it holds anything else.
bool append_numbers(std::string_view text, std::vector<double>& numbers) {
  constexpr std::string_view separators = "{}, \t\r\n";
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    const std::optional<double> number = spec::loose_number(text.substr(at, end - at));
    if (!number) return false;
    numbers.push_back(*number);
    at = text.find_first_not_of(separators, end);
  }
  return true;
}

/// The numbers in a value, or in lists of values at any depth.
bool gather_numbers(const Value& value, std::vector<double>& numbers) {
  if (value.is_string()) return append_numbers(value.string(), numbers);
  if (value.is_number()) numbers.push_back(value.number());
  return value.is_number() || (value.is_array() && std::ranges::all_of(value.items(), [&](const Value& item) {
                                 return gather_numbers(item, numbers);
                               }));
}

std::optional<bool> loose_truth(const Value& value) {
  if (const std::optional<double> number = spec::loose_number(value)) return *number != 0;
  if (!value.is_string()) return std::nullopt;
  const std::string word = lower_case(trimmed(value.string()));
  if (word == "true" || word == "yes") return true;
  return word == "false" || word == "no" || word.empty() ? std::optional(false) : std::nullopt;
}

int whole_pixels(double number) { return static_cast<int>(std::lround(number)); }

/// Where the stored pixels lie along one axis of the untrimmed picture.
struct TrimAxis {
  int length;
  int start;
};

/// Some packers round the offset from the centre, which leaves `start` on half a pixel. `noted` is where the file
/// says elsewhere that the pixels start, and is trusted only to settle that. Pixels that an offset pushes out of the
/// box widen it about its centre, as the engine shows them too.
TrimAxis place_on_axis(int length, int stored, double start, std::optional<double> noted) {
  if (noted && std::abs(*noted - start) <= 0.5) start = *noted;
  const int first = start == -0.5 ? 0 : static_cast<int>(std::ceil(start - 0.5));
  const int spill = std::max({0, -first, first + stored - length});
  return {std::max(1, length + 2 * spill), first + spill};
}

/// Reads one frame, in whichever format its keys belong to.
class FrameReader {
 public:
  FrameReader(spec::Reader& reader, const Value& entry, int format) : reader_(reader), entry_(entry), format_(format) {}

  /// Nothing if it fails.
  std::optional<AtlasFrame> read() {
    const std::size_t failures = reader_.failures();
    const Packed packed = read_packed();
    if (reader_.failures() != failures) return std::nullopt;
    AtlasFrame frame = frame_of(packed);
    if (frame.size.area() > limits::picture_pixels) {
      reader_.fail(entry_, "the frame is {} x {}, which is over the limit of {} pixels", frame.size.width,
                   frame.size.height, limits::picture_pixels);
    }
    if (packed.rect.left < 0 || packed.rect.top < 0)
      reader_.fail(entry_, "the frame starts at {}, {}, outside its sheet", packed.rect.left, packed.rect.top);
    if (packed.rect.width() < 0 || packed.rect.height() < 0 || packed.size.x < 0 || packed.size.y < 0)
      reader_.fail(entry_, "the frame has a negative size");
    frame.mesh = read_mesh((frame.size.vec() - packed.size) / 2);
    return reader_.failures() == failures ? std::optional(std::move(frame)) : std::nullopt;
  }

 private:
  /// What every format says, in its own way.
  struct Packed {
    Rect rect;    ///< Its corner in the sheet, and its trimmed size before rotation.
    Vec2 size;    ///< Untrimmed.
    Vec2 corner;  ///< Of the trimmed picture in the untrimmed one, y down.
    bool rotated = false;
    std::vector<double> noted;  ///< A second, unreliable account of the trimmed rectangle.
  };

  Packed read_packed() {
    const Value* frame = last_member(entry_, "frame");
    if (frame != nullptr && frame->is_object()) return from_json(*frame);
    if (has("textureRect") && (format_ == 3 || frame == nullptr)) return from_format_3();
    if (has("width") && has("height") && (format_ == 0 || frame == nullptr)) return from_format_0();
    if (frame != nullptr) {
      Packed packed = centred(rect("frame"), pair("sourceSize"), pair("offset"), "sourceColorRect");
      packed.rotated = format_ != 1 && truth("rotated");
      return packed;
    }
    reader_.fail(entry_, R"(a frame needs its place in the sheet: "frame", "textureRect", or "width" and "height")");
    return {};
  }

  Packed from_format_0() {
    const auto both = [&](std::string_view x, std::string_view y) {
      return Vec2{number(entry_, x), number(entry_, y)};
    };
    const Vec2 size = both("originalWidth", "originalHeight");
    return centred(Rect::of(both("x", "y"), both("width", "height")), {std::abs(size.x), std::abs(size.y)},
                   both("offsetX", "offsetY"), "sourceColorRect");
  }

  Packed from_format_3() {
    // Zwoptex swaps the size in textureRect when it rotates a frame, and TexturePacker does not.
    const Rect stored = rect("textureRect");
    Packed packed = centred(has("spriteSize") ? Rect::of(stored.origin(), pair("spriteSize")) : stored,
                            pair("spriteSourceSize"), pair("spriteOffset"), "spriteColorRect");
    packed.rotated = truth("textureRotated");
    return packed;
  }

  Packed from_json(const Value& frame) {
    for (const std::string_view key : {"x", "y", "w", "h"}) {
      if (last_member(frame, key) == nullptr) reader_.fail(frame, R"(a frame's rectangle needs a number as "{}")", key);
    }
    const Vec2 stored{number(frame, "w"), number(frame, "h")};
    const Vec2 corner = json_pair("spriteSourceSize", "x", "y");
    const Vec2 size = json_pair("sourceSize", "w", "h");
    return {Rect::of({number(frame, "x"), number(frame, "y")}, stored), size == Vec2{} ? corner + stored : size, corner,
            truth("rotated")};
  }

  /// A plist's `offset` runs from the untrimmed centre to the trimmed one, y up.
  Packed centred(const Rect& stored, Vec2 size, Vec2 offset, std::string_view noted_key) const {
    if (size == Vec2{}) size = stored.size();
    Packed packed{stored, size, (size - stored.size()) / 2 + Vec2{offset.x, -offset.y}};
    if (const Value* noted = last_member(entry_, noted_key); noted != nullptr && !gather_numbers(*noted, packed.noted))
      packed.noted.clear();
    return packed;
  }

  static AtlasFrame frame_of(const Packed& packed) {
    const auto noted = [&](std::size_t i) {
      return packed.noted.size() == 4 ? std::optional(packed.noted[i]) : std::nullopt;
    };
    const int width = whole_pixels(packed.rect.width());
    const int height = whole_pixels(packed.rect.height());
    const TrimAxis across = place_on_axis(whole_pixels(packed.size.x), width, packed.corner.x, noted(0));
    const TrimAxis down = place_on_axis(whole_pixels(packed.size.y), height, packed.corner.y, noted(1));
    return {.size = {across.length, down.length},
            .trimmed = {across.start, down.start, width, height},
            .stored = {whole_pixels(packed.rect.left), whole_pixels(packed.rect.top), packed.rotated ? height : width,
                       packed.rotated ? width : height},
            .rotated = packed.rotated};
  }

  /// `margin` is what was added round the untrimmed picture.
  std::vector<MeshCorner> read_mesh(Vec2 margin) {
    const std::size_t failures = reader_.failures();
    const std::vector<double> positions = numbers("vertices");
    const std::vector<double> stored = numbers("verticesUV");
    const std::vector<double> indices = numbers("triangles");
    if (reader_.failures() != failures) return {};
    if (positions.size() % 2 != 0 || stored.size() != positions.size() || indices.size() % 3 != 0 ||
        indices.empty() != positions.empty()) {
      reader_.fail(entry_, R"({} numbers in "vertices", {} in "verticesUV" and {} in "triangles" do not make a mesh)",
                   positions.size(), stored.size(), indices.size());
      return {};
    }
    if (std::ranges::any_of(stored, [](double number) { return number < 0; }))
      reader_.fail(entry_.place_of("verticesUV"), "the mesh reaches outside its sheet");
    std::vector<MeshCorner> mesh;
    for (const double index : indices) {
      if (index < 0 || index != std::floor(index) || 2 * index >= static_cast<double>(positions.size())) {
        reader_.fail(entry_.place_of("triangles"), "there is no vertex {}: the last is {}", index,
                     positions.size() / 2 - 1);
        return {};
      }
      const auto at = 2 * static_cast<std::size_t>(index);
      mesh.push_back({Vec2{positions[at], positions[at + 1]} + margin, {stored[at], stored[at + 1]}});
    }
    check_mesh_size(mesh);
    return mesh;
  }

  void check_mesh_size(const std::vector<MeshCorner>& mesh) {
    double pixels = 0;
    for (std::size_t i = 0; i < mesh.size(); i += 3) {
      const Rect bounds =
          Rect::of(mesh[i].position, {}).including(mesh[i + 1].position).including(mesh[i + 2].position);
      pixels += (bounds.width() + 1) * (bounds.height() + 1);
    }
    if (pixels > limits::atlas_mesh_pixels)
      reader_.fail(entry_, "its triangles span {:.0f} pixels, which is over the limit of {:.0f}", pixels,
                   limits::atlas_mesh_pixels);
  }

  bool has(std::string_view key) const { return last_member(entry_, key) != nullptr; }

  /// `count` of them, or any number if that is 0. Those of a key that is absent, or fails, are zeros.
  std::vector<double> numbers(const Value* value, std::size_t count, std::string_view expected) {
    std::vector<double> found;
    if (value == nullptr) return std::vector<double>(count);
    if (!gather_numbers(*value, found) || (count != 0 && found.size() != count)) {
      reader_.fail_expecting(*value, expected);
      return std::vector<double>(count);
    }
    const auto huge =
        std::ranges::find_if(found, [](double number) { return std::abs(number) > limits::atlas_number; });
    if (huge == found.end()) return found;
    reader_.fail(*value, "{} is past the limit of {:.0f}", *huge, limits::atlas_number);
    return std::vector<double>(count);
  }
  std::vector<double> numbers(std::string_view key) { return numbers(last_member(entry_, key), 0, "numbers"); }

  double number(const Value& object, std::string_view key) {
    if (const Value* written = object.find(key); written != nullptr && written->is_null())
      reader_.fail_expecting(*written, "a number");
    return numbers(last_member(object, key), 1, "a number")[0];
  }

  Vec2 pair(std::string_view key) {
    const std::vector<double> found = numbers(last_member(entry_, key), 2, "two numbers, as in {1,2}");
    return {found[0], found[1]};
  }

  Rect rect(std::string_view key) {
    const std::vector<double> found = numbers(last_member(entry_, key), 4, "a rectangle, as in {{x,y},{w,h}}");
    return Rect::of({found[0], found[1]}, {found[2], found[3]});
  }

  Vec2 json_pair(std::string_view key, std::string_view x, std::string_view y) {
    const Value* object = last_member(entry_, key);
    if (object == nullptr) return {};
    if (!object->is_object()) reader_.fail_expecting(*object, "an object");
    return {number(*object, x), number(*object, y)};
  }

  bool truth(std::string_view key) {
    const Value* value = last_member(entry_, key);
    const std::optional<bool> found = value != nullptr ? loose_truth(*value) : false;
    if (!found) reader_.fail_expecting(*value, "true or false");
    return found.value_or(false);
  }

  spec::Reader& reader_;
  const Value& entry_;
  int format_;
};

struct NamedEntry {
  std::string name;
  const Value* entry;
};

/// A repeated name keeps its first place and its last entry.
std::vector<NamedEntry> entries_in(spec::Reader& reader, const Value& frames) {
  std::vector<NamedEntry> entries;
  std::unordered_map<std::string, std::size_t> places;
  const auto add = [&](const std::string& name, const Value& entry) {
    const auto [place, is_new] = places.try_emplace(name, entries.size());
    if (is_new) entries.push_back({name});
    entries[place->second].entry = &entry;
  };
  if (!frames.is_object() && !frames.is_array()) reader.fail_expecting(frames, "frames by name, or a list of them");
  for (const spec::Member& member : frames.members()) add(member.key, member.value);
  for (const Value& item : frames.items()) {
    const Value* name = last_member(item, "filename");
    if (name != nullptr && (name->is_string() || name->is_number())) {
      add(name->is_string() ? name->string() : name->describe(), item);
    } else {
      reader.fail(item, R"(a frame in a list needs its name as "filename")");
    }
  }
  if (entries.empty() && reader.failures() == 0) reader.fail(frames, "the atlas has no frames");
  return entries;
}

std::vector<AtlasFrame> frames_in(spec::Reader& reader, const Value& listed, int format) {
  const std::vector<NamedEntry> entries = entries_in(reader, listed);
  // A frame's own name beats another's alias.
  std::unordered_set<std::string_view> taken;
  for (const NamedEntry& each : entries) taken.insert(each.name);
  std::vector<AtlasFrame> frames;
  std::int64_t corners = 0;
  for (const auto& [name, entry] : entries) {
    std::optional<AtlasFrame> frame = FrameReader(reader, *entry, format).read();
    if (!frame) continue;
    frames.emplace_back(*frame).name = name;
    const Value* aliases = last_member(*entry, "aliases");
    for (const Value& alias : aliases != nullptr ? aliases->items() : std::span<const Value>()) {
      if (!alias.is_string()) reader.fail_expecting(alias, "a name");
      if (!alias.is_string() || !taken.insert(alias.string()).second) continue;
      corners += std::ssize(frame->mesh);
      if (corners > limits::values) {
        reader.fail(alias, "the aliases' meshes have more corners than the limit of {}", limits::values);
        reader.give_up();
      }
      frames.emplace_back(*frame).name = alias.string();
    }
  }
  return frames;
}

/// A plist's. JSON's key of that name is the picture's pixel format.
int format_in(spec::Reader& reader, const Value* metadata) {
  const Value* written = metadata != nullptr ? last_member(*metadata, "format") : nullptr;
  if (written == nullptr) return 0;
  const double format = spec::loose_number(*written).value_or(-1);
  if (format == 0 || format == 1 || format == 2 || format == 3) return static_cast<int>(format);
  reader.fail(*written, "the atlas format {} is not supported: only 0 to 3 are", written->describe());
  reader.give_up();
}

}  // namespace

AtlasListing read_atlas(const spec::Document& document) {
  spec::Reader reader(document);
  const Value* frames = last_member(document.root, "frames");
  if (frames == nullptr) {
    reader.fail(document.root, R"(this is not an atlas: it has no "frames")");
    reader.give_up();
  }
  const Value* metadata = last_member(document.root, "metadata");
  AtlasListing listing{frames_in(reader, *frames, format_in(reader, metadata))};
  if (const Value* about = metadata != nullptr ? metadata : last_member(document.root, "meta")) {
    const Value* name = last_member(*about, metadata != nullptr ? "textureFileName" : "image");
    if (name != nullptr && name->is_string()) listing.picture_name = name->string();
    if (const Value* flag = last_member(*about, "premultiplyAlpha")) {
      if (!loose_truth(*flag)) reader.fail_expecting(*flag, "true or false");
      listing.premultiplied = loose_truth(*flag).value_or(false);
    }
  }
  reader.finish();
  return listing;
}

}  // namespace offstage::assets
