#include "base/error.hpp"

namespace offstage {

std::string Diagnostic::text() const {
  std::string text = place.file;
  if (place.line > 0) text += fmt::format(":{}", place.line);
  if (place.column > 0) text += fmt::format(":{}", place.column);
  if (!text.empty()) text += ": ";
  if (!place.pointer.empty()) text += place.pointer + ": ";
  return text + message;
}

Error::Error(Fault fault, std::vector<Diagnostic> diagnostics) : fault_(fault), diagnostics_(std::move(diagnostics)) {
  for (const Diagnostic& diagnostic : diagnostics_) {
    if (!text_.empty()) text_ += '\n';
    text_ += diagnostic.text();
  }
}

Error::Error(Fault fault, std::string message)
    : Error(fault, std::vector<Diagnostic>{{.message = std::move(message)}}) {}

Error Error::at(const Place& place) const {
  std::vector<Diagnostic> placed = diagnostics_;
  for (Diagnostic& diagnostic : placed) {
    if (diagnostic.place.file.empty()) diagnostic.place = place;
  }
  return {fault_, std::move(placed)};
}

}  // namespace offstage
