#include "scene/load/picture_file.hpp"

#include "scene/load/scene_reader.hpp"

namespace offstage::spec {

void Codec<scene::PictureFile>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                     scene::PictureFile& result) {
  result = scene::SceneReader::of(reader).picture(value);
}

Form Codec<scene::PictureFile>::form(Schema& schema, const Range& range) {
  return {Codec<std::string>::form(schema, range).schema, "file"};
}

}  // namespace offstage::spec
