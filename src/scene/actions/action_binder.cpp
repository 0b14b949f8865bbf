#include "scene/actions/action_binder.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace offstage::scene {
namespace {

std::string_view changing_key(const spec::Value& value) {
  for (const std::string_view key : {"keys", "every"}) {
    if (value.find(key) != nullptr) return key;
  }
  for (const spec::Value& element : value.items()) {
    if (const std::string_view key = changing_key(element); !key.empty()) return key;
  }
  return {};
}

}  // namespace

class ActionBinder::ActionTrack final : public animation::Track {
 public:
  ActionTrack(Start start, std::shared_ptr<const animation::Change> change)
      : start_(std::move(start)), change_(std::move(change)) {}

  animation::Components at(const Instant& when) const override {
    return change_->at(start_(when), std::clamp(when.seconds, 0.0, change_->duration()));
  }
  animation::Components integral(const Instant& /*when*/) const override {
    throw std::logic_error("no action changes a speed, so none is integrated");
  }

 private:
  Start start_;
  std::shared_ptr<const animation::Change> change_;
};

std::shared_ptr<const animation::Track> ActionBinder::track(Property property, const Start& start) const {
  const Action* first = first_on(actions_, property);
  if (first == nullptr) return nullptr;

  const std::string_view name = spec::names_of<Property>[static_cast<std::size_t>(property)];
  if (const std::string_view rival = rival_of(name); !rival.empty()) {
    reader_.fail_at(first->offset,
                    fmt::format(R"(this {} action changes "{}", which also has "{}"; use one or the other)",
                                first->type, name, rival));
    return nullptr;
  }
  auto change = compile(script_in_turn(actions_, property, actor_), quantity_of(property));
  if (change->cost() > limits::summed_steps) {
    reader_.fail_at(first->offset,
                    fmt::format("the actions on \"{}\" take {:.0f} steps in a frame, which is over the limit of {}",
                                name, change->cost(), limits::summed_steps));
    return nullptr;
  }
  return std::make_shared<ActionTrack>(start, std::move(change));
}

std::string_view ActionBinder::rival_of(std::string_view property) const {
  for (const spec::Value* layer : layers_) {
    if (const spec::Value* value = layer->find(property)) return changing_key(*value);
  }
  return {};
}

}  // namespace offstage::scene
