#include "assets/atlas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "assets/atlas_reader.hpp"
#include "assets/pictures/frame_cache.hpp"
#include "assets/pictures/picture.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::assets {
namespace {

PixelSize extent_of(const AtlasFrame& frame) {
  if (frame.mesh.empty())
    return frame.stored.empty() ? PixelSize{} : PixelSize{frame.stored.right(), frame.stored.bottom()};
  Rect bounds;
  for (const MeshCorner& corner : frame.mesh) bounds = bounds.including(corner.stored);
  return {static_cast<int>(std::ceil(bounds.right)), static_cast<int>(std::ceil(bounds.bottom))};
}

bool fits_in(PixelSize size, PixelSize room) { return size.width <= room.width && size.height <= room.height; }

bool fits_pattern(std::string_view name, std::string_view pattern) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return name == pattern;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (; (star = pattern.find('*')) != std::string_view::npos; pattern.remove_prefix(star + 1)) {
    const std::size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    name.remove_prefix(found + star);
  }
  return name.ends_with(pattern);
}

/// Removes the digits that `text` starts with, and gives them without their leading zeros.
std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

/// By bytes, except that runs of digits go by their values.
std::strong_ordering natural_order(std::string_view a, std::string_view b) {
  const auto starts_number = [](std::string_view text) { return text[0] >= '0' && text[0] <= '9'; };
  while (!a.empty() && !b.empty()) {
    if (starts_number(a) && starts_number(b)) {
      const std::string_view first = take_digits(a);
      const std::string_view second = take_digits(b);
      if (first != second) return std::pair(first.size(), first) <=> std::pair(second.size(), second);
    } else if (a[0] != b[0]) {
      break;
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a <=> b;
}

template <class Named>
std::string hint_among(std::span<const Named> all, std::string_view name) {
  constexpr std::size_t max_examples = 3;
  std::vector<std::string_view> names;
  names.reserve(all.size());
  for (const Named& each : all) names.emplace_back(each.name);
  if (std::string hint = spelling_hint(name, names); !hint.empty()) return hint;
  names.resize(std::min(names.size(), max_examples));
  return "; try a name such as " + alternatives(names);
}

/// What the library keeps of an atlas's file.
struct KeptAtlas {
  explicit KeptAtlas(AtlasListing listing) : atlas(std::move(listing)) {}

  std::size_t bytes() const {
    std::size_t listed = 0;
    std::size_t unpacked = 0;
    for (const AtlasFrame& frame : atlas.frames()) {
      listed += sizeof frame + frame.name.size() + frame.mesh.size() * sizeof(MeshCorner);
      unpacked += static_cast<std::size_t>(frame.size.area()) * sizeof(image::Rgba8);
    }
    return listed + std::min(unpacked, FrameCache::capacity);
  }

  Atlas atlas;
  mutable FrameCache cache;
};

/// The picture that a page names or else, for an only page, the one with the atlas's own name.
std::filesystem::path sheet_path(const Library& library, const std::filesystem::path& path, const std::string& named,
                                 bool is_only_page) {
  constexpr std::array<std::string_view, 16> endings{".png",  ".pvr.ccz", ".pvr.gz",  ".pvr", ".webp", ".jpg",
                                                     ".jpeg", ".pkm",     ".tga",     ".bmp", ".tiff", ".tif",
                                                     ".gif",  ".pkm.gz",  ".pkm.ccz", ".ccz"};
  if (const auto found = find_named_picture(library, path, named)) return *found;
  if (!is_only_page) {
    throw bad_input("the atlas's page {} is missing{}", in_quotes(named), named_picture_hint(path, named))
        .at({.file = path.string()});
  }
  const std::string own = (path.parent_path() / path.stem()).native();
  // Where the sheet is kept in several encodings, the named one's ending tells which is meant.
  std::vector<std::string> tried;
  for (const std::string_view ending : endings) {
    tried.insert(lower_case(named).ends_with(ending) && ending != ".ccz" ? tried.begin() : tried.end(),
                 std::string(ending));
  }
  for (const bool capitals : {false, true}) {
    for (std::string ending : tried) {
      for (char& letter : ending) letter = capitals && letter != '.' ? static_cast<char>(letter - 'a' + 'A') : letter;
      if (library.has_file(own + ending)) return own + ending;
    }
  }
  throw bad_input(
      "{}, and no picture beside it has its own name, as {} would{}",
      named.empty() ? "the atlas names no picture" : "the atlas's picture " + in_quotes(named) + " is missing",
      in_quotes(path.stem().native() + ".png"), named_picture_hint(path, named))
      .at({.file = path.string()});
}

Error frames_outside(const Atlas& atlas, const File& file, std::size_t page, const Loaded<image::Picture>& picture) {
  constexpr std::size_t max_listed = 20;
  const PixelSize sheet = picture.content->size;
  const Place place{.file = file.path.string()};
  std::vector<Diagnostic> errors;
  std::size_t count = 0;
  for (const AtlasFrame& frame : atlas.frames()) {
    if (frame.page != page) continue;
    const PixelSize reach = extent_of(frame);
    if (fits_in(reach, sheet) || ++count > max_listed) continue;
    errors.push_back({place, fmt::format("the frame {} lies outside its sheet: it reaches to {}, {}, and {} is {} x {}",
                                         in_quotes(frame.name), reach.width, reach.height,
                                         in_quotes(picture.file.path.filename().native()), sheet.width, sheet.height)});
  }
  if (count > max_listed) errors.push_back({place, fmt::format("{} frames in all lie outside the sheet", count)});
  return {Fault::input, std::move(errors)};
}

void load_atlas_page(Library& library, std::size_t page, std::optional<bool> premultiplied, LoadedAtlas& loaded) {
  const Atlas& atlas = *loaded.atlas;
  const File own = loaded.files.front();
  const auto& [name, is_premultiplied] = atlas.pages()[page];
  if (!premultiplied && is_premultiplied) premultiplied = true;
  const Loaded<image::Picture> sheet =
      load_picture(library, sheet_path(library, own.path, name, atlas.pages().size() == 1), premultiplied);
  if (!fits_in(atlas.extent(page), sheet.content->size)) throw frames_outside(atlas, own, page, sheet);
  loaded.sheets.push_back(sheet.content);
  loaded.files.push_back(sheet.file);
  if (const Loaded<Bytes> alpha = load_alpha_file(library, sheet.file.path); alpha.content)
    loaded.files.push_back(alpha.file);
  std::ranges::move(picture_warnings(sheet.file.path, sheet.content->warnings), std::back_inserter(loaded.warnings));
}

}  // namespace

std::vector<int> AtlasTag::round() const {
  std::vector<int> places;
  for (int place = first; place <= last; ++place) places.push_back(place);
  for (int place = last - 1; turns_back && place > first; --place) places.push_back(place);
  for (int& place : places) place = is_reversed ? first + last - place : place;
  return places;
}

Atlas::Atlas(AtlasListing listing) : listing_(std::move(listing)), extents_(listing_.pages.size()) {
  for (const AtlasFrame& frame : frames()) {
    by_name_.emplace(frame.name, &frame);
    const PixelSize reach = extent_of(frame);
    PixelSize& room = extents_[frame.page];
    room = {std::max(room.width, reach.width), std::max(room.height, reach.height)};
  }
}

const AtlasFrame* Atlas::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

std::vector<const AtlasFrame*> Atlas::matching(std::string_view pattern) const {
  std::vector<const AtlasFrame*> found;
  for (const AtlasFrame& frame : frames()) {
    if (fits_pattern(frame.name, pattern)) found.push_back(&frame);
  }
  std::ranges::sort(found, [](const AtlasFrame* a, const AtlasFrame* b) {
    const std::strong_ordering order = natural_order(a->name, b->name);
    return std::is_eq(order) ? a->name < b->name : std::is_lt(order);
  });
  return found;
}

std::string Atlas::hint_for(std::string_view name) const { return hint_among(frames(), name); }

const AtlasTag* Atlas::find_tag(std::string_view name) const {
  const auto found = std::ranges::find(listing_.tags, name, &AtlasTag::name);
  return found != listing_.tags.end() ? &*found : nullptr;
}

std::string Atlas::hint_for_tag(std::string_view name) const {
  if (tags().empty()) return R"(; it has none, as only Aseprite's JSON lists them, in "frameTags")";
  return hint_among(tags(), name);
}

LoadedAtlas load_atlas(Library& library, const std::filesystem::path& path, std::optional<bool> premultiplied) {
  const Loaded<KeptAtlas> kept = library.load<KeptAtlas>(path, "atlas", [&](ByteView bytes, const Digest& /*digest*/) {
    const auto made = std::make_shared<const KeptAtlas>(read_atlas(bytes, path));
    return Library::Decoded{made, made->bytes()};
  });
  const Atlas& atlas = kept.content->atlas;
  LoadedAtlas loaded{{kept.content, &atlas}, {}, {kept.file}, {kept.content, &kept.content->cache}};
  std::vector<Diagnostic> errors;
  for (std::size_t page = 0; page < atlas.pages().size(); ++page) {
    try {
      load_atlas_page(library, page, premultiplied, loaded);
    } catch (const Error& error) {
      if (error.fault() == Fault::machine || atlas.pages().size() == 1) throw;
      errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
    }
  }
  if (!errors.empty()) throw Error(Fault::input, std::move(errors));
  return loaded;
}

}  // namespace offstage::assets
