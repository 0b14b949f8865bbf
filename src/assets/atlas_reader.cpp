#include "assets/atlas_reader.hpp"

#include "assets/atlas_formats/formats.hpp"
#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "base/strings/xml_root.hpp"
#include "spec/json.hpp"
#include "spec/plist.hpp"

namespace offstage::assets {
namespace {

bool is_starling_atlas(ByteView head) { return xml_root_name(head) == "TextureAtlas"; }

bool is_libgdx_atlas(ByteView head, const std::filesystem::path& name) {
  if (spec::looks_like_plist(head)) return false;
  const char* const encoding = marked_encoding(head);
  const std::string text = encoding != nullptr ? convert_to_utf8(head, encoding).text : std::string(as_text(head));
  const std::string_view start = trimmed(std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  if (start.starts_with('{')) return false;
  return ending_of(name) == ".atlas" || ending_of(name.stem()) + ending_of(name) == ".atlas.txt" ||
         starts_as_libgdx_atlas(start);
}

}  // namespace

bool is_text_atlas(ByteView head, const std::filesystem::path& name) {
  return is_starling_atlas(head) || is_libgdx_atlas(head, name);
}

AtlasListing read_atlas(ByteView file, const std::filesystem::path& path) {
  const ByteView head = file.first(std::min(file.size(), head_bytes));
  if (is_starling_atlas(head)) return read_starling_atlas({path.string(), decode_text(file)});
  if (is_libgdx_atlas(head, path)) return read_libgdx_atlas({path.string(), decode_text(file)});
  const auto parse = spec::looks_like_plist(file) ? spec::parse_plist : spec::parse_json;
  return read_atlas_document(parse(file, path.string()));
}

}  // namespace offstage::assets
