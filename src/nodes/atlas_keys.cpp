#include "nodes/atlas_keys.hpp"

#include "assets/pictures/picture_tally.hpp"
#include "base/strings/spelling.hpp"
#include "scene/load/picture_file.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage::spec {

void Codec<nodes::AtlasName>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                   nodes::AtlasName& result) {
  if (!value.is_string() || value.string().empty()) return reader.fail_expecting(value, "a file's name");
  result.text = value.string();
}

Form Codec<nodes::AtlasName>::form(Schema& schema, const Range& range) {
  return Codec<scene::PictureFile>::form(schema, range);
}

}  // namespace offstage::spec

namespace offstage::nodes {

void choose_frame(spec::Reader& reader, const spec::Value& value, const AtlasName& atlas, scene::Flipbook& flipbook) {
  const spec::Value& name = value.place_of("frame");
  if (!flipbook.atlas || !name.is_string()) return;
  const assets::Atlas& listed = *flipbook.atlas;
  if (const assets::AtlasFrame* found = listed.find(name.string())) {
    flipbook.frame = static_cast<int>(found - listed.frames().data());
    const Digest unpacked = Hasher().add(atlas.text).add(found->name).digest();
    scene::SceneReader::of(reader).library().tally()->count(unpacked, found->size.area());
  } else {
    reader.fail(
        name, "{} has no frame {}{}", in_quotes(atlas.text), in_quotes(name.string()),
        reader.hints().hint(name.string(), listed.frames().size(), [&] { return listed.hint_for(name.string()); }));
  }
}

}  // namespace offstage::nodes
