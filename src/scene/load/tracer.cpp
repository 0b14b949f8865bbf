#include "scene/load/tracer.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "scene/load/definitions.hpp"
#include "scene/template/provenance.hpp"

namespace offstage::scene {
namespace {

bool holds(const spec::Value& holder, const spec::Value* value) {
  const std::span<const spec::Value> items = holder.items();
  return &holder == value ||
         (!items.empty() && std::less_equal()(&items.front(), value) && std::less_equal()(value, &items.back())) ||
         std::ranges::any_of(holder.members(), [&](const spec::Member& member) { return &member.value == value; });
}

std::string key_that_holds(const Tracer::Layers& owner, const spec::Value* value) {
  for (const spec::Value* layer : owner) {
    for (const spec::Member& member : layer->members()) {
      if (member.key != "defs" && holds(member.value, value)) return member.key;
    }
  }
  return {};
}

void gather_by_offset(Origin& origin, std::map<spec::Offset, std::vector<Origin*>>& all) {
  for (Origin& inner : origin.inner) {
    all[inner.offset].push_back(&inner);
    gather_by_offset(inner, all);
  }
}

}  // namespace

void Tracer::enter(Layers layers) {
  Origin origin{.under = key_that_holds(open_.back().layers, layers.front()), .offset = layers.front()->offset()};
  open_.push_back({std::move(layers), std::move(origin)});
}

Origin Tracer::close() {
  constexpr auto of_structure = spec::names("children", "nodes", "textures", "defs", "def", Provenance::note_key);
  auto [layers, origin] = std::move(open_.back());
  open_.pop_back();
  for (const spec::Value* layer : layers) {
    for (const spec::Member& member : layer->members()) {
      if (member.key == Provenance::note_key) Provenance::read_note(member.value, origin);
      const bool is_own = std::ranges::count(of_structure, member.key) == 0 &&
                          std::ranges::count(origin.inner, member.key, &Origin::under) == 0 &&
                          (member.key != "type" || !Use::is(*layer));
      if (is_own && origin.keys.find(member.key) == nullptr) origin.keys.set(member.key, member.value);
    }
  }
  return std::move(origin);
}

void Tracer::leave() {
  Origin origin = close();
  current().inner.push_back(std::move(origin));
}

Origin Tracer::finish(const spec::Document& document) && {
  Origin scene = close();
  std::map<spec::Offset, std::vector<Origin*>> by_offset;
  gather_by_offset(scene, by_offset);
  std::vector<spec::Remark> offsets;
  offsets.reserve(by_offset.size());
  for (const auto& entry : by_offset) offsets.push_back({entry.first});
  auto written = by_offset.begin();
  for (const Diagnostic& located : document.locate(std::move(offsets))) {
    for (Origin* copy : (written++)->second) {
      copy->line = located.place.line;
      if (located.place.file != document.name) copy->included_file = located.place.file;
    }
  }
  return scene;
}

}  // namespace offstage::scene
