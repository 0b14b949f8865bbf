#include "scene/load/picture_file.hpp"

#include "scene/load/loader.hpp"

namespace offstage::spec {

void Codec<scene::PictureFile>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                     scene::PictureFile& result) {
  result = scene::Loader::of(reader).picture(value);
}

Form Codec<scene::PictureFile>::form(Schema& schema, const Range& range) {
  return {Codec<std::string>::form(schema, range).schema, "file"};
}

}  // namespace offstage::spec
