#include "scene/pass.hpp"

#include "scene/load/describe.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage {

std::vector<draw::Pass> scene::describe(std::span<const std::shared_ptr<const Pass>> passes, const PassSite& site) {
  std::vector<draw::Pass> described;
  for (const auto& pass : passes) pass->describe(site, described);
  return described;
}

using PassCodec = spec::Codec<std::shared_ptr<const scene::Pass>>;

void PassCodec::read(Reader& reader, const Value& value, const Range& /*range*/,
                     std::shared_ptr<const scene::Pass>& result) {
  result = read_one_of(reader, value, scene::SceneReader::of(reader).catalogue().passes);
}

spec::Form PassCodec::form(Schema& schema, const Range& /*range*/) {
  static const FieldTable<std::monostate> common(
      "Pass",
      "An object whose `type` names one of the passes below. They are applied in "
      "order. Their lengths are in the owner's local pixels.",
      {});
  return kinds_form(schema, common, scene::catalogue_of(schema).passes);
}

}  // namespace offstage
