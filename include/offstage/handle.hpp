#pragma once

#include <memory>
#include <utility>

/// Not for the library's users.
namespace offstage::api {

struct Access;

/// What each public class holds. It is copied and never moved, so that no object is left empty.
template <class State>
class Handle {  // NOLINT(*-special-member-functions)
 public:
  explicit Handle(std::shared_ptr<State> state) : state_(std::move(state)) {}
  Handle(const Handle&) = default;
  Handle& operator=(const Handle&) = default;
  ~Handle() = default;

  State& operator*() const { return *state_; }
  State* operator->() const { return state_.get(); }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace offstage::api
