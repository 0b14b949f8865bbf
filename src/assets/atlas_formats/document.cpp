#include <string>
#include <unordered_set>
#include <utility>

#include "assets/atlas_formats/formats.hpp"
#include "assets/atlas_formats/frame_entry.hpp"
#include "assets/atlas_formats/listing.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "spec/plist.hpp"

namespace offstage::assets {
namespace {

using spec::Value;

struct NamedEntry {
  std::string name;
  const Value* entry;
};

std::vector<NamedEntry> entries_in(spec::Reader& reader, const Value& frames) {
  std::vector<NamedEntry> entries;
  if (!frames.is_object() && !frames.is_array()) reader.fail_expecting(frames, "frames by name, or a list of them");
  for (const spec::Member& member : frames.members()) entries.push_back({member.key, &member.value});
  // The engine sees only the last of a repeated key.
  number_namesakes(entries, Namesake::last);
  for (const Value& item : frames.items()) {
    const Value* name = last_member(item, "filename");
    if (name != nullptr && (name->is_string() || name->is_number())) {
      entries.push_back({name->is_string() ? name->string() : name->describe(), &item});
    } else {
      reader.fail(item, R"(a frame in a list needs its name as "filename")");
    }
  }
  return entries;
}

/// Gathers the pages of one document.
class PageReader {
 public:
  PageReader(spec::Reader& reader, const EntryDialect& dialect) : reader_(reader), dialect_(dialect) {}

  /// `about`, which may be null, holds the picture's name as `picture_key`.
  void read(const Value& frames, const Value* about, std::string_view picture_key) {
    add_page(reader_, frames.offset(), about != nullptr ? page_in(*about, picture_key) : AtlasPage{}, listing_);
    const std::vector<NamedEntry> entries = entries_in(reader_, frames);
    // A frame's own name beats another's alias.
    for (const NamedEntry& each : entries) taken_.insert(each.name);
    for (const auto& [name, entry] : entries) {
      std::optional<AtlasFrame> frame = read_frame_entry(reader_, *entry, dialect_);
      if (!frame) continue;
      frame->name = name;
      add_frame(reader_, entry->offset(), *frame, listing_);
      if (const Value* aliases = last_member(*entry, "aliases")) add_aliases(*aliases, *frame);
    }
  }

  /// `place` is where the frames would be.
  AtlasListing finish(const Value& place) && {
    if (listing_.frames.empty() && reader_.failures() == 0) reader_.fail(place, "the atlas has no frames");
    reader_.finish();
    number_namesakes(listing_.frames, Namesake::first);
    return std::move(listing_);
  }

 private:
  AtlasPage page_in(const Value& about, std::string_view picture_key) {
    AtlasPage page;
    const Value* name = last_member(about, picture_key);
    if (name != nullptr && name->is_string()) page.picture_name = name->string();
    if (const Value* flag = last_member(about, "premultiplyAlpha")) {
      if (!loose_truth(*flag)) reader_.fail_expecting(*flag, "true or false");
      page.is_premultiplied = loose_truth(*flag).value_or(false);
    }
    return page;
  }

  void add_aliases(const Value& aliases, AtlasFrame& frame) {
    for (const Value& alias : aliases.items()) {
      if (!alias.is_string()) reader_.fail_expecting(alias, "a name");
      if (!alias.is_string() || !taken_.insert(alias.string()).second) continue;
      alias_corners_ += std::ssize(frame.mesh);
      if (alias_corners_ > limits::values) {
        reader_.fail(alias, "the aliases' meshes have more corners than the limit of {}", limits::values);
        reader_.give_up();
      }
      frame.name = alias.string();
      add_frame(reader_, alias.offset(), frame, listing_);
    }
  }

  spec::Reader& reader_;
  EntryDialect dialect_;
  AtlasListing listing_;
  std::unordered_set<std::string> taken_;
  std::int64_t alias_corners_ = 0;
};

/// A plist's. JSON's key of that name is the picture's pixel format.
int format_in(spec::Reader& reader, const Value* metadata) {
  const Value* written = metadata != nullptr ? last_member(*metadata, "format") : nullptr;
  if (written == nullptr) return 0;
  const double format = spec::loose_number(*written).value_or(-1);
  if (format == 0 || format == 1 || format == 2 || format == 3) return static_cast<int>(format);
  reader.fail(*written, "the atlas format {} is not supported: only 0 to 3 are", written->describe());
  reader.give_up();
}

bool is_from_aseprite(const Value* meta) {
  const Value* app = meta != nullptr ? last_member(*meta, "app") : nullptr;
  const std::string name = app != nullptr && app->is_string() ? lower_case(app->string()) : "";
  return name.find("aseprite") != std::string::npos || name.find("libresprite") != std::string::npos;
}

/// Phaser's multi-atlas lists them as `textures`. Null for any other document.
const Value* listed_pages(const Value& root) {
  const Value* pages = last_member(root, "textures");
  const auto has_frames = [](const Value& page) { return page.find("frames") != nullptr; };
  return pages != nullptr && std::ranges::any_of(pages->items(), has_frames) ? pages : nullptr;
}

AtlasListing read_multi_atlas(spec::Reader& reader, const Value& listed) {
  PageReader pages(reader, {});
  for (const Value& page : listed.items()) {
    const Value* frames = last_member(page, "frames");
    const Value* image = last_member(page, "image");
    if (frames == nullptr) {
      reader.fail(page, R"(a page needs its "frames")");
      continue;
    }
    if (listed.items().size() > 1 && (image == nullptr || !image->is_string()))
      reader.fail(page, R"(a page needs its picture's name as "image")");
    pages.read(*frames, &page, "image");
  }
  return std::move(pages).finish(listed);
}

}  // namespace

bool is_atlas(const spec::Document& document) {
  return document.root.find("frames") != nullptr || listed_pages(document.root) != nullptr;
}

AtlasListing read_atlas_document(const spec::Document& document) {
  spec::Reader reader(document);
  const Value* frames = last_member(document.root, "frames");
  if (frames == nullptr) {
    if (const Value* listed = listed_pages(document.root)) return read_multi_atlas(reader, *listed);
    reader.fail(document.root, R"(this is not an atlas: it has no "frames")");
    reader.give_up();
  }
  const Value* metadata = last_member(document.root, "metadata");
  const Value* meta = last_member(document.root, "meta");
  PageReader pages(reader, {format_in(reader, metadata), is_from_aseprite(meta)});
  pages.read(*frames, metadata != nullptr ? metadata : meta, metadata != nullptr ? "textureFileName" : "image");
  AtlasListing listing = std::move(pages).finish(*frames);
  if (const Value* tags = meta != nullptr ? last_member(*meta, "frameTags") : nullptr)
    listing.tags = read_aseprite_tags(document, *tags, listing.frames);
  return listing;
}

}  // namespace offstage::assets
