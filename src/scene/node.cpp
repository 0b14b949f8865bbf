#include "scene/node.hpp"

#include "scene/actions/action_binder.hpp"
#include "scene/actions/flipbook.hpp"
#include "scene/load/describe.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage {

const spec::FieldTable<scene::Node>& scene::Node::table() {
  using spec::field;
  static const spec::FieldTable<Node> table(
      "Node",
      "An object whose `type` names one of the nodes below. All of them take these keys. Local to parent is "
      "T(position) · R(rotation) · S(scale) · K(skew) · T(−anchor × size). The order of work is subtree, `clip`, "
      "`passes`, `mask`, `tint` and `opacity`, `blend`.",
      {field<&Node::id>("id", "A name, unique in the scene"),
       field<&Node::position>("position", "Where the anchor lies in the parent"),
       field<&Node::anchor>("anchor", "The point that is placed and turned about, as a share of the size"),
       field<&Node::rotation>("rotation", "Degrees, clockwise on screen"),
       field<&Node::scale>("scale", "A negative one mirrors"),
       field<&Node::skew>("skew", "Degrees along x and y"),
       rare_fields_of<&Node::item>(),
       field<&Node::absolute>("absolute", "Leaves it out of the parent's `layout`"),
       field<&Node::children>("children", "Placed in this node's local space"),
       field<&Node::z>("z", "Siblings are drawn by rising `z`, then in file order. Below 0 goes behind the parent"),
       field<&Node::visible>("visible", "False hides the subtree"),
       field<&Node::opacity>("opacity", "Multiplies the node's alpha").between(0, 1),
       field<&Node::tint>("tint", "Multiplies the node's colour"),
       field<&Node::cascade>("cascade", "Whether `opacity` and `tint` reach the children"),
       field<&Node::blend>("blend", "How it meets what is behind it. Not inherited"),
       field<&Node::isolate>("isolate",
                             "Flattens the subtree, so that `opacity`, `tint` and `blend` apply once. `passes`, `mask` "
                             "and a group's `blend` imply it"),
       field<&Node::clip>("clip", "Cuts the subtree to the box, round corners included"),
       field<&Node::mask>("mask", "Its alpha, in local space, multiplies the subtree"),
       field<&Node::passes>("passes", "Applied to the flattened subtree"),
       field<&Node::actions>("actions", "Run one after another from time 0"),
       field<&Node::backdrop>("backdrop",
                              "Applied to what is already behind the box, within the nearest isolated ancestor")});
  return table;
}

void scene::Node::finish(spec::Reader& reader, std::span<const spec::Value* const> layers, Coordinates coordinates) {
  if (const Vec2 degrees = skew.initial(); skew.is_constant() && direction(degrees.x).x * direction(degrees.y).x == 0) {
    reader.fail(layers.front()->place_of("skew"), "a skew of a quarter turn has no end");
  }
  if (actions.empty()) return;
  refuse_unreachable(reader, actions);
  const ActionBinder binder(reader, actions, layers, {coordinates, atlas_of(content.get())});
  binder.bind(Property::position, position);
  binder.bind(Property::rotation, rotation);
  binder.bind(Property::scale, scale);
  binder.bind(Property::skew, skew);
  binder.bind(Property::opacity, opacity, {.min = 0, .max = 1});
  binder.bind(Property::tint, tint);
  binder.bind(Property::visible, visible);
}

void spec::Codec<scene::Node>::read(Reader& reader, const Value& value, const Range& /*range*/, scene::Node& result) {
  scene::SceneReader::of(reader).read_node(value, result);
}

spec::Form spec::Codec<scene::Node>::form(Schema& schema, const Range& /*range*/) {
  std::vector<NamedTable> tables;
  for (const scene::NodeKind& kind : scene::catalogue_of(schema).nodes) tables.push_back({kind.name, &kind.table()});
  tables.push_back({scene::Use::type, &scene::Use::table()});
  return kinds_form(schema, scene::Node::table(), tables);
}

void spec::Codec<std::shared_ptr<const scene::Node>>::read(Reader& reader, const Value& value, const Range& range,
                                                           std::shared_ptr<const scene::Node>& result) {
  auto node = std::make_shared<scene::Node>();
  Codec<scene::Node>::read(reader, value, range, *node);
  result = std::move(node);
}

}  // namespace offstage
