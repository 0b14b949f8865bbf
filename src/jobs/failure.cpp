#include "jobs/failure.hpp"

#include <algorithm>
#include <new>
#include <system_error>

#include "base/system/memory.hpp"

namespace offstage::jobs {

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return machine_fault("out of memory; a smaller picture or fewer jobs would need less{}", memory_limit_hint());
  } catch (const std::system_error& error) {
    return machine_fault("{}", error.what());
  } catch (const std::exception& error) {
    return machine_fault("a bug in offstage: {}", error.what());
  } catch (...) {
    return machine_fault("a bug in offstage: an exception of unknown type");
  }
}

Error joined(const std::vector<Error>& errors) {
  Fault fault = Fault::input;
  std::vector<Diagnostic> diagnostics;
  for (const Error& error : errors) {
    fault = std::max(fault, error.fault());
    diagnostics.insert(diagnostics.end(), error.diagnostics().begin(), error.diagnostics().end());
  }
  return {fault, std::move(diagnostics)};
}

Error prefixed(std::string_view prefix, const Error& error) {
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  for (Diagnostic& each : diagnostics) each.message.insert(0, prefix);
  return {error.fault(), std::move(diagnostics)};
}

Error changed_during_run() { return bad_input("it or one of its files changed during the run"); }

}  // namespace offstage::jobs
