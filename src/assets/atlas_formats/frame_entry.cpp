#include "assets/atlas_formats/frame_entry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assets/atlas_formats/listing.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "spec/plist.hpp"

namespace offstage::assets {
namespace {

using spec::Value;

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

/// Reads one frame, in whichever format its keys belong to.
class FrameReader {
 public:
  FrameReader(spec::Reader& reader, const Value& entry, const EntryDialect& dialect)
      : reader_(reader), entry_(entry), dialect_(dialect) {}

  /// Nothing if it fails.
  std::optional<AtlasFrame> read() {
    const std::size_t failures = reader_.failures();
    const PackedFrame packed = read_packed();
    if (reader_.failures() != failures) return std::nullopt;
    std::optional<AtlasFrame> frame = checked_frame(reader_, entry_.offset(), packed);
    if (!frame) return std::nullopt;
    frame->mesh = read_mesh((frame->size.vec() - packed.size) / 2);
    if (const Value* duration = last_member(entry_, "duration"))
      frame->milliseconds = spec::loose_number(*duration).value_or(0);
    return reader_.failures() == failures ? std::move(frame) : std::nullopt;
  }

 private:
  PackedFrame read_packed() {
    const Value* frame = last_member(entry_, "frame");
    if (frame != nullptr && frame->is_object()) return from_json(*frame);
    if (has("textureRect") && (dialect_.plist_format == 3 || frame == nullptr)) return from_format_3();
    if (has("width") && has("height") && (dialect_.plist_format == 0 || frame == nullptr)) return from_format_0();
    if (frame != nullptr) {
      PackedFrame packed = centred(rect("frame"), pair("sourceSize"), pair("offset"), "sourceColorRect");
      if (dialect_.plist_format != 1) packed.turn = turn("rotated");
      return packed;
    }
    reader_.fail(entry_, R"(a frame needs its place in the sheet: "frame", "textureRect", or "width" and "height")");
    return {};
  }

  PackedFrame from_format_0() {
    const auto both = [&](std::string_view x, std::string_view y) {
      return Vec2{number(entry_, x), number(entry_, y)};
    };
    const Vec2 size = both("originalWidth", "originalHeight");
    return centred(Rect::of(both("x", "y"), both("width", "height")), {std::abs(size.x), std::abs(size.y)},
                   both("offsetX", "offsetY"), "sourceColorRect");
  }

  PackedFrame from_format_3() {
    // Zwoptex swaps the size in textureRect when it rotates a frame, and TexturePacker does not.
    const Rect stored = rect("textureRect");
    PackedFrame packed = centred(has("spriteSize") ? Rect::of(stored.origin(), pair("spriteSize")) : stored,
                                 pair("spriteSourceSize"), pair("spriteOffset"), "spriteColorRect");
    packed.turn = turn("textureRotated");
    return packed;
  }

  PackedFrame from_json(const Value& frame) {
    for (const std::string_view key : {"x", "y", "w", "h"}) {
      if (last_member(frame, key) == nullptr) reader_.fail(frame, R"(a frame's rectangle needs a number as "{}")", key);
    }
    Rect stored = Rect::of({number(frame, "x"), number(frame, "y")}, {number(frame, "w"), number(frame, "h")});
    if (dialect_.is_aseprite || has("duration")) stored = without_inner_padding(stored);
    const Vec2 corner = json_pair("spriteSourceSize", "x", "y");
    const Vec2 size = json_pair("sourceSize", "w", "h");
    return {stored, size == Vec2{} ? corner + stored.size() : size, corner, turn("rotated")};
  }

  /// Aseprite counts its padding in `frame`, and not in `spriteSourceSize`.
  Rect without_inner_padding(const Rect& stored) {
    const Vec2 shown = json_pair("spriteSourceSize", "w", "h");
    const Vec2 padding = (stored.size() - shown) / 2;
    const bool is_padded =
        shown != Vec2{} && padding.x > 0 && padding.x == padding.y && padding.x == std::floor(padding.x);
    return is_padded ? stored.grown(-padding) : stored;
  }

  /// A plist's `offset` runs from the untrimmed centre to the trimmed one, y up.
  PackedFrame centred(const Rect& stored, Vec2 size, Vec2 offset, std::string_view noted_key) const {
    if (size == Vec2{}) size = stored.size();
    PackedFrame packed{stored, size, (size - stored.size()) / 2 + Vec2{offset.x, -offset.y}};
    if (const Value* noted = last_member(entry_, noted_key); noted != nullptr && !gather_numbers(*noted, packed.noted))
      packed.noted.clear();
    return packed;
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

  Turn turn(std::string_view key) {
    const Value* value = last_member(entry_, key);
    const std::optional<bool> found = value != nullptr ? loose_truth(*value) : false;
    if (!found) reader_.fail_expecting(*value, "true or false");
    return found.value_or(false) ? Turn::clockwise : Turn::none;
  }

  spec::Reader& reader_;
  const Value& entry_;
  EntryDialect dialect_;
};

}  // namespace

const Value* last_member(const Value& object, std::string_view key) {
  const Value* found = nullptr;
  for (const spec::Member& member : object.members()) {
    if (member.key == key) found = &member.value;
  }
  return found != nullptr && found->is_null() ? nullptr : found;
}

std::optional<bool> loose_truth(const Value& value) {
  if (const std::optional<double> number = spec::loose_number(value)) return *number != 0;
  if (!value.is_string()) return std::nullopt;
  const std::string word = lower_case(trimmed(value.string()));
  if (word == "true" || word == "yes") return true;
  return word == "false" || word == "no" || word.empty() ? std::optional(false) : std::nullopt;
}

std::optional<AtlasFrame> read_frame_entry(spec::Reader& reader, const Value& entry, const EntryDialect& dialect) {
  return FrameReader(reader, entry, dialect).read();
}

}  // namespace offstage::assets
