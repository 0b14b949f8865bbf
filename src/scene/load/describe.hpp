#pragma once

#include <string>

#include "scene/catalogue.hpp"
#include "spec/schema.hpp"

namespace offstage::scene {

/// The scene format as a JSON Schema.
spec::Value json_schema(const Catalogue& catalogue);
/// The scene format as a page of Markdown.
std::string reference_page(const Catalogue& catalogue);

/// For the codecs of a scene's parts: the catalogue that one of the functions above is describing.
const Catalogue& catalogue_of(const spec::Schema& schema);

}  // namespace offstage::scene
